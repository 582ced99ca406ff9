"""What an X11 or Xwayland desktop has chosen: its monitors, its scale, and light or dark."""

import contextlib
import os
import re
import struct
from typing import Any

from Xlib import X

from traynotify.desktop.card.displays import Box
from traynotify.desktop.linux.bus.connection import Bus, BusError, Remote

_PORTAL = Remote(
    "org.freedesktop.portal.Desktop",
    "/org/freedesktop/portal/desktop",
    "org.freedesktop.portal.Settings",
)
_PREFERS_DARK, _PREFERS_LIGHT = 1, 2
_INTEGER, _STRING = 0, 1


def monitors(server: Any) -> list[Box]:
    """The primary one first."""
    screen = server.screen()
    found = (
        screen.root.xrandr_get_monitors().monitors
        if hasattr(screen.root, "xrandr_get_monitors")
        else []
    )
    found.sort(key=lambda each: not each.primary)
    boxes = [Box.at(each.x, each.y, each.width_in_pixels, each.height_in_pixels) for each in found]
    whole = screen.root.get_geometry()
    return boxes or [Box(0, 0, whole.width, whole.height)]


def work_area(server: Any, monitor: Box) -> Box:
    """GNOME names one for each monitor; other desktops name one that spans them all."""
    root = server.screen().root
    numbers = _value(server, root, "_GTK_WORKAREAS_D0") or _value(server, root, "_NET_WORKAREA")[:4]
    for start in range(0, len(numbers) - 3, 4):
        area = Box.at(*numbers[start : start + 4])
        shared = Box(*map(max, area[:2], monitor[:2]), *map(min, area[2:], monitor[2:]))
        if shared.width > monitor.width / 2 and shared.height > monitor.height / 2:
            return shared
    return monitor


def scale(server: Any) -> float:
    resources = bytes(_value(server, server.screen().root, "RESOURCE_MANAGER"))
    dpi = re.search(rb"^Xft\.dpi:\s*(\d+)", resources, re.MULTILINE)
    # XFCE's window scaling leaves Xft.dpi as it was.
    factor = int(_xsettings(server).get("Gdk/WindowScalingFactor", 1))
    return min(max(1, factor, int(dpi[1]) / 96 if dpi else 1), 4)


def is_dark(server: Any) -> bool:
    """The portal's choice, as in a browser. Desktops without one have only a theme's name."""
    if (choice := _colour_scheme()) in (_PREFERS_DARK, _PREFERS_LIGHT):
        return choice == _PREFERS_DARK
    theme = os.environ.get("GTK_THEME") or _xsettings(server).get("Net/ThemeName", "")
    return "dark" in str(theme).lower()


def _colour_scheme() -> object:
    with contextlib.closing(Bus("session")) as bus, contextlib.suppress(BusError):
        key = "org.freedesktop.appearance", "color-scheme"
        value = bus.call(_PORTAL, "Read", "ss", key, timeout=0.3)
        while isinstance(value, tuple) and value:  # a variant within a variant
            value = value[-1]
        return value
    return None


def _xsettings(server: Any) -> dict[str, int | str]:
    name = f"_XSETTINGS_S{server.get_default_screen()}"
    if not (owner := server.get_selection_owner(server.get_atom(name))):
        return {}
    data = bytes(_value(server, owner, "_XSETTINGS_SETTINGS"))
    order = ">" if data[:1] == b"\1" else "<"
    settings: dict[str, int | str] = {}
    at = 12
    while at < len(data):
        kind, length = struct.unpack_from(f"{order}BxH", data, at)
        key = data[at + 4 : at + 4 + length].decode(errors="replace")
        at += 8 + length + -length % 4  # past a serial number, too
        (number,) = struct.unpack_from(f"{order}I", data, at)
        at += 4
        if kind == _INTEGER:
            settings[key] = number
        elif kind == _STRING:
            settings[key] = data[at : at + number].decode(errors="replace")
            at += number + -number % 4
        else:  # a colour
            at += 4
    return settings


def _value(server: Any, window: Any, name: str) -> Any:
    found = window.get_full_property(server.get_atom(name), X.AnyPropertyType)
    return found.value if found else b""
