"""The microphone, from PulseAudio or whatever stands in for it."""

import os
from collections.abc import Iterator

from traynotify.desktop.linux.sensors import pipewire
from traynotify.desktop.linux.sensors.helpers import HelperPrograms
from traynotify.desktop.linux.sensors.source import Answer, Source
from traynotify.desktop.linux.sensors.streams import as_call


class Streams(Source):
    name = "PulseAudio"

    def __init__(self, helpers: HelperPrograms) -> None:
        self._helpers = helpers

    def present(self) -> bool:
        return bool(_server()) and not (pipewire.readable() and _is_pipewire())

    def read(self, timeout: float) -> Answer:
        calls = [
            (stream["Source"], finding)
            for stream in _streams(self._list("source-outputs", timeout=timeout))
            # A stream without a client is one of the server's own filters or loopbacks.
            if stream["Corked"] == "no"
            and stream["Client"] != "n/a"
            and stream.get("Resample method") != "peaks"
            for finding in as_call(stream, "microphone")
        ]
        if not calls:
            return []
        sources = (line.split("\t") for line in self._list("short", "sources", timeout=timeout))
        microphones = {number for number, name, *_ in sources if not name.endswith(".monitor")}
        return [finding for source, finding in calls if source in microphones]

    def _list(self, *what: str, timeout: float) -> list[str]:
        # Naming the server keeps pactl from starting one. Its JSON breaks on non-ASCII names.
        command = ("pactl", f"--server={_server()}", "list", *what)
        output = self._helpers.output(*command, package="pulseaudio-utils", timeout=timeout)
        return [line for line in output.decode(errors="replace").split("\n") if line]


def _folder() -> str:
    return os.environ.get("PULSE_RUNTIME_PATH") or f"{os.environ.get('XDG_RUNTIME_DIR')}/pulse"


def _server() -> str:
    socket = f"{_folder()}/native"
    return os.environ.get("PULSE_SERVER") or (f"unix:{socket}" if os.path.exists(socket) else "")


def _is_pipewire() -> bool:
    # Not psutil: this is asked before each reminder, so the tray would hold it all day.
    try:
        with (
            open(f"{_folder()}/pid", "rb") as pid,
            open(f"/proc/{int(pid.read())}/comm", "rb") as name,
        ):
            return name.read().startswith(b"pipewire")
    except (OSError, ValueError):
        return False


def _streams(lines: list[str]) -> Iterator[dict[str, str]]:
    """Each stream's fields and properties, from pactl's listing."""
    stream: dict[str, str] | None = None
    for line in lines:
        if line.startswith("Source Output #"):
            if stream is not None:
                yield stream
            stream = {}
        elif stream is None:
            raise ValueError("not a list of streams")
        elif line.startswith("\t\t"):
            key, _equals, value = line.strip().partition(" = ")
            stream.setdefault(key, value[1:-1].replace('\\"', '"'))
        elif line.startswith("\t"):
            key, _colon, value = line.strip().partition(": ")
            stream.setdefault(key, value)
    if stream is not None:
        yield stream
