"""The microphone and the camera, from PipeWire's graph."""

import os
from typing import Any

import msgspec

from traynotify.desktop.linux.programs import installed
from traynotify.desktop.linux.sensors.helpers import HelperPrograms
from traynotify.desktop.linux.sensors.source import Answer, Source
from traynotify.desktop.linux.sensors.streams import Properties, as_call


class _Info(msgspec.Struct, rename="kebab"):
    props: dict[str, Any] | None = None
    state: str = ""
    output_node_id: int = -1
    input_node_id: int = -1


class _Object(msgspec.Struct):
    id: int
    info: _Info | None = None


def readable() -> bool:
    folder = os.environ.get("PIPEWIRE_RUNTIME_DIR") or os.environ.get("XDG_RUNTIME_DIR")
    return os.path.exists(f"{folder}/pipewire-0") and installed("pw-dump")


class Streams(Source):
    name = "PipeWire"

    def __init__(self, helpers: HelperPrograms) -> None:
        self._helpers = helpers

    def present(self) -> bool:
        return readable()

    def read(self, timeout: float) -> Answer:
        dump = self._helpers.output("pw-dump", package="pipewire-bin", timeout=timeout)
        # If the graph changes meanwhile, pw-dump prints the change as a further list.
        text = dump.decode(errors="replace").replace("\n]\n[\n", ",")
        graph = {item.id: item.info for item in msgspec.json.decode(text, type=list[_Object])}
        props = {number: info.props or {} for number, info in graph.items() if info}
        findings = []
        for link in graph.values():
            if link and link.state == "active" and (node := graph.get(link.input_node_id)):
                stream = props[link.input_node_id]
                device = _device(props.get(link.output_node_id, {}), stream)
                if device and node.state == "running":
                    client = props.get(stream.get("client.id", -1), {})
                    findings += as_call(client | stream, device)
        # Some systems run PipeWire for screen sharing alone, and leave the sound to PulseAudio.
        serves_sound = any(str(p.get("media.class")).startswith("Audio/") for p in props.values())
        return findings if findings or serves_sound else None


def _device(source: Properties, stream: Properties) -> str:
    """What `stream` records from `source`; empty for the speakers, the screen and the like."""
    gives, takes = str(source.get("media.class")), stream.get("media.class")
    if takes == "Stream/Input/Audio" and gives.startswith(("Audio/Source", "Audio/Duplex")):
        return "microphone"
    if takes == "Stream/Input/Video" and source.get("media.role") == "Camera":
        return "camera"
    return ""
