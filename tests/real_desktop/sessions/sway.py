"""sway, waybar and mako: `pytest tests/real_desktop/sessions/sway.py`, as a user other than root.

Debian packages: sway waybar mako-notifier foot xwayland,
and those of tests/real_desktop/test_holds.py.
"""

import json
import os
from pathlib import Path

import pytest

from tests import needs
from tests.real_desktop.bench import WATCHER
from tests.real_desktop.sessions import tour
from tests.real_desktop.waiting import until
from traynotify.desktop.protocols import Sensor

CONFIG = {
    "sway/config": f"""
        output * resolution {tour.SIZE} scale {tour.SCALE} bg #335577 solid_color
        xwayland force
        exec echo $DISPLAY >$XDG_RUNTIME_DIR/xwayland
    """,
    "mako/config": "[mode=do-not-disturb]\ninvisible=1\n",
    "waybar/config": json.dumps({"height": 30, "modules-right": ["tray"]}),
}


class Sway(tour.Session):
    name = "sway"
    signalled = (Sensor.SLEEP,)
    apps = {Sensor.FULLSCREEN: "Cinema", Sensor.CALL: "Firefox"}  # noqa: RUF012
    menu_button = 3

    def start(self):
        if os.getuid() == 0:
            pytest.skip("sway refuses to run as root")
        needs.programs("sway", "waybar", "mako", "foot", "Xwayland")
        desktop = self.desktop
        desktop.env["XDG_CURRENT_DESKTOP"] = "sway"
        desktop.stop("xfconfd")
        desktop.stop("openbox")
        for name, text in CONFIG.items():
            path = Path(desktop.env["HOME"], ".config", name)
            path.parent.mkdir(parents=True)
            path.write_text(text)
        desktop.spawn("sway", env={"WLR_BACKENDS": "x11", "WLR_RENDERER": "pixman"})
        self.await_wayland("wayland-1")
        self.await_xwayland()
        desktop.spawn("waybar")
        desktop.spawn("mako")
        self.await_service(WATCHER)
        self.await_service("org.freedesktop.Notifications")
        self.touch()

    def dnd(self, on):
        self.desktop.run("makoctl", "mode", "-s", "do-not-disturb" if on else "default")

    def fullscreen(self, on):
        command = ("foot", "--fullscreen", "--app-id=Cinema", "--title=Private-title", "cat")
        self.keep_running("player", on, lambda: self.desktop.spawn(*command))

    def lock(self, on):
        """As `loginctl lock-session` does, on which swayidle starts swaylock."""
        self.logind.request("Lock" if on else "Unlock")

    def read(self, sensor, ignore=()):
        """A request to lock counts only while idle time is known, and the app always reads that."""
        return self.presence.read({Sensor.IDLE, sensor}, ignore)[sensor]


class TestSway(tour.Tour):
    session_class = Sway

    def test_fullscreen_counts_on_another_monitor_but_not_on_a_hidden_workspace(self, world):
        def tell(*words):
            (socket,) = Path(world.desktop.env["XDG_RUNTIME_DIR"]).glob("sway-ipc.*")
            return world.desktop.run("swaymsg", "-s", socket, *words).stdout

        world.set(Sensor.FULLSCREEN, True)
        tell("workspace 5; exec foot --app-id=Editor cat")
        until(lambda: '"Editor"' in tell("-t", "get_tree"), "the editor")
        world.wait_for(Sensor.FULLSCREEN, False)
        if json.loads(tell("-t", "get_version"))["minor"] >= 10:
            tell("[app_id=Editor] kill; [app_id=Cinema] kill")
            pytest.xfail("this sway names no monitor for a fullscreen window")
        tell("create_output")
        tell("[app_id=Cinema] move to output X11-2; [app_id=Editor] focus")
        assert world.wait_for(Sensor.FULLSCREEN, True).app == "Cinema"
        tell("[app_id=Editor] kill; output X11-2 disable")
