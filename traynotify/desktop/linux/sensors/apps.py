"""Turns the names that an app goes by into the one that its user knows."""

import os
from contextlib import suppress
from pathlib import Path

from traynotify.core.language.text import plain
from traynotify.desktop.linux import desktop_entry
from traynotify.desktop.linux.sensors.source import Evidence

# These keep the screen awake for its own sake, with the user working or gone.
_KEEP_AWAKE_TOOLS = frozenset(
    {"caffeine", "caffeine-ng", "caffeine-gnome-extension", "caffeine@patapon.info"}
    | {"steam", "steamwebhelper"}  # for as long as its window is open
)


def app_finding(*names: str, device: str = "") -> Evidence:
    """`names` are an app's ids, binaries or window classes, the most telling first."""
    known = [plain(os.path.basename(n) if n.startswith("/") else n, 100) for n in names]
    known = [name.removesuffix(".desktop") for name in known if name]
    if not known:
        return Evidence(device=device)
    shown = plain(_launcher_name(known[0]) or _without_domain(known[0]), 40)
    aliases = {shown, *known, *map(_without_domain, known)}
    return Evidence(shown, frozenset(alias.casefold() for alias in aliases), device)


def as_film(*names: str, reason: str = "") -> list[Evidence]:
    """The finding for an app that keeps the screen awake, or none if it shows nothing to watch."""
    finding, reason = app_finding(*names), reason.casefold()
    is_music = ("audio" in reason or "music" in reason) and "video" not in reason
    return [] if is_music or finding.aliases & _KEEP_AWAKE_TOOLS else [finding]


def binary_of(pid: int | str) -> str:
    # Not psutil, which would stay in the tray, at over a megabyte, to read this one link.
    try:
        return os.path.basename(os.readlink(f"/proc/{pid}/exe")).removesuffix(" (deleted)")
    except OSError:  # it has ended, or is not ours to see
        return ""


def _without_domain(name: str) -> str:
    """org.gnome.Totem is Totem."""
    parts = name.split(".")
    return parts[-1] if len(parts) > 2 and parts[-1][:1].isalpha() and " " not in name else name


def _launcher_name(app_id: str) -> str:
    if "/" in app_id:
        return ""
    own = desktop_entry.xdg_home("XDG_DATA_HOME", ".local/share")
    for folder in (str(own), *desktop_entry.shared_data_folders()):
        for stem in dict.fromkeys((app_id, app_id.lower())):
            with suppress(OSError, KeyError):
                return desktop_entry.read(Path(folder, "applications", f"{stem}.desktop"))["Name"]
    return ""
