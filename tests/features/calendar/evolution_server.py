"""The real Evolution Data Server, on a bus and in folders of the test's own."""

import os
import subprocess
from pathlib import Path

import pytest

from tests import needs
from tests.desktop.linux.private_bus import private_bus
from tests.real_desktop.waiting import until

NAME, PATH = "org.gnome.evolution.dataserver", "/org/gnome/evolution/dataserver"
SERVICES = {"Sources5": "evolution-source-registry", "Calendar8": "evolution-calendar-factory"}


class Evolution:
    def __init__(self, bus, folder):
        self._bus, self._folder, self._servers = bus, folder, []

    def define(self, uid, *lines, parent="local-stub", enabled="true"):
        """A source, as the server keeps it. It reads them when it starts."""
        head = "[Data Source]", f"DisplayName={uid}", f"Parent={parent}", f"Enabled={enabled}"
        path = self._folder / "config/evolution/sources" / f"{uid}.source"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join([*head, *lines, ""]))

    def start(self):
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self._folder),
            "XDG_CONFIG_HOME": str(self._folder / "config"),
            "DBUS_SESSION_BUS_ADDRESS": self._bus.address,
            "DBUS_SYSTEM_BUS_ADDRESS": self._bus.address,
            "GSETTINGS_BACKEND": "memory",
            "GIO_USE_NETWORK_MONITOR": "base",
        }
        daemon = "org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus"
        for service, program in SERVICES.items():
            command = [f"/usr/libexec/{program}"]
            self._servers.append(subprocess.Popen(command, env=environment))
            name = f"{NAME}.{service}"
            until(lambda name=name: self._call(daemon, "NameHasOwner", "s", name)[0], program)

    def stop(self):
        while self._servers:
            (server := self._servers.pop()).kill()
            server.wait()

    def put(self, uid, *events, zone=""):
        factory = f"{NAME}.Calendar8", f"{PATH}/CalendarFactory", f"{NAME}.CalendarFactory"
        path, bus_name = self._call(factory, "OpenCalendar", "s", uid)
        opened = bus_name, path, f"{NAME}.Calendar"
        self._call(opened, "Open", None)
        if zone:
            self._call(opened, "AddTimezone", "s", zone)
        self._call(opened, "CreateObjects", "asu", list(events), 0)

    def _call(self, target, method, signature, *body):
        from jeepney import DBusAddress, new_method_call
        from jeepney.wrappers import unwrap_msg

        address = DBusAddress(target[1], target[0], target[2])
        call = new_method_call(address, method, signature, body)
        return unwrap_msg(self.connection.send_and_get_reply(call, timeout=30))


@pytest.fixture
def evolution(tmp_path, monkeypatch):
    with private_bus() as bus:
        from jeepney.io.blocking import open_dbus_connection

        if not all(Path("/usr/libexec", each).exists() for each in SERVICES.values()):
            needs.missing("evolution-data-server")
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", bus.address)
        server = Evolution(bus, tmp_path / "evolution")
        with open_dbus_connection(bus.address) as server.connection:
            try:
                yield server
            finally:
                server.stop()
