"""The microphone, the camera and a shared screen, from PipeWire's graph."""

import os
import threading
import time
from typing import Any

import msgspec

from traynotify.desktop.linux.programs import installed
from traynotify.desktop.linux.runtime import runtime_path
from traynotify.desktop.linux.sensors.helpers import HelperPrograms
from traynotify.desktop.linux.sensors.source import Answer, Evidence, Source, on_wayland
from traynotify.desktop.linux.sensors.streams import as_call, as_sharing


class _Info(msgspec.Struct, rename="kebab"):
    props: dict[str, Any] | None = None
    state: str = ""
    output_node_id: int = -1
    input_node_id: int = -1


class _Object(msgspec.Struct):
    id: int
    info: _Info | None = None


def readable() -> bool:
    folder = os.environ.get("PIPEWIRE_RUNTIME_DIR") or runtime_path("")
    return (
        bool(folder) and os.path.exists(os.path.join(folder, "pipewire-0")) and installed("pw-dump")
    )


class _Graph:
    def __init__(self, dump: bytes) -> None:
        # If the graph changes meanwhile, pw-dump prints the change as a further list.
        text = dump.decode(errors="replace").replace("\n]\n[\n", ",")
        latest = {item.id: item.info for item in msgspec.json.decode(text, type=list[_Object])}
        self._objects = {number: info for number, info in latest.items() if info}
        self._links = [info for info in self._objects.values() if info.input_node_id >= 0]

    def calls(self) -> list[Evidence] | None:
        findings = [
            finding
            for device, stream in self._recordings()
            if device != "screen"
            for finding in as_call(stream, device)
        ]
        # Some systems run PipeWire for screen sharing alone, and leave the sound to PulseAudio.
        serves_sound = any(self._class(each).startswith("Audio/") for each in self._objects)
        return findings if findings or serves_sound else None

    def casts(self) -> list[Evidence]:
        streams = (stream for device, stream in self._recordings() if device == "screen")
        return [finding for stream in streams for finding in as_sharing(stream)]

    def _props(self, number: int) -> dict[str, Any]:
        return self._objects.get(number, _Info()).props or {}

    def _class(self, node: int) -> str:
        return str(self._props(node).get("media.class"))

    def _recordings(self) -> list[tuple[str, dict[str, Any]]]:
        """What each running stream records, with its own and its client's properties."""
        found = []
        for link in self._links:
            node = link.input_node_id
            is_running = self._objects.get(node, _Info()).state == "running"
            if link.state == "active" and is_running and (device := self._device(link)):
                stream = self._props(node)
                found.append((device, self._props(stream.get("client.id", -1)) | stream))
        return found

    def _device(self, link: _Info) -> str:
        """Empty for the speakers and the like."""
        source, takes = link.output_node_id, self._class(link.input_node_id)
        if takes == "Stream/Input/Audio":
            return "microphone" if self._is_microphone(source, frozenset()) else ""
        if takes != "Stream/Input/Video":
            return ""
        if self._props(source).get("media.role") == "Camera":
            return "camera"
        # Compositors and portals name their casts as they like, but none has a device behind it.
        return "" if "device.id" in self._props(source) else "screen"

    def _is_microphone(self, node: int, passed: frozenset[int]) -> bool:
        """A virtual source is what feeds it: directly, or through the other end of its filter."""
        if node in passed or not self._class(node).startswith(("Audio/Source", "Audio/Duplex")):
            return False
        if "device.id" in self._props(node):
            return True
        ends = {node}
        if group := self._props(node).get("node.link-group"):
            ends |= {n for n in self._objects if self._props(n).get("node.link-group") == group}
        feeds = {link.output_node_id for link in self._links if link.input_node_id in ends}
        # Only sound that is known to come from the speakers is ruled out.
        return not feeds or any(
            self._is_microphone(each, passed | {node})
            or not self._class(each).startswith(("Audio/Sink", "Audio/Source"))
            for each in feeds
        )


class Server:
    """Calls and casts are read side by side, and share one run of pw-dump."""

    def __init__(self, helpers: HelperPrograms) -> None:
        self._helpers = helpers
        self._lock = threading.Lock()
        self._answered_at = 0.0
        self._answers: tuple[Answer, Answer] = None, None

    def calls_and_casts(self, timeout: float) -> tuple[Answer, Answer]:
        asked_at = time.monotonic()
        with self._lock:
            if self._answered_at <= asked_at:
                left = timeout - (time.monotonic() - asked_at)
                graph = _Graph(
                    self._helpers.output("pw-dump", package="pipewire-bin", timeout=left)
                )
                self._answers, self._answered_at = (graph.calls(), graph.casts()), time.monotonic()
            return self._answers


class Streams(Source):
    name = "PipeWire"

    def __init__(self, server: Server) -> None:
        self._server = server

    def present(self) -> bool:
        return readable()

    def read(self, timeout: float) -> Answer:
        return self._server.calls_and_casts(timeout)[0]


class Casts(Streams):
    def __init__(self, server: Server) -> None:
        super().__init__(server)
        self.partial = not on_wayland()  # on X11, most apps copy the screen and tell nobody

    def read(self, timeout: float) -> Answer:
        return self._server.calls_and_casts(timeout)[1]
