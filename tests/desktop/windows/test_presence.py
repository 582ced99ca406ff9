"""The sensors' rules, on made-up facts. test_system.py checks where the real ones come from."""

import contextlib
import threading
import time

import pytest

from tests.desktop.test_presence_contract import (
    SWITCHES,
    CountingListener,
    PresenceContract,
    World,
    eventually,
)
from tests.desktop.windows.fake_winrt import Shell
from traynotify.desktop.protocols import Sensor
from traynotify.desktop.windows import events, presence
from traynotify.desktop.windows.system import DeviceUse, Foreground, System

ACCEPTS_NOTIFICATIONS = 5
ZOOM = "C:#Program Files#Zoom#bin#Zoom.exe"


class FakeSystem(System):
    """Only `notification_mode` is the real code, over a fake winrt."""

    def __init__(self, listener):
        super().__init__(listener)
        self.now = self.input = 3_600_000
        self.locked, self.state, self.profile = False, ACCEPTS_NOTIFICATIONS, 0
        self.window = Foreground(1, fills_screen=True)
        self.running = {1: "vlc.exe", 2: "zoom.exe"}
        self.uses = {"microphone": [], "webcam": []}
        self.covering, self.recorders, self.sounds, self.packages = [], [], [], {}
        self.display_required = False

    def filling_a_monitor(self):
        return self.covering

    def display_is_required(self):
        return self.display_required

    def recording(self):
        if self.recorders is None:
            raise OSError("the audio service is off")
        return self.recorders

    def sounding(self):
        return self.sounds

    def package_of(self, process_id):
        return self.packages.get(process_id, "")

    def uptime_ms(self):
        self.now += 500
        return self.now

    def last_input_ms(self):
        return self.input % 2**32

    def session_is_locked(self):
        if self.locked is None:
            raise OSError("no such service")
        return self.locked

    def shell_state(self):
        return self.state

    def focus_assist_profile(self):
        return self.profile

    def foreground(self):
        return self.window

    def programs(self):
        return self.running

    def device_uses(self, device):
        if device not in self.uses:
            raise FileNotFoundError
        return self.uses[device]


class WindowsWorld(World):
    switches = SWITCHES
    signalled = (Sensor.LOCK, Sensor.SLEEP, Sensor.DND)
    breakable = (Sensor.LOCK, Sensor.DND, Sensor.FULLSCREEN, Sensor.CALL)
    apps = dict.fromkeys([Sensor.FULLSCREEN, Sensor.PLAYING], "vlc") | dict.fromkeys(
        [Sensor.CALL, Sensor.SHARING], "Zoom"
    )

    def __init__(self, monkeypatch):
        self.listener = CountingListener()
        self.shell = Shell(monkeypatch)
        self.system = FakeSystem(self.listener)
        self.events = events.SessionEvents(self.listener)
        self.presence = presence.WindowsPresence(self.system, self.events, self.listener)

    def turn(self, sensor, on):
        match sensor:
            case Sensor.LOCK:
                self.system.locked = on
                self.events.handlers[events.WM_WTSSESSION_CHANGE](7 if on else 8, 1)
            case Sensor.SLEEP:
                event = events.PBT_APMSUSPEND if on else events.PBT_APMRESUMEAUTOMATIC
                self.events.handlers[events.WM_POWERBROADCAST](event, 0)
            case Sensor.DND:
                self.shell.set_mode(int(on))
            case Sensor.FULLSCREEN:
                self.system.state = presence.QUNS_BUSY if on else ACCEPTS_NOTIFICATIONS
            case Sensor.CALL:
                self.system.uses["microphone"] = [DeviceUse(ZOOM, time.time())] if on else []
            case Sensor.SHARING:
                self.system.uses["graphicsCaptureProgrammatic"] = [
                    DeviceUse(ZOOM, time.time())
                ] * on
            case Sensor.PLAYING:
                self.system.display_required, self.system.sounds = on, [1]

    def touch(self):
        self.system.input = self.system.now

    @contextlib.contextmanager
    def broken(self, sensor):
        call = {
            Sensor.LOCK: "session_is_locked",
            Sensor.DND: "notification_mode",
            Sensor.FULLSCREEN: "shell_state",
            Sensor.CALL: "device_uses",
        }[sensor]
        mended, real, calls = threading.Event(), getattr(self.system, call), []

        def hang(*arguments):
            calls.append(arguments)
            mended.wait()
            return real(*arguments)

        setattr(self.system, call, hang)
        try:
            yield calls
        finally:
            mended.set()


@pytest.fixture
def world(monkeypatch):
    return WindowsWorld(monkeypatch)


@pytest.fixture
def system(world, monkeypatch):
    monkeypatch.setattr(presence, "READINGS_TIMEOUT", 30)
    return world.system


class TestWindowsPresence(PresenceContract):
    pass


def test_a_hung_sensor_is_asked_once_and_holds_up_no_other(world):
    with world.broken(Sensor.LOCK) as calls:
        for _ in range(3):
            assert world.read(Sensor.LOCK).value is None
        world.wait_for(Sensor.FULLSCREEN, False)
        assert len(calls) == 1


def test_idle_time_survives_the_counter_wrapping_after_49_days(world, system):
    system.input, system.now = 2**32 - 2000, 2**32 + 2500
    assert world.read(Sensor.IDLE).value == 5


def test_input_stamped_in_the_future_is_input_now(world, system):
    system.input = system.now + 5000
    assert world.read(Sensor.IDLE).value == 0


def test_input_stamped_in_the_past_is_no_absence(world, system):
    world.read(Sensor.IDLE)
    system.input -= 600_000
    assert world.read(Sensor.IDLE).value == 1


def test_input_ends_a_sleep_whose_end_was_never_announced(world, system):
    world.events.suspended_at = time.monotonic() - 60
    system.now += 100_000
    assert world.read(Sensor.SLEEP).value is True
    world.touch()
    assert world.read(Sensor.SLEEP).value is False


def test_the_shell_tells_of_a_lock_when_the_session_service_cannot(world, system):
    system.locked, system.state = None, presence.QUNS_NOT_PRESENT
    assert world.read(Sensor.LOCK).value is True


def test_windows_10_has_focus_assist_for_do_not_disturb(world, system):
    world.shell.mode, system.profile = None, 2
    reading = world.read(Sensor.DND)
    assert (reading.value, reading.source) == (True, "Focus Assist")


def test_do_not_disturb_is_watched_once_and_until_closing(world, system):
    world.read(Sensor.DND)
    world.read(Sensor.DND)
    assert len(world.shell.mode_watchers) == 1
    system.close()
    assert not world.shell.mode_watchers


@pytest.mark.parametrize(
    ("state", "fills_screen", "expected"),
    [
        (presence.QUNS_BUSY, False, False),
        (presence.QUNS_APP, False, False),
        (presence.QUNS_APP, True, True),
        (presence.QUNS_RUNNING_D3D_FULL_SCREEN, False, True),
        (presence.QUNS_NOT_PRESENT, True, False),
        (ACCEPTS_NOTIFICATIONS, True, False),
    ],
)
def test_fullscreen_needs_the_shell_and_the_window_to_agree(
    world, system, state, fills_screen, expected
):
    system.state, system.window = state, Foreground(1, fills_screen)
    assert world.read(Sensor.FULLSCREEN).value is expected


def test_a_store_app_on_camera_is_found_behind_an_ignored_one(world, system):
    world.turn(Sensor.CALL, True)
    system.running[3], system.packages[3] = "ms-teams.exe", "MSTeams_8wekyb3d8bbwe"
    system.uses["webcam"] = [DeviceUse("MSTeams_8wekyb3d8bbwe", time.time())]
    reading = world.read(Sensor.CALL, ignore=["zoom.EXE"])
    assert (reading.value, reading.app, reading.device) == (True, "MSTeams", "camera")


def test_a_record_left_open_by_a_crash_or_a_power_cut_is_no_call(world, system):
    system.uses["microphone"] = [
        DeviceUse("C:#Apps#gone.exe", time.time()),
        DeviceUse("MSTeams_8wekyb3d8bbwe", time.time()),
        DeviceUse(ZOOM, time.time() - 86_400),
    ]
    assert world.read(Sensor.CALL).value is False


def test_a_slow_yes_is_awaited_and_then_announced(world, system, monkeypatch):
    may_answer = threading.Event()
    monkeypatch.setattr(system, "programs", lambda: may_answer.wait(30) and system.running)
    monkeypatch.setattr(presence, "READINGS_TIMEOUT", 0)
    system.recorders = [2]
    assert world.read(Sensor.CALL).awaited_for > 0
    may_answer.set()
    eventually(lambda: world.listener.changes == 1)
    assert (world.read(Sensor.CALL).app, world.read(Sensor.CALL).awaited_for) == ("zoom", 0)


def test_without_any_record_a_call_is_unknown(world, system):
    system.recorders = None
    del system.uses["webcam"]
    assert world.read(Sensor.CALL).value is False
    del system.uses["microphone"]
    assert "no record" in world.read(Sensor.CALL).problem


def test_core_audio_finds_a_call_that_has_no_record(world, system):
    system.running |= {3: "svchost.exe", 4: "ms-teams.exe"}
    system.recorders, system.packages = [3, 4], {4: "MSTeams_8wekyb3d8bbwe"}
    reading = world.read(Sensor.CALL)
    assert (reading.source, reading.app, reading.device) == ("Core Audio", "MSTeams", "microphone")
    for name in ("msteams", "ms-teams.exe"):
        assert world.read(Sensor.CALL, ignore=[name]).value is False


def test_a_window_that_fills_another_monitor_is_fullscreen(world, system):
    system.covering = [1]
    assert world.read(Sensor.FULLSCREEN).app == "vlc"
    assert world.read(Sensor.FULLSCREEN, ignore=["VLC"]).value is False


def test_presentation_mode_is_sharing(world, system):
    system.state = presence.QUNS_PRESENTATION_MODE
    assert world.read(Sensor.SHARING).value is True


def test_a_keep_awake_tool_is_no_film(world, system):
    system.display_required = True
    assert world.read(Sensor.PLAYING).value is False
