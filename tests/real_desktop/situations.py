"""Puts the user of a throw-away desktop in a call, behind a lock screen, and so on."""

import contextlib
import functools
import json
import os
import signal
import subprocess
from pathlib import Path

from tests import needs
from tests.real_desktop.waiting import until

SYSTEM_PYTHON = "/usr/bin/python3"
DAEMON = "org.freedesktop.DBus"
MOCK = "org.freedesktop.DBus.Mock"


def end(child):
    with contextlib.suppress(ProcessLookupError):
        os.killpg(child.pid, signal.SIGKILL)
    child.wait()


@contextlib.contextmanager
def hung(child):
    os.killpg(child.pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.killpg(child.pid, signal.SIGCONT)


def is_running(desktop, name, bus="session"):
    return desktop.call(DAEMON, "/", f"{DAEMON}.NameHasOwner", "s", name, bus=bus)[0]


def touch(desktop):
    desktop.run("xdotool", "key", "shift")


def xfce_setting(desktop, channel, key, on):
    xfconf = "org.xfce.Xfconf"
    method = f"{xfconf}.SetProperty"
    desktop.call(xfconf, "/org/xfce/Xfconf", method, "ssv", channel, key, ("b", on))


def xfce_dnd(desktop, on):
    xfce_setting(desktop, "xfce4-notifyd", "/do-not-disturb", on)


class Window:
    """An xterm. Its title is one that must never be shown or stored."""

    TITLE = "Private-title"

    def __init__(self, desktop, window_class="Cinema"):
        needs.programs("xterm", "wmctrl")
        self._desktop = desktop
        self.process = desktop.spawn("xterm", "-class", window_class, "-T", self.TITLE, "-e", "cat")
        search = ("xdotool", "search", "--onlyvisible", "--pid", str(self.process.pid))
        self.id = until(lambda: desktop.run(*search, check=False).stdout.split(), "a window")[-1]

    def focus(self):
        self._desktop.run("xdotool", "windowactivate", "--sync", self.id)

    def fullscreen(self, on):
        self.focus()
        change = f"{'add' if on else 'remove'},fullscreen"
        self._desktop.run("wmctrl", "-i", "-r", self.id, "-b", change)


def mpv(desktop, *launcher, what="testsrc=size=64x64:rate=2"):
    """A real player, in a window unless `what` is only sound."""
    needs.programs("mpv")
    output = "wlshm" if "WAYLAND_DISPLAY" in desktop.env else "x11"
    plainly = ("--no-config", "--load-scripts=no", "--osc=no", f"--vo={output}", "--ao=null")
    return desktop.spawn(*launcher, "mpv", *plainly, f"av://lavfi:{what}")


@functools.cache
def _has_dbusmock():
    check = [SYSTEM_PYTHON, "-c", "import dbusmock"]
    return os.path.exists(SYSTEM_PYTHON) and subprocess.run(check).returncode == 0


def mock_service(desktop, name, *arguments, bus="session"):
    """Start python-dbusmock with these arguments, and wait until it owns `name`."""
    if not _has_dbusmock():
        needs.missing("python3-dbusmock")
    process = desktop.spawn(SYSTEM_PYTHON, "-m", "dbusmock", f"--{bus}", *arguments, name=name)
    until(lambda: is_running(desktop, name, bus), name)
    return process


class Logind:
    """python-dbusmock's logind, with one session of the user's."""

    NAME = "org.freedesktop.login1"
    MANAGER = "/org/freedesktop/login1"

    def __init__(self, desktop):
        self._desktop = desktop
        self.process = mock_service(desktop, self.NAME, "--template", "logind", bus="system")
        self.session = self.add_session("c1", os.getuid())

    def call(self, path, method, *arguments):
        return self._desktop.call(self.NAME, path, method, *arguments, bus="system")

    def add_session(self, name, uid):
        details = (name, "seat0", uid, f"user{uid}", True)
        return self.call(self.MANAGER, f"{MOCK}.AddSession", "ssusb", *details)[0]

    def lock(self, on, session=None):
        self.call(session or self.session, f"{self.NAME}.Session.SetLockedHint", "b", on)

    def request(self, what):
        """Send "Lock" or "Unlock", as loginctl does."""
        self.call(self.session, f"{self.NAME}.Session.{what}")

    def update(self, **properties):
        interface = f"{self.NAME}.Session"
        self.call(self.session, f"{MOCK}.UpdateProperties", "sa{sv}", interface, properties)

    def sleep(self, on):
        announcement = (f"{self.NAME}.Manager", "PrepareForSleep", "b", [("b", on)])
        self.call(self.MANAGER, f"{MOCK}.EmitSignal", "sssav", *announcement)


class _SoundServer:
    """Has a microphone called "mic" and speakers called "out"."""

    def record(self, app="Firefox", device="mic", *options):
        """Start a recording stream, and return its process once the server has connected it."""
        command = ("parec", f"--device={device}", f"--client-name={app}", "--rate=8000", *options)
        process = self._desktop.spawn(*command)
        until(lambda: self._records(process.pid), "the recording to start")
        return process

    def stop(self):
        end(self.process)
        for socket in ("pulse/native", "pipewire-0"):
            Path(self._desktop.env["XDG_RUNTIME_DIR"], socket).unlink(missing_ok=True)

    def pactl(self, *arguments):
        return self._desktop.run("pactl", *arguments, check=False).stdout

    def _records(self, pid):
        streams = self.pactl("list", "source-outputs").split("Source Output #")
        return any(f'id = "{pid}"' in text and "Source: 4294967295" not in text for text in streams)

    def _await_devices(self):
        socket = f"{self._desktop.env['XDG_RUNTIME_DIR']}/pulse/native"
        until(lambda: os.path.exists(socket), "the sound server's socket")
        until(lambda: "\tmic\t" in self.pactl("list", "short", "sources"), "the microphone")


class PulseAudio(_SoundServer):
    def __init__(self, desktop):
        needs.programs("pulseaudio", "pactl", "parec")
        self._desktop = desktop
        self.process = desktop.spawn(
            *("pulseaudio", "-n", "--exit-idle-time=-1", "--realtime=no", "--use-pid-file=no"),
            *("-L", "module-null-sink sink_name=out", "-L", "module-null-source source_name=mic"),
            *("-L", "module-native-protocol-unix"),
        )
        self._await_devices()


class PipeWire(_SoundServer):
    def __init__(self, desktop, with_sound=True):
        needs.programs("pipewire", "pipewire-pulse", "wireplumber", "pw-dump", "pactl", "parec")
        self._desktop = desktop
        self.process = desktop.spawn("pipewire")
        runtime = desktop.env["XDG_RUNTIME_DIR"]
        until(lambda: os.path.exists(f"{runtime}/pipewire-0"), "PipeWire's socket")
        desktop.spawn("wireplumber")
        if not with_sound:
            return
        desktop.spawn("pipewire-pulse")
        until(lambda: os.path.exists(f"{runtime}/pulse/native"), "pipewire-pulse")
        self.pactl("load-module", "module-null-sink", "sink_name=out")
        microphone = ("sink_name=mic", "media.class=Audio/Source/Virtual")
        self.pactl("load-module", "module-null-sink", *microphone)
        self._await_devices()

    def offer_screen(self, name):
        """Start a cast as a portal does, with a test picture for a screen. Nobody watches it yet."""
        needs.programs("gst-launch-1.0")
        picture = "video/x-raw,format=BGRx,width=64,height=64,framerate=5/1"
        properties = f"stream-properties=p,media.class=Video/Source,node.name={name}"
        pipeline = f"videotestsrc is-live=true ! {picture} ! pipewiresink mode=provide {properties}"
        self._desktop.spawn("gst-launch-1.0", *pipeline.split())
        return until(lambda: self._node(name), "the cast")["id"]

    def watch_screen(self, node, app="Meet"):
        """Returns the app's process once the pictures flow."""
        names = f"stream-properties=p,node.name={app},application.name={app},media.type=Video"
        pipeline = f"pipewiresrc path={node} {names},media.category=Capture ! fakesink"
        process = self._desktop.spawn("gst-launch-1.0", *pipeline.split(), name=app)
        until(lambda: (found := self._node(app)) and found["info"]["state"] == "running", app)
        return process

    def _node(self, name):
        dump = self._desktop.run("pw-dump").stdout.replace("\n]\n[\n", ",")
        for each in json.loads(dump):
            if (each.get("info") or {}).get("props", {}).get("node.name") == name:
                return each
        return None
