"""GNOME Shell, on X11 and on Wayland: `pytest tests/real_desktop/sessions/gnome.py`.

Debian packages: gnome-shell gnome-shell-extension-appindicator gnome-session-bin gjs
gir1.2-gtk-3.0 libgl1-mesa-dri dconf-service xwayland foot,
and those of tests/real_desktop/test_holds.py.
"""

import contextlib
import re
from pathlib import Path

from tests import needs
from tests.real_desktop import situations
from tests.real_desktop.bench import WATCHER, stays
from tests.real_desktop.sessions import tour
from tests.real_desktop.waiting import until
from traynotify.desktop.linux.bus.connection import Bus, Remote
from traynotify.desktop.protocols import Sensor

# Does what a video player does.
PLAYER = """
imports.gi.versions.Gtk = "3.0";
const {GLib, Gtk} = imports.gi;
GLib.set_prgname("Cinema");
const app = new Gtk.Application({application_id: "org.example.Cinema", register_session: true});
app.connect("activate", () => {
    const window = new Gtk.ApplicationWindow({application: app});
    window.fullscreen();
    window.present();
    app.inhibit(window, Gtk.ApplicationInhibitFlags.IDLE, "Private-title");
});
app.run([]);
"""
SETTINGS = [
    ("org.gnome.shell", "welcome-dialog-last-shown-version", "'999'"),
    ("org.gnome.desktop.interface", "enable-animations", "false"),
    ("org.gnome.desktop.interface", "scaling-factor", str(tour.SCALE)),
    ("org.gnome.desktop.session", "idle-delay", "0"),
    ("org.gnome.desktop.screensaver", "lock-enabled", "false"),  # or a suspend would lock too
]


class Gnome(tour.Session):
    signalled = (Sensor.LOCK, Sensor.SLEEP, Sensor.DND)
    apps = {Sensor.FULLSCREEN: "Cinema", Sensor.CALL: "Firefox"}  # noqa: RUF012
    row_height = 36

    def start(self):
        needs.programs("gnome-shell", "gjs", "gsettings")
        desktop = self.desktop
        desktop.env["XDG_CURRENT_DESKTOP"] = "GNOME"
        desktop.stop("xfconfd")
        desktop.spawn("/usr/libexec/dconf-service")
        self.await_service("ca.desrt.dconf")
        self.gsettings(*SETTINGS)
        self.version = int(re.search(r"\d+", desktop.run("gnome-shell", "--version").stdout)[0])
        self._pretend_gdm()
        self._start_session_manager()
        self.start_shell()
        until(lambda: "GNOME Shell started" in desktop.log("gnome-shell"), "GNOME", timeout=90)
        for service in ("org.gnome.Shell.Notifications", "org.gnome.ScreenSaver"):
            as_module = ["-m"] * (self.version >= 45)
            desktop.spawn("gjs", *as_module, f"/usr/share/gnome-shell/{service}")
            self.await_service(service)
        desktop.run("xdotool", "mousemove", "300", "400", "key", "Escape")  # leave the overview
        desktop.spawn("/usr/libexec/gsd-xsettings", env=self.xwayland)  # tells X11 apps the scale
        self.tray(True)
        self.dismiss()  # GNOME greets root with a warning

    def _pretend_gdm(self):
        """Without a display manager, GNOME has no lock screen."""
        name = "org.gnome.DisplayManager"
        manager = (name, "/org/gnome/DisplayManager/Manager", f"{name}.Manager")
        situations.mock_service(self.desktop, name, *manager, bus="system")
        version = ("ssv", manager[2], "Version", ("s", "43.0"))
        self.desktop.call(*manager[:2], f"{situations.MOCK}.AddProperty", *version, bus="system")

    def _start_session_manager(self):
        sessions = Path(self.desktop.env["HOME"], ".config/gnome-session/sessions")
        sessions.mkdir(parents=True)
        (sessions / "bare.session").write_text("[GNOME Session]\nName=Bare\nRequiredComponents=\n")
        options = ["--disable-acceleration-check", "--session=bare"]
        options += ["--builtin"] * (self.version < 45)
        self.desktop.spawn("/usr/libexec/gnome-session-binary", *options, f"--autostart={sessions}")
        self.await_service("org.gnome.SessionManager")

    def photograph_popup(self, text, subject):
        self.desktop.notifications.wait(text)
        self.photograph(f"{subject}-folded")
        self.hover(512, 70)  # only then does GNOME show all of the text, and the buttons
        super().photograph_popup(text, subject)

    def dismiss(self, popup=None):
        """GNOME lets only its sender close a pop-up, so this clicks the cross."""
        self.click(738, 58)
        self.touch()

    def tray(self, on):
        extensions = "['ubuntu-appindicators@ubuntu.com']" if on else "[]"
        self.desktop.run("gsettings", "set", "org.gnome.shell", "enabled-extensions", extensions)
        until(lambda: situations.is_running(self.desktop, WATCHER) == on, "the tray")

    def dnd(self, on):
        banners = "false" if on else "true"
        self.desktop.run(
            "gsettings", "set", "org.gnome.desktop.notifications", "show-banners", banners
        )

    def fullscreen(self, on):
        self.keep_running("player", on, lambda: self.desktop.spawn("gjs", "-c", PLAYER))

    def lock(self, on):
        saver = "org.gnome.ScreenSaver"
        self.desktop.call(saver, "/org/gnome/ScreenSaver", f"{saver}.SetActive", "b", on)


class OnX11(Gnome):
    name = "gnome-x11"

    def start_shell(self):
        self.desktop.stop("openbox")
        self.desktop.spawn("gnome-shell", "--x11", "--sm-disable")


class OnWayland(Gnome):
    name = "gnome-wayland"

    def start_shell(self):
        needs.programs("Xwayland")
        desktop = self.desktop
        if self.version < 45:  # it lacks the protocol by which mpv asks
            self.player_launcher = ("gnome-session-inhibit",)
        desktop.spawn("/usr/libexec/gsd-screensaver-proxy")  # passes Mutter's inhibitors on
        self.gsettings(("org.gnome.mutter", "experimental-features", "[]"))  # or it hides the scale
        desktop.stop("openbox")
        desktop.spawn(
            *("gnome-shell", "--nested", "--wayland", "--wayland-display=wayland-0"),
            env={
                "MUTTER_DEBUG_DUMMY_MODE_SPECS": tour.SIZE,
                "MUTTER_DEBUG_DUMMY_MONITOR_SCALES": str(tour.SCALE),
            },
        )
        self.await_wayland("wayland-0")
        said = until(lambda: re.search(r"public X11 display (:\d+)", desktop.log("gnome-shell")))
        (cookie,) = Path(desktop.env["XDG_RUNTIME_DIR"]).glob(".mutter-Xwaylandauth.*")
        self.xwayland = {"DISPLAY": said[1], "XAUTHORITY": str(cookie)}


class GnomeTour(tour.Tour):
    def test_mutters_screen_cast_is_sharing_once_an_app_takes_it(self, world):
        name, nodes = "org.gnome.Mutter.ScreenCast", []
        server = situations.PipeWire(world.desktop, with_sound=False)
        with contextlib.closing(Bus("session")) as bus:
            casts = Remote(name, "/org/gnome/Mutter/ScreenCast", name)
            (path,) = bus.call(casts, "CreateSession", "a{sv}", ({},))
            session = Remote(name, path, f"{name}.Session")
            (path,) = bus.call(session, "RecordMonitor", "sa{sv}", ("", {}))
            bus.subscribe(Remote(name, path, f"{name}.Stream"), "PipeWireStreamAdded", nodes.extend)
            bus.call(session, "Start", timeout=30)
            until(lambda: nodes, "the cast")
            assert not world.read(Sensor.SHARING).value
            viewer = server.watch_screen(nodes[0], "Meet")
            assert world.wait_for(Sensor.SHARING, True).app == "Meet"
            situations.end(viewer)
            until(lambda: not world.read(Sensor.SHARING).value, "the end of it")
        situations.end(server.process)
        Path(world.desktop.env["XDG_RUNTIME_DIR"], "pipewire-0").unlink(missing_ok=True)

    def test_the_icon_returns_after_each_unlock(self, world, launch):
        """GNOME switches its extensions off while it is locked."""
        desktop = world.desktop
        launch(reminders={})
        for _round in range(3):
            world.set(Sensor.LOCK, True)
            until(lambda: not situations.is_running(desktop, WATCHER), "the tray to go")
            world.set(Sensor.LOCK, False)
            world.await_service(WATCHER)
            until(desktop.tray_items, "the icon")
            assert stays(desktop.tray_items, 4)


class TestX11(GnomeTour):
    session_class = OnX11


class TestWayland(GnomeTour):
    session_class = OnWayland

    def test_without_a_tray_the_welcome_says_how_to_answer(self, world, launch):
        world.tray(False)
        launch(reminders={})
        assert "traynotify pause" in world.desktop.notifications.wait("Welcome").body
        world.photograph_popup("Welcome", "welcome-without-tray")
        report = world.desktop.command("doctor", check=False).stdout
        world.file("doctor-without-tray.txt").write_text(report)
        world.tray(True)
