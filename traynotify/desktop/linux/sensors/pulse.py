"""The microphone, from PulseAudio or whatever stands in for it."""

import os

from traynotify.desktop.linux.runtime import runtime_path
from traynotify.desktop.linux.sensors import pipewire
from traynotify.desktop.linux.sensors.helpers import HelperPrograms
from traynotify.desktop.linux.sensors.source import Answer, Source
from traynotify.desktop.linux.sensors.streams import as_call

Entries = dict[str, dict[str, str]]
"""From pactl's listing: the fields and properties of each stream or source, by its number."""


class Streams(Source):
    name = "PulseAudio"

    def __init__(self, helpers: HelperPrograms) -> None:
        self._helpers = helpers

    def present(self) -> bool:
        return bool(_server()) and not (pipewire.readable() and _is_pipewire())

    def read(self, timeout: float) -> Answer:
        streams = _entries(self._list("source-outputs", timeout), "Source Output #")
        calls = [
            (stream["Source"], finding)
            for stream in streams.values()
            # A stream without a client is one of the server's own filters or loopbacks.
            if stream["Corked"] == "no"
            and stream["Client"] != "n/a"
            and stream.get("Resample method") != "peaks"
            for finding in as_call(stream, "microphone")
        ]
        if not calls:
            return []
        sources = _entries(self._list("sources", timeout), "Source #")
        return [
            finding
            for source, finding in calls
            if _is_microphone(source, sources, streams, frozenset())
        ]

    def _list(self, what: str, timeout: float) -> list[str]:
        # Naming the server keeps pactl from starting one. Its JSON breaks on non-ASCII names.
        command = ("pactl", f"--server={_server()}", "list", what)
        output = self._helpers.output(*command, package="pulseaudio-utils", timeout=timeout)
        return [line for line in output.decode(errors="replace").split("\n") if line]


def _file(name: str) -> str:
    folder = os.environ.get("PULSE_RUNTIME_PATH") or runtime_path("pulse")
    return folder and f"{folder}/{name}"


def _server() -> str:
    socket = _file("native")
    return os.environ.get("PULSE_SERVER") or (f"unix:{socket}" if os.path.exists(socket) else "")


def _is_pipewire() -> bool:
    # Not psutil: this is asked before each reminder, so the tray would hold it all day.
    try:
        with (
            open(_file("pid"), "rb") as pid,
            open(f"/proc/{int(pid.read())}/comm", "rb") as name,
        ):
            return name.read().startswith(b"pipewire")
    except (OSError, ValueError):
        return False


def _is_microphone(number: str, sources: Entries, streams: Entries, passed: frozenset[str]) -> bool:
    """A source that remaps or filters another is what that one is."""
    source = sources.get(number)
    if not source or number in passed or source["Name"].endswith(".monitor"):
        return False
    module, group = source.get("Owner Module", "n/a"), source.get("node.link-group")
    feeds = [
        stream["Source"]
        for stream in streams.values()
        if stream["Source"] in sources
        and (
            stream.get("node.link-group") == group
            if group
            else module.isdecimal()
            and stream["Client"] == "n/a"
            and stream.get("Owner Module") == module
        )
    ]
    return not feeds or any(
        _is_microphone(each, sources, streams, passed | {number}) for each in feeds
    )


def _entries(lines: list[str], heading: str) -> Entries:
    entries: Entries = {}
    entry: dict[str, str] | None = None
    for line in lines:
        if line.startswith(heading):
            entry = entries[line.removeprefix(heading)] = {}
        elif entry is None:
            raise ValueError("not the list that was asked for")
        elif line.startswith("\t\t"):
            key, _equals, value = line.strip().partition(" = ")
            entry.setdefault(key, value[1:-1].replace('\\"', '"'))
        elif line.startswith("\t"):
            key, _colon, value = line.strip().partition(": ")
            entry.setdefault(key, value)
    return entries
