"""Sources on the session bus: dunst and xfconfd for real, the others as python-dbusmock fakes."""

import threading

import pytest

from tests import needs
from tests.desktop.test_presence_contract import eventually
from tests.real_desktop import situations
from tests.real_desktop.situations import MOCK
from traynotify.desktop.protocols import Sensor

pytestmark = pytest.mark.desktop

NOTIFICATIONS = "org.freedesktop.Notifications"


class Service:
    def __init__(self, desktop, name, path, interface=""):
        self._desktop, self._name = desktop, name
        self.path, self.interface = path, interface or name
        self.process = situations.mock_service(desktop, name, name, path, self.interface)

    def mock(self, method, signature, *body):
        return self._desktop.call(self._name, self.path, f"{MOCK}.{method}", signature, *body)

    def answers(self, method, signature, value, takes=""):
        self.mock("AddMethod", "sssss", self.interface, method, takes, signature, f"ret = {value}")

    def has(self, key, value):
        self.mock("AddProperty", "ssv", self.interface, key, value)

    def changes(self, key, value):
        self.mock("UpdateProperties", "sa{sv}", self.interface, {key: value})


@pytest.fixture
def stale_switch(desktop, monkeypatch):
    """Leaves XFCE's switch on, on a desktop that is not XFCE, to show that it is not read."""
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", "other")
    situations.xfce_dnd(desktop, True)
    yield
    situations.xfce_dnd(desktop, False)


def announced(world, change):
    before = world.listener.changes
    change()
    eventually(lambda: world.listener.changes > before)


def test_dunst_paused(desktop, stale_switch, sense):
    needs.programs("dunst", "dunstctl")
    world = sense()
    assert "install" in world.wait_for(Sensor.DND, None).problem
    desktop.spawn("dunst")
    assert world.wait_for(Sensor.DND, False).source == "dunst"
    desktop.run("dunstctl", "set-paused", "true")
    world.wait_for(Sensor.DND, True)


def test_kde_do_not_disturb(desktop, stale_switch, sense):
    plasma = Service(desktop, NOTIFICATIONS, "/org/freedesktop/Notifications")
    plasma.has("Inhibited", ("b", False))
    world = sense()
    world.wait_for(Sensor.DND, False)
    announced(world, lambda: plasma.changes("Inhibited", ("b", True)))
    world.wait_for(Sensor.DND, True)
    plasma.changes("Inhibited", ("s", "perhaps"))
    eventually(lambda: "makes no sense" in world.read(Sensor.DND).problem)


def test_mako_modes(desktop, stale_switch, sense):
    mako = Service(desktop, NOTIFICATIONS, "/fr/emersion/Mako", "fr.emersion.Mako")
    world = sense()
    for modes, quiet in [(["default", "dark"], False), (["default", "do-not-disturb"], True)]:
        mako.answers("ListModes", "as", modes)
        assert world.wait_for(Sensor.DND, quiet).source == "mako"


def test_sway_notification_center(desktop, sense):
    center = Service(desktop, "org.erikreider.swaync.cc", "/org/erikreider/swaync/cc")
    world = sense()
    for on in (True, False):
        center.answers("GetDnd", "b", on)
        world.wait_for(Sensor.DND, on)


def test_xfce_switch_counts_while_its_service_is_resting(desktop, stale_switch, sense, monkeypatch):
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", "XFCE")
    assert sense().wait_for(Sensor.DND, True).source == "xfce4-notifyd"


def test_xfce_presentation_mode(desktop, sense):
    manager = "xfce4-power-manager"
    Service(desktop, "org.xfce.PowerManager", "/org/xfce/PowerManager")
    world = sense()
    situations.xfce_setting(desktop, manager, f"/{manager}/presentation-mode", True)
    assert world.wait_for(Sensor.FULLSCREEN, True).source == manager
    world.wait_for(Sensor.FULLSCREEN, False, ignore=[manager])


@pytest.mark.parametrize("maker", ["xfce", "freedesktop"])
def test_a_screen_saver_locks_until_it_crashes(desktop, sense, maker):
    saver = Service(desktop, f"org.{maker}.ScreenSaver", f"/org/{maker}/ScreenSaver")
    saver.answers("GetActive", "b", False)
    world = sense()
    world.wait_for(Sensor.LOCK, False)
    saver.answers("GetActive", "b", True)
    signal = (saver.interface, "ActiveChanged", "b", [("b", True)])
    announced(world, lambda: saver.mock("EmitSignal", "sssav", *signal))
    world.wait_for(Sensor.LOCK, True)
    announced(world, lambda: situations.end(saver.process))
    world.wait_for(Sensor.LOCK, None)


def test_mutter_idle_time(desktop, sense, monkeypatch):
    monkeypatch.setenv("XDG_SESSION_TYPE", "wayland")
    mutter = Service(desktop, "org.gnome.Mutter.IdleMonitor", "/org/gnome/Mutter/IdleMonitor/Core")
    world = sense()
    mutter.answers("GetIdletime", "t", 2**63)
    eventually(lambda: "makes no sense" in world.read(Sensor.IDLE).problem)
    mutter.answers("GetIdletime", "t", 2500)
    with situations.hung(mutter.process):
        assert world.read(Sensor.IDLE).problem == "Mutter does not answer."
    eventually(lambda: world.read(Sensor.IDLE).value == 2.5)
    with monkeypatch.context() as patch:
        patch.setattr(threading.Thread, "start", lambda _thread: pytest.fail("a thread began"))
        assert world.read(Sensor.IDLE).value == 2.5


def test_mutters_watches_are_the_alarm_unless_an_app_inhibits_them(desktop, sense, monkeypatch):
    def fire(watch):
        signal = (mutter.interface, "WatchFired", "u", [("u", watch)])
        announced(world, lambda: mutter.mock("EmitSignal", "sssav", *signal))

    monkeypatch.setenv("XDG_SESSION_TYPE", "wayland")
    manager = Service(desktop, "org.gnome.SessionManager", "/org/gnome/SessionManager")
    manager.has("InhibitedActions", ("u", 0))
    mutter = Service(desktop, "org.gnome.Mutter.IdleMonitor", "/org/gnome/Mutter/IdleMonitor/Core")
    mutter.answers("GetIdletime", "t", 10)
    mutter.answers("AddIdleWatch", "u", "args[0]", takes="t")
    mutter.answers("AddUserActiveWatch", "u", 1)
    world = sense()
    world.presence.set_idle_alarm(2)
    eventually(lambda: world.read(Sensor.IDLE).good_for)
    for absences in (1, 2):
        mutter.answers("GetIdletime", "t", 2000)
        fire(2000)
        assert [world.read(Sensor.IDLE).value for _ in range(2)] == [2, 2]
        assert len(mutter.mock("GetMethodCalls", "s", "AddUserActiveWatch")[0]) == absences
        mutter.answers("GetIdletime", "t", 10)
        fire(1)
    announced(world, lambda: manager.changes("InhibitedActions", ("u", 8)))
    assert world.read(Sensor.IDLE).good_for == 0


def test_cosmic_do_not_disturb(desktop, sense, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", "COSMIC")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    world = sense()
    assert world.wait_for(Sensor.DND, False).source == "COSMIC settings"
    (folder := tmp_path / "cosmic/com.system76.CosmicNotifications/v1").mkdir(parents=True)
    (folder / "do_not_disturb").write_text("true\n")
    world.wait_for(Sensor.DND, True)


def test_a_screen_saver_lists_who_keeps_it_off(desktop, sense):
    def inhibited_for(reason):
        line = f'Application="/usr/bin/browser"; Since="2026-03-02T09:00:00Z"; Reason="{reason}";'
        saver.answers("GetInhibitors", "as", [line])

    saver = Service(desktop, "org.mate.ScreenSaver", "/org/mate/ScreenSaver")
    world = sense()
    inhibited_for("video-playing")
    assert world.wait_for(Sensor.PLAYING, True).app == "browser"
    inhibited_for("audio-playing")
    world.wait_for(Sensor.PLAYING, False)


@pytest.mark.parametrize("shell", ["org.gnome.Shell", "org.Cinnamon"])
def test_do_not_disturb_runs_gsettings_only_after_a_change(
    desktop, sense, monkeypatch, tmp_path, shell
):
    Service(desktop, shell, "/")
    (tmp_path / "dconf").mkdir()
    settings, runs = tmp_path / "dconf/user", tmp_path / "runs"
    (tmp_path / "gsettings").write_text(f"#!/bin/sh\necho run >>{runs}; cat {settings}\n")
    (tmp_path / "gsettings").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    world = sense()
    for banners, quiet in [("true\n", False), ("false\n", True)]:
        settings.write_text(banners)
        for _ in range(3):
            world.wait_for(Sensor.DND, quiet)
    assert runs.read_text().split() == ["run", "run"]


def test_gnome_counts_apps_that_keep_the_screen_awake(desktop, sense, monkeypatch):
    manager = Service(desktop, "org.gnome.SessionManager", "/org/gnome/SessionManager")
    paths = []
    for app, flags in [("org.example.Backup", 4), ("org.example.Slides", 12)]:
        paths.append(f"{manager.path}/Inhibitor{flags}")
        methods = [("GetAppId", "", "s", f"ret = {app!r}"), ("GetFlags", "", "u", f"ret = {flags}")]
        methods.append(("GetReason", "", "s", "ret = 'Private title'"))
        inhibitor = (paths[-1], f"{manager.interface}.Inhibitor", {}, methods)
        manager.mock("AddObject", "ssa{sv}a(ssss)", *inhibitor)
    manager.answers("GetInhibitors", "ao", paths)
    manager.has("InhibitedActions", ("u", 4))
    world = sense()
    assert "gnome-session" in world.wait_for(Sensor.PLAYING, False).source
    announced(world, lambda: manager.changes("InhibitedActions", ("u", 12)))
    assert world.wait_for(Sensor.PLAYING, True).app == "Slides"
    world.wait_for(Sensor.PLAYING, False, ignore=["slides"])
    world.wait_for(Sensor.FULLSCREEN, False)
    monkeypatch.setenv("XDG_SESSION_TYPE", "wayland")  # where it is the only sign of fullscreen
    assert sense().wait_for(Sensor.FULLSCREEN, True).app == "Slides"


def test_kde_counts_apps_that_keep_the_screen_awake(desktop, sense):
    name = "org.kde.Solid.PowerManagement.PolicyAgent"
    agent = Service(desktop, name, "/" + name.replace(".", "/"))
    agent.answers("ListInhibitions", "a(ss)", [("org.example.Slides", "Private title")])
    agent.answers("HasInhibition", "b", False, takes="u")
    world = sense()
    assert "PowerDevil" in world.wait_for(Sensor.PLAYING, False).source
    agent.answers("HasInhibition", "b", "args[0] == 4", takes="u")
    assert world.wait_for(Sensor.PLAYING, True).app == "Slides"
    world.wait_for(Sensor.PLAYING, False, ignore=["slides"])

    download, film = ("sleep", "Loader", "", "block", 3), ("sleep:idle", "Cinema", "", "block", 3)
    agent.has("ActiveInhibitions", ("a(ssssu)", [download, film]))  # newer versions
    assert world.wait_for(Sensor.PLAYING, True).app == "Cinema"
    world.wait_for(Sensor.PLAYING, False, ignore=["cinema"])
