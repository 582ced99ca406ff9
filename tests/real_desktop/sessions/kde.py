"""KDE Plasma on X11: `pytest tests/real_desktop/sessions/kde.py`.

Debian packages: plasma-desktop kwin-x11 powerdevil breeze libgl1-mesa-dri,
and those of tests/real_desktop/test_holds.py.
"""

import glob
import sys
from pathlib import Path

from tests import needs
from tests.real_desktop.bench import WATCHER
from tests.real_desktop.sessions import tour
from tests.real_desktop.situations import MOCK, Window
from traynotify.desktop.protocols import Sensor

# KDE keeps an inhibition for as long as the connection that asked for it.
INHIBIT = """
import ast, signal, sys
from jeepney import DBusAddress, new_method_call
from jeepney.io.blocking import open_dbus_connection
name, signature, body = sys.argv[1:]
service = DBusAddress("/" + name.replace(".", "/"), name, name)
bus = open_dbus_connection()
bus.send_and_get_reply(new_method_call(service, "Inhibit", signature, ast.literal_eval(body)))
signal.pause()
"""


def libexec(program):
    return (glob.glob(f"/usr/lib/*/libexec/{program}") or [program])[0]


class Plasma(tour.Session):
    name = "kde"
    switches = (*tour.HOLDS, Sensor.PLAYING)
    signalled = (Sensor.LOCK, Sensor.SLEEP, Sensor.DND)
    apps = {Sensor.FULLSCREEN: "Cinema", Sensor.CALL: "Firefox"}  # noqa: RUF012
    icon = (810, 620, 3)

    def start(self):
        needs.programs("plasmashell", "kwin_x11", libexec("org_kde_powerdevil"))
        desktop = self.desktop
        desktop.env |= {
            "XDG_CURRENT_DESKTOP": "KDE",
            "KDE_FULL_SESSION": "true",
            "KDE_SESSION_VERSION": "5",
            "QT_QUICK_BACKEND": "software",
        }
        desktop.stop("xfconfd")
        desktop.stop("openbox")
        config = Path(desktop.env["HOME"], ".config")
        (config / "kscreenlockerrc").write_text("[Daemon]\nAutolock=false\nLockOnResume=false\n")
        self._tell_logind_our_session()
        desktop.spawn("kwin_x11", env={"KWIN_COMPOSE": "N"})
        desktop.spawn("ksmserver")
        self.await_service("org.freedesktop.ScreenSaver")
        desktop.spawn(libexec("kactivitymanagerd"))
        self.await_service("org.kde.ActivityManager")
        for program in ("kglobalaccel5", "kded5", libexec("org_kde_powerdevil"), "plasmashell"):
            desktop.spawn(program)
        self.await_service(WATCHER)
        self.await_service("org.kde.Solid.PowerManagement.PolicyAgent")
        self.await_service("org.freedesktop.Notifications")

    def _tell_logind_our_session(self):
        """The locker hears logind's Unlock only if it can find its session."""
        logind = self.logind
        for method, takes in [("GetSession", "s"), ("GetSessionByPID", "u")]:
            answer = (f"{logind.NAME}.Manager", method, takes, "o", f"ret = {logind.session!r}")
            logind.call(logind.MANAGER, f"{MOCK}.AddMethod", "sssss", *answer)

    def inhibit(self, on, name, signature, *body):
        command = (sys.executable, "-c", INHIBIT, name, signature, repr(body))
        self.keep_running(name, on, lambda: self.desktop.spawn(*command, name=name))

    def dnd(self, on):
        self.inhibit(on, "org.freedesktop.Notifications", "ssa{sv}", "org.kde.konsole", "Test", {})

    def fullscreen(self, on):
        def start():
            window = Window(self.desktop)
            window.fullscreen(True)
            return window.process

        self.keep_running("window", on, start)

    def playing(self, on):
        self.inhibit(on, "org.freedesktop.ScreenSaver", "ss", "Cinema", "Private-title")

    def lock(self, on):
        if on:
            saver = "org.freedesktop.ScreenSaver"
            self.desktop.call(saver, "/ScreenSaver", f"{saver}.Lock")
        else:
            self.logind.request("Unlock")


class TestPlasma(tour.Tour):
    session_class = Plasma
