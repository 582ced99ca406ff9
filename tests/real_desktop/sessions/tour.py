"""What is tried on each whole desktop: the Presence contract, then the app itself.

Each desktop runs inside the throw-away X server, so one mouse and one camera serve them all.
"""

import contextlib
import os
import tempfile
import time
from pathlib import Path

import pytest

from tests.desktop import test_presence_contract as contract
from tests.real_desktop import situations
from tests.real_desktop.bench import Desktop, stays
from tests.real_desktop.sessions import pixels
from tests.real_desktop.waiting import until
from tests.running import QUICK
from traynotify.desktop.linux.bus import Bus
from traynotify.desktop.linux.display import Display
from traynotify.desktop.linux.presence import LinuxPresence
from traynotify.desktop.protocols import Sensor

PICTURES = Path(os.environ.get("SCREENSHOTS") or f"{tempfile.gettempdir()}/traynotify-screenshots")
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
    icon = None
    """Where the tray shows the app during a call, and the mouse button that opens its menu."""

    def __init__(self, desktop):
        self.desktop = desktop
        self.logind = situations.Logind(desktop)
        self.sound = situations.PulseAudio(desktop)
        self._running = {}
        self.start()

    def start(self):
        raise NotImplementedError

    def await_service(self, name):
        until(lambda: situations.is_running(self.desktop, name), name, timeout=90)

    def await_wayland(self, name):
        until(Path(self.desktop.env["XDG_RUNTIME_DIR"], name).exists, "the compositor", timeout=90)
        self.desktop.env |= {"WAYLAND_DISPLAY": name, "XDG_SESSION_TYPE": "wayland"}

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

    def sleep(self, on):
        self.logind.sleep(on)

    def photograph(self, subject):
        time.sleep(1.5)  # nothing tells when an animation has ended
        PICTURES.mkdir(parents=True, exist_ok=True)
        return self.desktop.screenshot(PICTURES / f"{self.name}-{subject}.png")

    def photograph_menu(self, subject):
        self.hover(*self.icon[:2])
        self.desktop.mouse(*self.icon)
        picture = self.photograph(subject)
        self.desktop.run("xdotool", "key", "Escape")
        self.desktop.mouse(300, 400)  # waybar's menu does not hear Escape
        return picture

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
            self.desktop.run("xdotool", "mousemove", str(x - step), str(y), "sleep", "0.5")


class Tour(contract.PresenceContract):
    session_class = Session

    @pytest.fixture(scope="class")
    @classmethod
    def session(cls):
        with Desktop(panel="none", notifier="none") as desktop:
            yield cls.session_class(desktop)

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
        yield lambda **settings: desktop.launch(QUICK | {"away_after": "1h"} | settings)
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
        launch(reminders={})
        world.photograph_popup("Welcome", "welcome")
        desktop.notifications.shown.clear()
        desktop.command("remind")
        world.photograph_popup("", "reminder")
        desktop.command("done")
        world.set(Sensor.CALL, True)
        world.photograph_menu("menu")
        report = desktop.command("doctor", check=False).stdout
        (PICTURES / f"{world.name}-doctor.txt").write_text(report)
        assert "PulseAudio" in report

    def test_the_icon_is_clear_and_the_menu_shows_all_of_a_new_reason(self, world, launch):
        launch(reminders={})
        world.photograph_popup("Welcome", "welcome")
        world.touch()
        world.set(Sensor.CALL, True)  # the app learns of it only as the menu opens
        closed = world.photograph("icon")
        assert pixels.clear_around(closed, *world.icon[:2]) >= 20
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
