"""KDE Plasma, on X11 and on Wayland: `pytest tests/real_desktop/sessions/kde.py`.

Debian packages: plasma-desktop kwin-x11 kwin-wayland xwayland foot powerdevil breeze
libgl1-mesa-dri, and those of tests/real_desktop/test_holds.py.
"""

import glob
import shutil
import sys
from pathlib import Path

from tests import needs
from tests.real_desktop.bench import WATCHER
from tests.real_desktop.sessions import tour
from tests.real_desktop.situations import MOCK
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
    signalled = (Sensor.LOCK, Sensor.SLEEP, Sensor.DND)
    apps = {Sensor.FULLSCREEN: "Cinema", Sensor.CALL: "Firefox"}  # noqa: RUF012
    tray_area = (620, tour.HEIGHT - 50, tour.WIDTH, tour.HEIGHT)
    menu_button = 3

    def start(self):
        needs.programs("plasmashell", libexec("org_kde_powerdevil"))
        desktop = self.desktop
        version = "6" if shutil.which("kded6") else "5"
        desktop.env |= {
            "XDG_CURRENT_DESKTOP": "KDE",
            "KDE_FULL_SESSION": "true",
            "KDE_SESSION_VERSION": version,
            "QT_QUICK_BACKEND": "software",
        }
        desktop.stop("xfconfd")
        desktop.stop("openbox")
        config = Path(desktop.env["HOME"], ".config")
        (config / "kscreenlockerrc").write_text("[Daemon]\nAutolock=false\nLockOnResume=false\n")
        self._tell_logind_our_session()
        self.start_kwin()
        self.await_service("org.freedesktop.ScreenSaver")
        desktop.spawn(libexec("kactivitymanagerd"))
        self.await_service("org.kde.ActivityManager")
        for program in (f"kded{version}", libexec("org_kde_powerdevil"), "plasmashell"):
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

    def playing(self, on):
        self.inhibit(on, "org.freedesktop.ScreenSaver", "ss", "Cinema", "Private-title")

    def lock(self, on):
        if on:
            saver = "org.freedesktop.ScreenSaver"
            self.desktop.call(saver, "/ScreenSaver", f"{saver}.Lock")
        else:
            self.logind.request("Unlock")


class OnX11(Plasma):
    name = "kde-x11"
    switches = (*tour.HOLDS, Sensor.PLAYING)

    def start_kwin(self):
        needs.programs("kwin_x11")
        self.desktop.env["QT_SCREEN_SCALE_FACTORS"] = str(tour.SCALE)
        self.desktop.spawn("kwin_x11", env={"KWIN_COMPOSE": "N"})
        self.desktop.spawn("ksmserver")
        self.desktop.spawn(shutil.which("kglobalaccel5") or libexec("kglobalacceld"))

    def fullscreen(self, on):
        self.fullscreen_window(on)


class OnWayland(Plasma):
    name = "kde-wayland"

    def start_kwin(self):
        needs.programs("kwin_wayland", "Xwayland")
        desktop = self.desktop
        Path(desktop.env["HOME"], ".config/kwinrc").write_text(f"[Xwayland]\nScale={tour.SCALE}\n")
        desktop.spawn(
            *("kwin_wayland", f"--x11-display={desktop.env['DISPLAY']}", "--socket=wayland-0"),
            *(f"--width={tour.WIDTH}", f"--height={tour.HEIGHT}", f"--scale={tour.SCALE}"),
            *("--xwayland", "sh -c 'echo $DISPLAY >$XDG_RUNTIME_DIR/xwayland'"),
        )
        self.await_wayland("wayland-0")
        self.await_xwayland()
        desktop.env["QT_QPA_PLATFORM"] = "wayland"
        if tour.SCALE > 1:  # the option alone only enlarges the window
            desktop.run("kscreen-doctor", f"output.1.scale.{tour.SCALE}")
            desktop.spawn("kcminit", "kcm_fonts_init", env=self.xwayland)  # as at each login

    def fullscreen(self, on):
        """Keeping the screen awake is the only sign of it here."""
        self.playing(on)


class TestX11(tour.Tour):
    session_class = OnX11


class TestWayland(tour.Tour):
    session_class = OnWayland
