"""A throw-away Linux desktop, and a user's hands and eyes on it.

    with Desktop() as desktop:          # or the fixtures in conftest.py
        desktop.launch(QUICK)
        desktop.notifications.wait("water")
        desktop.press("Snooze")
        desktop.click("Pause", "1 hour")
        assert desktop.status()["holds"] == ["paused"]

Its parts are session, system (the two buses), xvfb, openbox, xfconfd, panel and notifier.
"""

import contextlib
import glob
import json
import os
import re
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests import needs
from tests.real_desktop.waiting import until

SCRIPT = Path(__file__).with_name("desktop.sh")
APP = (sys.executable, "-m", "traynotify")


PANEL_HEIGHT = 32
WATCHER = "org.kde.StatusNotifierWatcher"
BUS_NAMES = {
    "panel": WATCHER,
    "notifier": "org.freedesktop.Notifications",
    "xfconfd": "org.xfce.Xfconf",
    "session": "org.freedesktop.DBus",
    "system": "org.freedesktop.DBus",
}


@dataclass
class Entry:
    """A line of the tray's menu."""

    id: int
    properties: dict
    children: list

    @property
    def label(self):
        """As the panel shows it."""
        return re.sub("_(.)", r"\1", self.properties.get("label", ""))

    def find(self, *labels):
        """Walk down by the start of each label, into submenus too; None if there is no such entry."""
        if not labels:
            return self
        level = self.children
        while level:
            if child := next((each for each in level if each.label.startswith(labels[0])), None):
                return child.find(*labels[1:])
            level = [child for each in level for child in each.children]
        return None


def _entry(layout):
    number, properties, children = layout
    values = {name: value for name, (_, value) in properties.items()}
    return Entry(number, values, [_entry(child) for _, child in children])


def require(panel="xfce", notifier="xfce"):
    """Skip the test where this desktop cannot be started."""
    if sys.platform != "linux":
        pytest.skip("needs Linux")
    needs.programs("Xvfb", "dbus-daemon", "dbus-send", "openbox", "xprop", "xdotool")
    needs.programs(*["xfce4-panel"] * (panel == "xfce"), *["dunst"] * (notifier == "dunst"))
    for helper in ["xfconf/xfconfd"] + ["notifyd/xfce4-notifyd"] * (notifier == "xfce"):
        if not glob.glob(f"/usr/lib/*/xfce4/{helper}"):
            needs.missing(Path(helper).name)


class Desktop:
    """`panel` is "xfce" or "none"; `notifier` is "xfce", "dunst" or "none"."""

    def __init__(self, panel="xfce", notifier="xfce"):
        require(panel, notifier)
        from tests.real_desktop.recorder import Recorder

        self._children = []
        self._script = subprocess.Popen(
            # The desktop lasts until this pipe closes, so it ends even if the tests are killed.
            ["bash", SCRIPT, "sh", "-c", 'env -0 >"$DESKTOP_DIR/env"; echo "$DESKTOP_DIR"; read _'],
            env=os.environ | {"DESKTOP_PANEL": panel, "DESKTOP_NOTIFIER": notifier},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        folder = self._script.stdout.readline().strip()
        assert folder, "the desktop did not start"
        self.folder = Path(folder)
        pairs = os.fsdecode((self.folder / "env").read_bytes()).split("\0")
        self.env = dict(pair.split("=", 1) for pair in pairs if pair)
        self.home = Path(self.env.setdefault("TRAYNOTIFY_HOME", f"{folder}/traynotify"))
        self._pids = {file.stem: int(file.read_text()) for file in self.folder.glob("*.pid")}
        self.notifications = Recorder()
        self.notifications.attach(self.env["DBUS_SESSION_BUS_ADDRESS"])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        for child in self._children:
            if child.poll() is None:
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()
        self.notifications.close()
        self._script.communicate()

    def adopt(self, monkeypatch):
        """Put this process on the desktop too, for as long as `monkeypatch` lasts."""
        for name in os.environ.keys() - self.env.keys() - {"PYTEST_CURRENT_TEST"}:
            monkeypatch.delenv(name)
        for name in self.env.keys() - {"PYTEST_CURRENT_TEST", "TRAYNOTIFY_HOME"}:
            monkeypatch.setenv(name, self.env[name])

    # Programs

    def run(self, *command, check=True):
        result = subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=60)
        assert not (check and result.returncode), f"{command} failed: {result.stderr}"
        return result

    def spawn(self, *command, name="", env=None):
        """Start a program that ends with the desktop. `log(name)` has its output."""
        with (self.folder / f"{name or Path(command[0]).name}.log").open("ab") as log:
            child = subprocess.Popen(
                command,
                env=self.env | (env or {}),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._children.append(child)
        return child

    def log(self, name="app"):
        return (self.folder / f"{name}.log").read_text(errors="replace")

    # The desktop's parts

    def start(self, part):
        self._pids[part] = self.spawn("bash", SCRIPT, "--part", part, name=part).pid
        until(lambda: self._serves(part), f"{part} to start")
        if part == "session":
            self.notifications.attach(self.env["DBUS_SESSION_BUS_ADDRESS"])

    def stop(self, part):
        """Kill a part, as a crash would. The panel, notifier and xfconfd also die with the bus."""
        with contextlib.suppress(KeyError, ProcessLookupError):  # it is not running
            os.killpg(self._pids.pop(part), signal.SIGKILL)
        until(lambda: part not in BUS_NAMES or not self._serves(part), f"{part} to end")

    def restart(self, part):
        self.stop(part)
        self.start(part)

    @contextlib.contextmanager
    def hung(self, part):
        os.killpg(self._pids[part], signal.SIGSTOP)
        try:
            yield
        finally:
            os.killpg(self._pids[part], signal.SIGCONT)

    def _serves(self, part):
        if part not in BUS_NAMES:
            return True
        daemon = "org.freedesktop.DBus"
        bus = "system" if part == "system" else "session"
        with contextlib.suppress(OSError):
            return self.call(daemon, "/", f"{daemon}.NameHasOwner", "s", BUS_NAMES[part], bus=bus)[
                0
            ]
        return False

    def call(self, name, path, method, signature=None, *body, bus="session"):
        """Call `interface.Method` on a connection of its own, and return the values."""
        from jeepney import DBusAddress, new_method_call
        from jeepney.io.blocking import open_dbus_connection
        from jeepney.wrappers import unwrap_msg

        interface, _, member = method.rpartition(".")
        message = new_method_call(DBusAddress(path, name, interface), member, signature, body)
        address = self.env[f"DBUS_{bus.upper()}_BUS_ADDRESS"]
        with open_dbus_connection(address, auth_timeout=30) as connection:
            return unwrap_msg(connection.send_and_get_reply(message, timeout=30))

    def get(self, name, path, interface, key):
        return self.call(name, path, "org.freedesktop.DBus.Properties.Get", "ss", interface, key)[
            0
        ][1]

    # The app

    def launch(self, settings=None, wait=True, env=None):
        """Start the app, with these settings if any, and wait until it answers commands."""
        if settings is not None:
            self.home.mkdir(parents=True, exist_ok=True)
            (self.home / "settings.json").write_text(json.dumps(settings))
        app = self.spawn(*APP, name="app", env=env)

        def answers():
            assert app.poll() is None, f"the app ended with {app.returncode}:\n{self.log()}"
            return self.command("status", check=False).returncode == 0

        if wait:
            until(answers, "the app to answer")
        return app

    def command(self, *arguments, check=True):
        return self.run(*APP, *arguments, check=check)

    def status(self):
        return json.loads(self.command("status", "--json").stdout)

    # The tray

    def tray_items(self):
        """The bus name and path of each icon in the panel."""
        from jeepney import DBusErrorResponse

        try:
            items = self.get(
                WATCHER, "/StatusNotifierWatcher", WATCHER, "RegisteredStatusNotifierItems"
            )
        except DBusErrorResponse:  # there is no panel, or it is still starting
            return []
        return [re.fullmatch("([^@/]*)@?(.*)", item).groups() for item in items]

    def tray_item(self):
        """Wait for the one icon."""
        (item,) = until(self.tray_items, "an icon in the tray")
        return item[0], item[1] or "/StatusNotifierItem"

    def tray_property(self, key):
        return self.get(*self.tray_item(), "org.kde.StatusNotifierItem", key)

    def call_menu(self, method, signature, *body):
        name, path = self.tray_item()[0], self.tray_property("Menu")
        return self.call(name, path, f"com.canonical.dbusmenu.{method}", signature, *body)

    def menu(self):
        return _entry(self.call_menu("GetLayout", "iias", 0, -1, [])[1])

    def click(self, *labels):
        """Choose a menu entry as the panel would, by the start of each label on the way."""
        self.click_id(until(lambda: self.menu().find(*labels), f"the menu entry {labels}").id)

    def click_id(self, number):
        self.call_menu("Event", "isvu", number, "clicked", ("i", 0), 0)

    # Mouse and screen

    def windows(self, window_class, kind=""):
        """The left, top, width and height of each visible window of a class, and of a type."""
        search = ("xdotool", "search", "--onlyvisible", "--class", window_class)
        found = self.run(*search, "getwindowgeometry", "--shell", "%@", check=False).stdout
        boxes = re.findall(r"WINDOW=(\d+)\nX=(-?\d+)\nY=(-?\d+)\nWIDTH=(\d+)\nHEIGHT=(\d+)", found)
        return [
            tuple(map(int, box))
            for window, *box in boxes
            if not kind
            or kind in self.run("xprop", "-id", window, "_NET_WM_WINDOW_TYPE", check=False).stdout
        ]

    def popups_on_screen(self):
        return [box for box in self.windows("xfce4-notifyd") if box[2] > 50]

    def menus_on_screen(self):
        """The icon's tooltip has the same class, and comes after a click that opened nothing."""
        return self.windows("wrapper", "POPUP_MENU")

    def open_menu(self):
        """Click the icon with the mouse, and return the box of its menu."""

        def icon():
            """Ours is the one thing in colour on a grey panel."""
            panel = self.screenshot().crop((0, 0, 1024, PANEL_HEIGHT)).convert("HSV")
            return panel.getchannel("S").point(lambda saturation: saturation > 150).getbbox()

        def opened():
            left, top, right, bottom = until(icon, "the icon to be drawn")
            self.mouse((left + right) // 2, (top + bottom) // 2)
            return not stays(lambda: not self.menus_on_screen(), 3)

        until(opened, "the menu to open")  # the panel fetches the menu after the icon
        return self.menus_on_screen()[0]

    def mouse(self, x, y, button=1):
        self.run("xdotool", "mousemove", str(x), str(y), "click", str(button))

    def press(self, label, popup=None):
        """Press a button with the mouse, on `popup` or the newest one. It must be the lowest."""
        popup = popup or self.notifications.shown[-1]
        index = next(i for i, text in enumerate(popup.buttons) if text.startswith(label))
        x, y = until(lambda: self._buttons(len(popup.buttons)), "the pop-up's buttons")[index]
        self.mouse(x, y)
        until(lambda: popup.closed, "the pop-up to close")
        self.run("xdotool", "mousemove", "0", "300")

    def _buttons(self, count):
        """The middle of each button of the lowest pop-up, once all `count` are drawn."""
        if not (boxes := self.popups_on_screen()):
            return None
        left, top, width, height = max(boxes, key=lambda box: box[1])
        y = top + height - 22  # below the labels, where a button is one flat colour
        row = self.screenshot().crop((left, y, left + width, y + 1)).convert("L").tobytes()
        runs = [run for run in re.finditer(rb"(.)\1{29,}", row, re.DOTALL) if run[1][0] != row[8]]
        return len(runs) == count and [(left + sum(run.span()) // 2, y - 6) for run in runs]

    def screenshot(self, path=None):
        """Return the screen as a Pillow image, and save it if given a path."""
        from PIL import ImageGrab

        image = ImageGrab.grab(xdisplay=self.env["DISPLAY"])
        if path:
            image.save(path)
        return image


def stays(condition, seconds=1.0):
    """Whether `condition()` holds throughout: for showing that something does not happen."""
    deadline = time.monotonic() + seconds
    while condition():
        if time.monotonic() > deadline:
            return True
        time.sleep(0.05)
    return False
