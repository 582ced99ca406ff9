"""The camera, from which of the user's processes has a video device open.

psutil cannot tell: it lists the regular files that a process has open, and no devices.
"""

import os

from traynotify.desktop.linux import kernel
from traynotify.desktop.linux.sensors.apps import app_finding, binary_of
from traynotify.desktop.linux.sensors.source import Answer, Source

# They open cameras on behalf of others, whom PipeWire's graph names.
_BROKERS = frozenset({"pipewire", "pipewire-media-session", "wireplumber"})


class Devices(Source):
    partial = True

    def __init__(self, folder: str = "/dev") -> None:
        self._folder = folder
        self.name = f"{folder}/video*"

    def present(self) -> bool:
        try:
            return any(name.startswith("video") for name in os.listdir(self._folder))
        except OSError:
            return False

    def read(self, timeout: float) -> Answer:
        binaries = {binary_of(pid) for pid in os.listdir("/proc") if self._has_camera_open(pid)}
        return [app_finding(binary, device="camera") for binary in sorted(binaries - _BROKERS)]

    def _has_camera_open(self, pid: str) -> bool:
        try:
            if not pid.isdecimal() or os.stat(f"/proc/{pid}").st_uid != kernel.getuid():
                return False
            descriptors = os.listdir(f"/proc/{pid}/fd")
        except OSError:  # it has ended, or is not ours to see
            return False
        prefix = f"{self._folder}/video"
        return any(_target(f"/proc/{pid}/fd/{fd}").startswith(prefix) for fd in descriptors)


def _target(link: str) -> str:
    try:
        return os.readlink(link)
    except OSError:
        return ""
