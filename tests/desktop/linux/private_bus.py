"""A message bus of a test's own, with no desktop on it."""

import contextlib
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests import needs

_CONFIG = """<busconfig>
  <listen>{address}</listen>
  <servicedir>{folder}</servicedir>
  <policy context="default">
    <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
  </policy>
</busconfig>"""


class PrivateBus:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.address = f"unix:path={folder}/bus"
        self._config = self.folder / "bus.conf"
        self._config.write_text(_CONFIG.format(address=self.address, folder=folder))
        self._daemon = None
        self._connections = []

    def start(self):
        command = ["dbus-daemon", "--nofork", "--print-address", f"--config-file={self._config}"]
        self._daemon = subprocess.Popen(command, stdout=subprocess.PIPE)
        assert self._daemon.stdout.readline()

    def stop(self):
        if self._daemon:
            self._daemon.kill()
            self._daemon.communicate()
            self._daemon = None

    @contextlib.contextmanager
    def hung(self):
        self._daemon.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._daemon.send_signal(signal.SIGCONT)

    def connect(self, name=""):
        """Return a Bus, which owns `name` if one is given."""
        from traynotify.desktop.linux.bus.connection import DAEMON, Bus

        bus = Bus("session", self.address)
        self._connections.append(bus)
        bus.wait_connected(30)
        if name:
            bus.call(DAEMON, "RequestName", "su", (name, 0), timeout=30)
        return bus

    def close(self):
        for bus in self._connections:
            bus.close()
        self.stop()


@contextlib.contextmanager
def private_bus():
    if sys.platform != "linux":
        pytest.skip("needs Linux")
    needs.programs("dbus-daemon")
    with (
        tempfile.TemporaryDirectory() as folder,  # pytest's paths are too long for a socket
        contextlib.closing(PrivateBus(folder)) as bus,
    ):
        bus.start()
        yield bus
