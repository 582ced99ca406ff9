"""The sensors, on a fake Mac."""

import contextlib
import time

import pytest

from tests.desktop.macos.fake_runtime import NSDistributedNotificationCenter, NSNotificationCenter
from tests.desktop.test_presence_contract import SWITCHES, CountingListener, PresenceContract, World
from traynotify.desktop.protocols import Sensor

CHROME = "/Applications/Google Chrome.app/Contents/Frameworks/Helper.app/Contents/MacOS/Helper"


class MacWorld(World):
    switches = tuple(each for each in SWITCHES if each is not Sensor.DND)
    signalled = Sensor.LOCK, Sensor.SLEEP
    breakable = Sensor.LOCK, Sensor.FULLSCREEN, Sensor.CALL, Sensor.PLAYING
    apps = dict.fromkeys([Sensor.FULLSCREEN, Sensor.PLAYING], "Keynote") | {
        Sensor.CALL: "Google Chrome"
    }

    def __init__(self, mac):
        from traynotify.desktop.macos.presence import MacPresence

        self.mac = mac
        mac.programs = {10: "/Applications/Keynote.app/Contents/MacOS/Keynote", 20: CHROME}
        self.listener = CountingListener()
        self.presence = MacPresence(self.listener)

    def turn(self, sensor, on):
        if sensor is Sensor.LOCK:
            self.mac.session = {"CGSSessionScreenIsLocked": True} if on else {}
            name = "com.apple.screenIsLocked" if on else "com.apple.screenIsUnlocked"
            self.mac.the(NSDistributedNotificationCenter)._post(name)
        elif sensor is Sensor.SLEEP:
            self.post("WillSleep" if on else "DidWake")
        elif sensor is Sensor.FULLSCREEN:
            self.show_window(top=0 if on else 100)
        elif sensor is Sensor.SHARING:
            self.mac.screen_is_watched = on
        elif sensor is Sensor.PLAYING:
            self.hold("PreventUserIdleDisplaySleep" if on else "PreventUserIdleSystemSleep")
        else:
            self.mac.audio = {
                (1, b"prs#", b"glob"): [98, 99],  # 98 quits between two questions
                (99, b"ppid", b"glob"): [20],
                (99, b"piri", b"glob"): [int(on)],
            }

    def show_window(self, top, layer=0):
        """On the second display."""
        bounds = {"X": 1000, "Y": top, "Width": 1000, "Height": 800 - top}
        facts = {"Bounds": bounds, "Layer": layer, "Alpha": 1, "OwnerPID": 10}
        self.mac.listed_windows = [{f"kCGWindow{key}": value for key, value in facts.items()}]

    def post(self, event):
        self.mac.the(NSNotificationCenter)._post(f"NSWorkspace{event}Notification")

    def hold(self, kind, level=255):
        self.mac.assertions = {10: [{"AssertType": kind, "AssertLevel": level}]}

    def touch(self):
        self.mac.last_input = time.monotonic()

    @contextlib.contextmanager
    def broken(self, sensor):
        session = self.mac.session
        if sensor is Sensor.LOCK:
            self.mac.session = None
        self.mac.broken = {"coreaudiod" if sensor is Sensor.CALL else "powerd"}
        yield
        self.mac.session, self.mac.broken = session, set()


class TestMacPresence(PresenceContract):
    @pytest.fixture
    def world(self, mac, monkeypatch):
        monkeypatch.setattr(
            "traynotify.desktop.macos.presence.READINGS_TIMEOUT", 30
        )  # for a busy machine
        return MacWorld(mac)

    def test_focus_is_unknown_and_says_what_to_use_instead(self, world):
        reading = world.read(Sensor.DND)
        assert reading.value is None
        assert "Quiet mode" in reading.problem

    def test_another_user_at_the_screen_counts_as_locked(self, world, mac):
        mac.session = {"kCGSSessionOnConsoleKey": False}
        world.post("SessionDidResignActive")
        assert (world.read(Sensor.LOCK).value, world.listener.changes) == (True, 1)

    def test_input_ends_a_sleep_whose_end_was_never_announced(self, world, mac):
        world.set(Sensor.SLEEP, True)
        later = time.monotonic() + 100
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("time.monotonic", lambda: later)
            assert world.read(Sensor.SLEEP).value is True
            world.touch()
            assert world.read(Sensor.SLEEP).value is False

    def test_the_older_name_of_the_assertion_counts_unless_it_is_off(self, world):
        world.hold("NoDisplaySleepAssertion")
        assert world.read(Sensor.PLAYING).value is True
        world.hold("NoDisplaySleepAssertion", level=0)
        assert world.read(Sensor.PLAYING).value is False

    @pytest.mark.parametrize(("top", "layer"), [(37, 0), (0, 25)])
    def test_below_a_notch_or_above_all_a_window_counts_if_it_plays(self, world, top, layer):
        world.show_window(top, layer)
        assert world.read(Sensor.FULLSCREEN).value is False
        world.turn(Sensor.PLAYING, True)
        assert world.read(Sensor.FULLSCREEN).app == "Keynote"

    def test_a_capture_that_never_ends_can_be_ignored_by_its_source(self, world):
        source = world.set(Sensor.SHARING, True).source
        assert world.read(Sensor.SHARING, ignore=[source]).value is False

    @pytest.mark.parametrize(
        ("sensor", "program"),
        [
            (Sensor.PLAYING, "/usr/bin/caffeinate"),
            (Sensor.PLAYING, "/usr/sbin/coreaudiod"),
            (Sensor.PLAYING, "/Applications/Amphetamine.app/Contents/MacOS/Amphetamine"),
            (Sensor.CALL, "/System/Library/PrivateFrameworks/CoreSpeech.framework/corespeechd"),
        ],
    )
    def test_keep_awake_tools_music_and_siri_hold_nothing(self, world, mac, sensor, program):
        world.set(sensor, True)
        mac.programs = dict.fromkeys(mac.programs, program)
        assert world.read(sensor).value is False

    def test_a_call_in_webkits_service_has_its_browsers_name(self, world, mac):
        world.set(Sensor.CALL, True)
        service = "com.apple.WebKit.GPU"
        mac.programs[20] = f"/System/WebKit.framework/{service}.xpc/Contents/MacOS/{service}"
        assert world.read(Sensor.CALL).app == service
        mac.programs[21] = "/Applications/Safari.app/Contents/MacOS/Safari"
        assert world.read(Sensor.CALL).app == "Safari"
        assert world.read(Sensor.CALL, ignore=["safari"]).value is False

    @pytest.mark.parametrize(
        ("outputs", "running", "call"), [([], 1, True), ([], 0, False), ([8], 1, False)]
    )
    def test_an_older_macos_trusts_only_pure_microphones(self, world, mac, outputs, running, call):
        mac.audio = {
            (1, b"dev#", b"glob"): [5],
            (5, b"stm#", b"inpt"): [7],
            (5, b"stm#", b"outp"): outputs,
            (5, b"gone", b"glob"): [running],
        }
        assert world.read(Sensor.CALL, ignore=[""]).value is call

    def test_a_hung_service_is_waited_for_once(self, world, mac):
        mac.responsive.clear()
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("traynotify.desktop.macos.presence.READINGS_TIMEOUT", 0.01)
            assert "in time" in world.read(Sensor.CALL).problem
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("threading.Thread.join", lambda *_: pytest.fail("it waited again"))
            assert "in time" in world.read(Sensor.CALL).problem
        mac.responsive.set()
        world.wait_for(Sensor.CALL, False)

    def test_without_a_screen_idle_time_is_unknown(self, mac):
        mac.session = None
        assert MacWorld(mac).read(Sensor.IDLE).value is None

    def test_closing_ends_the_signals(self, world):
        world.presence.close()
        world.turn(Sensor.LOCK, True)
        world.turn(Sensor.SLEEP, True)
        assert world.listener.changes == 0
