"""Cinnamon on X11: `pytest tests/real_desktop/sessions/cinnamon.py`.

Debian packages: cinnamon xapp-sn-watcher dconf-service libgl1-mesa-dri,
and those of tests/real_desktop/test_holds.py.
"""

import glob
from pathlib import Path

from tests import needs
from tests.real_desktop.bench import WATCHER
from tests.real_desktop.sessions import tour
from traynotify.desktop.protocols import Sensor

SETTINGS = [
    ("org.cinnamon", "desktop-effects-workspace", "false"),
    ("org.cinnamon", "startup-animation", "false"),
    ("org.cinnamon.desktop.interface", "scaling-factor", str(tour.SCALE)),
    ("org.cinnamon.desktop.session", "idle-delay", "0"),
    ("org.cinnamon.desktop.screensaver", "lock-enabled", "false"),
    ("org.cinnamon.settings-daemon.plugins.power", "lock-on-suspend", "false"),
]
BARE_SESSION = {  # it must have one component
    ".config/cinnamon-session/sessions/bare.session": (
        "[Cinnamon Session]\nName=Bare\nRequiredComponents=nothing;\n"
    ),
    ".local/share/applications/nothing.desktop": (
        "[Desktop Entry]\nType=Application\nName=Nothing\nExec=sleep infinity\n"
    ),
}
SAVER = "org.cinnamon.ScreenSaver"


class Cinnamon(tour.Session):
    name = "cinnamon"
    signalled = (Sensor.LOCK, Sensor.SLEEP, Sensor.DND)
    apps = {Sensor.FULLSCREEN: "Cinema", Sensor.CALL: "Firefox"}  # noqa: RUF012
    tray_area = (700, tour.HEIGHT - 40, tour.WIDTH, tour.HEIGHT)

    def start(self):
        needs.programs("cinnamon", "cinnamon-screensaver", "gsettings")
        desktop = self.desktop
        desktop.env["XDG_CURRENT_DESKTOP"] = "X-Cinnamon"
        desktop.stop("xfconfd")
        desktop.stop("openbox")
        desktop.spawn("/usr/libexec/dconf-service")
        self.await_service("ca.desrt.dconf")
        self.gsettings(*SETTINGS)
        self._start_session_manager()
        desktop.spawn("cinnamon", "--x11", "--sm-disable")
        self.await_service("org.Cinnamon")
        self.await_service("org.freedesktop.Notifications")
        desktop.spawn("csd-xsettings")
        desktop.spawn(*glob.glob("/usr/lib*/**/xapps/xapp-sn-watcher"))
        desktop.spawn("cinnamon-screensaver", "--hold")
        self.await_service(WATCHER)
        self.await_service(SAVER)

    def _start_session_manager(self):
        home = Path(self.desktop.env["HOME"])
        for name, text in BARE_SESSION.items():
            (home / name).parent.mkdir(parents=True)
            (home / name).write_text(text)
        options = ("--session=bare", f"--autostart={home}")
        self.desktop.spawn("cinnamon-session", *options)
        self.await_service("org.gnome.SessionManager")

    def dnd(self, on):
        shown = "false" if on else "true"
        self.gsettings(("org.cinnamon.desktop.notifications", "display-notifications", shown))

    def fullscreen(self, on):
        self.fullscreen_window(on)

    def lock(self, on):
        self.desktop.call(SAVER, "/org/cinnamon/ScreenSaver", f"{SAVER}.SetActive", "b", on)


class TestCinnamon(tour.Tour):
    session_class = Cinnamon
