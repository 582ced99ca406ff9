"""What is tried on each whole desktop: the Presence contract, then the app itself.

Each desktop runs inside the throw-away X server, so one mouse and one camera serve them all.
With SCALE=2 the desktop is at 200%. Places are given as at 100%.
"""

import contextlib
import os
import shutil
import tempfile
import time
from pathlib import Path

import pytest

from tests.desktop import test_presence_contract as contract
from tests.real_desktop import situations
from tests.real_desktop.bench import Desktop, stays
from tests.real_desktop.break_card import Seat
from tests.real_desktop.sessions import pixels
from tests.real_desktop.waiting import until
from tests.running import QUICK
from traynotify.desktop.linux.bus.connection import Bus
from traynotify.desktop.linux.display.watching import Display
from traynotify.desktop.linux.presence import LinuxPresence
from traynotify.desktop.protocols import Sensor

PICTURES = Path(os.environ.get("SCREENSHOTS") or f"{tempfile.gettempdir()}/traynotify-screenshots")
SCALE = int(os.environ.get("SCALE", "1"))
WIDTH, HEIGHT = 1024, 640
SIZE = f"{WIDTH * SCALE}x{HEIGHT * SCALE}"
FOOT = ("foot", "--window-size-pixels=500x300")
BUSY_DAY = {
    "water": {"every": "1h"},
    "eyes": {"every": "20m", "break": "20s"},
    "stretch": {"every": "1h", "break": "5m"},
}
HOLDS = {
    Sensor.DND: "dnd",
    Sensor.FULLSCREEN: "fullscreen",
    Sensor.CALL: "call",
    Sensor.SLEEP: "away",
    Sensor.LOCK: "away",
}


class Session(contract.World):
    """A subclass starts its desktop, and has a method for each sensor that it can set."""

    name = ""
    switches = tuple(HOLDS)
    player_launcher = ()
    tray_area = (700, 0, WIDTH, 32)
    menu_button = 1
    row_height = 28

    def __init__(self, desktop):
        self.desktop = desktop
        self.logind = situations.Logind(desktop)
        self.sound = situations.PulseAudio(desktop)
        self.xwayland = {}
        """What an app needs in its environment to reach the desktop's own X server."""
        self._running = {}
        self._icon = None
        self.start()

    def start(self):
        raise NotImplementedError

    def seat(self):
        if "WAYLAND_DISPLAY" in self.desktop.env:
            return Seat(self.desktop, FOOT, self.xwayland)
        return Seat(self.desktop)

    def gsettings(self, *settings):
        for setting in settings:
            self.desktop.run("gsettings", "set", *setting)

    def await_service(self, name):
        until(lambda: situations.is_running(self.desktop, name), name, timeout=45)

    def await_wayland(self, name):
        until(Path(self.desktop.env["XDG_RUNTIME_DIR"], name).exists, "the compositor", timeout=45)
        self.desktop.env |= {"WAYLAND_DISPLAY": name, "XDG_SESSION_TYPE": "wayland"}

    def await_xwayland(self):
        """The compositor is to run a command that writes its $DISPLAY to this file."""
        file = Path(self.desktop.env["XDG_RUNTIME_DIR"], "xwayland")
        name = until(lambda: file.exists() and file.read_text().strip(), "Xwayland")
        self.xwayland = {"DISPLAY": name}

    def turn(self, sensor, on):
        getattr(self, sensor.value)(on)

    def keep_running(self, key, on, start):
        if on:
            self._running[key] = start()
        elif key in self._running:
            situations.end(self._running.pop(key))

    def touch(self):
        self.desktop.run("xdotool", "mousemove", "300", "400", "mousemove", "310", "410")
        situations.touch(self.desktop)

    def call(self, on):
        self.keep_running("call", on, self.sound.record)

    def fullscreen_window(self, on):
        def start():
            window = situations.Window(self.desktop)
            window.fullscreen(True)
            return window.process

        self.keep_running("window", on, start)

    def sleep(self, on):
        self.logind.sleep(on)

    def look(self):
        """The screen as at 100%, to measure by."""
        return self.desktop.screenshot().reduce(SCALE)

    def photograph(self, subject):
        time.sleep(1.5)  # nothing tells when an animation has ended
        self.desktop.screenshot(self.file(f"{subject}.png"))
        return self.look()

    @classmethod
    def file(cls, subject):
        PICTURES.mkdir(parents=True, exist_ok=True)
        return PICTURES / f"{cls.name}-{100 * SCALE}-{subject}"

    def icon(self):
        """Where the drop is, or was when it last was blue."""
        self._icon = until(
            lambda: pixels.find_icon(self.look(), self.tray_area) or self._icon, "the icon", 10
        )
        return self._icon

    @contextlib.contextmanager
    def menu(self):
        self.click(*self.icon(), self.menu_button)
        try:
            yield
        finally:
            self.desktop.run("xdotool", "key", "Escape")
            self.click(150, 400)  # waybar's menu does not hear Escape

    def photograph_menu(self, subject):
        with self.menu():
            self.hover(150, 400)  # or the icon's tooltip may cover the menu
            return self.photograph(subject)

    def photograph_popup(self, text, subject):
        """Then close it: GNOME shows one at a time."""
        popup = self.desktop.notifications.wait(text)
        self.photograph(subject)
        self.dismiss(popup)

    def dismiss(self, popup):
        name = "org.freedesktop.Notifications"
        path = "/org/freedesktop/Notifications"
        self.desktop.call(name, path, f"{name}.CloseNotification", "u", popup.id)

    def hover(self, x, y):
        for step in (4, 0):
            place = str((x - step) * SCALE), str(y * SCALE)
            self.desktop.run("xdotool", "mousemove", *place, "sleep", "0.3")

    def click(self, x, y, button=1):
        self.hover(x, y)
        self.desktop.mouse(x * SCALE, y * SCALE, button)


class Tour(contract.PresenceContract):
    session_class = Session

    @pytest.fixture(scope="class")
    @classmethod
    def session(cls):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("DESKTOP_SIZE", SIZE)
            desktop = Desktop(panel="none", notifier="none")
        with desktop:
            try:
                yield cls.session_class(desktop)
            finally:
                for log in desktop.folder.glob("*.log"):
                    shutil.copy(log, cls.session_class.file(log.name))
                desktop.screenshot(cls.session_class.file("last.png"))

    @pytest.fixture
    def world(self, session, monkeypatch):
        session.desktop.adopt(monkeypatch)
        session.listener = contract.CountingListener()
        bus, display = Bus("session"), Display(on_end=lambda: None)
        with contextlib.closing(bus), contextlib.closing(display):
            session.presence = LinuxPresence(session.listener, bus, display)
            session.presence.read(list(Sensor))  # as the app does when it starts
            yield session
            for sensor, reading in session.presence.read(session.switches).items():
                if reading.value:
                    session.set(sensor, False)
            session.presence.close()

    @pytest.fixture
    def launch(self, world, tmp_path):
        desktop = world.desktop
        desktop.home = tmp_path / "app"
        desktop.env["TRAYNOTIFY_HOME"] = str(desktop.home)
        desktop.notifications.shown.clear()
        usual = QUICK | {"away_after": "1h"}
        yield lambda **settings: desktop.launch(usual | settings, env=world.xwayland)
        desktop.command("quit", check=False)

    def test_the_idle_alarm_rings_on_leaving_and_on_returning(self, world):
        world.touch()
        world.presence.set_idle_alarm(2)
        until(lambda: world.read(Sensor.IDLE).good_for, "the alarm")
        for _twice in range(2):
            before = world.listener.changes
            until(lambda before=before: world.listener.changes > before, "the alarm to ring")
            assert world.read(Sensor.IDLE).value >= 2
            before = world.listener.changes
            world.touch()
            until(lambda before=before: world.listener.changes > before, "the return")
            assert world.read(Sensor.IDLE).value < 2

    def test_a_film_in_a_window_keeps_the_user_from_being_away(self, world, launch):
        launch(away_after="5s")
        player = situations.mpv(world.desktop, *world.player_launcher)
        try:
            time.sleep(3)
            assert stays(lambda: "away" not in world.desktop.status()["holds"], 12)
        finally:
            situations.end(player)
        until(lambda: world.desktop.status()["holds"] == ["away"], "the absence")

    def test_how_the_app_looks(self, world, launch):
        desktop = world.desktop
        launch(reminders=BUSY_DAY, sleep={"bedtime": "23:00", "wake_time": "07:00"})
        world.photograph_popup("Welcome", "welcome")
        for reminder in ("water", "eyes"):
            desktop.notifications.shown.clear()
            desktop.command("remind", reminder)
            world.photograph_popup("", f"reminder-{reminder}")
            desktop.command("done", reminder)
        closed = world.photograph("icon")
        with world.menu():
            left, top, right, bottom = pixels.menu_box(closed, world.photograph("menu"))
            assert bottom - top > 12 * 20, "the menu did not open"
            world.click((left + right) // 2, bottom - world.row_height * 3 // 2)
            world.photograph("menu-more")
        assert desktop.status()["running"], "Quit was where More belongs"
        report = desktop.command("doctor", check=False).stdout
        world.file("doctor.txt").write_text(report)
        assert "PulseAudio" in report

    def test_a_break_looks_right_and_only_the_screen_takes_the_keyboard(self, world, launch):
        desktop = world.desktop
        launch(reminders=BUSY_DAY)
        world.dismiss(desktop.notifications.wait("Welcome"))
        world.dismiss(desktop.notifications.wait("log in"))
        with contextlib.closing(world.seat()) as seat:
            desktop.command("break", "stretch")
            until(lambda: seat.windows("traynotify-break"), "the card")
            world.photograph("break-card")
            seat.assert_typing_arrives("card")
            until(lambda: seat.type(".") or desktop.status()["break"]["phase"] == "waiting")
            desktop.command("break", "skip")
            until(lambda: not seat.windows("traynotify-break"), "the card to go")

            desktop.command("config", "set", "break.style", "screen")
            desktop.command("break", "stretch")
            until(lambda: seat.windows("traynotify-veil"), "the veil")
            world.photograph("break-screen")
            seat.await_listener()
            assert desktop.status()["holds"] == []
            seat.type("unseen")
            desktop.run("xdotool", "key", "Escape")
            until(lambda: not desktop.status()["break"], "Escape to end the break", timeout=10)
            seat.await_keyboard()
            assert "unseen" not in seat.typed()

    def test_the_icon_is_clear_and_the_menu_shows_all_of_a_new_reason(self, world, launch):
        launch(reminders={})
        world.photograph_popup("Welcome", "welcome")
        world.touch()
        world.set(Sensor.CALL, True)  # the app learns of it only as the menu opens
        closed = world.photograph("call")
        assert pixels.clear_around(closed, *world.icon()) >= 20
        first = pixels.ink_in_first_line(closed, world.photograph_menu("menu-first"))
        world.touch()
        again = pixels.ink_in_first_line(closed, world.photograph_menu("menu-again"))
        assert again > 300
        assert first == pytest.approx(again, rel=0.05)

    @pytest.mark.parametrize("sensor", HOLDS)
    def test_the_app_holds_a_reminder_and_then_shows_it(self, world, launch, sensor):
        contract.need(sensor, world.switches)
        desktop, shown = world.desktop, world.desktop.notifications.shown
        launch(reminders={"water": {"every": "1h"}})
        desktop.notifications.wait("Welcome")
        world.set(sensor, True)
        until(lambda: desktop.status()["holds"] == [HOLDS[sensor]], "the hold")
        world.photograph(f"held-{sensor}")
        before = len(shown)
        desktop.command("config", "set", "reminders.water.every", "5s")
        assert stays(lambda: len(shown) == before, 7)
        world.set(sensor, False)
        until(lambda: len(shown) > before, "the reminder", timeout=45)

    def test_the_app_notices_an_absence_and_a_return(self, world, launch):
        launch(away_after="5s")
        until(lambda: world.desktop.status()["holds"] == ["away"], "the absence")
        until(lambda: world.touch() or not world.desktop.status()["holds"], "the return")
