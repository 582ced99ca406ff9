"""The events that Evolution Data Server holds: those of GNOME's online accounts, and its own.

It signs in and synchronises by itself. No password or token is ever asked of it.
"""

import re
import sys
import time
from collections.abc import Iterator
from configparser import ConfigParser
from pathlib import Path
from typing import Any

import platformdirs

from traynotify.core.errors import UserError
from traynotify.core.language.text import plain
from traynotify.i18n import _

TIMEOUT = 60.0

_NAME, _PATH = "org.gnome.evolution.dataserver", "/org/gnome/evolution/dataserver"
_REGISTRY, _FACTORY = f"{_NAME}.Sources5", f"{_NAME}.Calendar8"
_NO_APPOINTMENTS = ("contacts", "weather")
_ZONE_NAME = re.compile(r';TZID=(?:"([^"]*)"|([^;:]*))')


def is_installed() -> bool:
    folders = platformdirs.site_data_dir("dbus-1/services", multipath=True).split(":")
    services = (Path(each, f"{_FACTORY}.service") for each in folders)
    return sys.platform == "linux" and any(each.exists() for each in services)


def all_events() -> bytes:
    """As one file, in which each calendar keeps its own zones and owner. Raises UserError."""
    absent = _(
        "This computer's calendars cannot be reached. That takes Evolution Data Server, "
        "as on GNOME. Use the calendar's address instead."
    )
    if sys.platform != "linux":
        raise UserError(absent)
    from jeepney.io.blocking import open_dbus_connection

    try:
        with open_dbus_connection() as connection:
            server = _Server(connection)
            texts = [server.calendar(*each) for each in server.shown_calendars()]
    except (OSError, KeyError, RuntimeError, ValueError, _RefusedError):  # jeepney's, with no bus
        raise UserError(absent) from None
    if not texts:
        raise UserError(_("This computer shows no calendar. Switch one on in its calendar app."))
    return "".join(texts).encode()


class _RefusedError(Exception):
    """The server's own words may hold an account's address, so they are not passed on."""


class _Server:
    def __init__(self, connection: Any) -> None:
        self._connection = connection
        self._deadline = time.monotonic() + TIMEOUT

    def shown_calendars(self) -> Iterator[tuple[str, str]]:
        """The id and name of each that is switched on, and ticked in the user's calendar app."""
        manager = _REGISTRY, f"{_PATH}/SourceManager", "org.freedesktop.DBus.ObjectManager"
        sources: dict[str, ConfigParser] = {}
        for interfaces in self._call(manager, "GetManagedObjects")[0].values():
            if found := interfaces.get(f"{_NAME}.Source"):
                keys = sources[found["UID"][1]] = ConfigParser(interpolation=None, strict=False)
                keys.read_string(found["Data"][1])
        for uid, keys in sorted(sources.items()):
            if (
                keys.has_section("Calendar")
                and keys.get("Calendar", "BackendName", fallback="") not in _NO_APPOINTMENTS
                and _says(keys, "Calendar", "Selected")
                and all(map(_is_on, _with_parents(uid, sources)))
            ):
                yield uid, keys.get("Data Source", "DisplayName", fallback="")

    def calendar(self, uid: str, name: str) -> str:
        factory = _FACTORY, f"{_PATH}/CalendarFactory", f"{_NAME}.CalendarFactory"
        try:
            path, bus_name = self._call(factory, "OpenCalendar", uid)
            opened = bus_name, path, f"{_NAME}.Calendar"
            self._call(opened, "Open")
            events: list[str] = self._call(opened, "GetObjectList", "#t")[0]
            properties = bus_name, path, "org.freedesktop.DBus.Properties"
            _kind, owner = self._call(properties, "Get", opened[2], "CalEmailAddress")[0]
            zones = list(self._zones(opened, events))
        except (TimeoutError, _RefusedError):
            message = _("{name} does not open. Mend or untick it in this computer's calendar app.")
            raise UserError(message.format(name=plain(name))) from None
        lines = "BEGIN:VCALENDAR", f"X-WR-CALNAME:{plain(owner)}", *zones, *events, "END:VCALENDAR"
        return "\r\n".join(lines) + "\r\n"

    def _zones(self, opened: tuple[str, str, str], events: list[str]) -> Iterator[str]:
        unfolded = (each.replace("\r\n ", "") for each in events)
        names = {"".join(found) for each in unfolded for found in _ZONE_NAME.findall(each)}
        for name in sorted(names):
            try:
                yield self._call(opened, "GetTimezone", name)[0]
            except _RefusedError:
                continue  # the reader may know it by name, and says so if not

    def _call(self, target: tuple[str, str, str], method: str, *texts: str) -> tuple[Any, ...]:
        from jeepney import DBusAddress, MessageType, new_method_call

        bus_name, path, interface = target
        address = DBusAddress(path, bus_name, interface)
        call = new_method_call(address, method, "s" * len(texts) or None, texts)
        left = max(self._deadline - time.monotonic(), 0.001)
        reply = self._connection.send_and_get_reply(call, timeout=left)
        if reply.header.message_type is MessageType.error:
            raise _RefusedError
        return tuple(reply.body)


def _with_parents(uid: str, sources: dict[str, ConfigParser]) -> Iterator[ConfigParser]:
    unseen = dict(sources)
    while keys := unseen.pop(uid, None):
        yield keys
        uid = keys.get("Data Source", "Parent", fallback="")


def _is_on(keys: ConfigParser) -> bool:
    return _says(keys, "Data Source", "Enabled") and _says(keys, "Collection", "CalendarEnabled")


def _says(keys: ConfigParser, section: str, key: str) -> bool:
    return keys.getboolean(section, key, fallback=True)
