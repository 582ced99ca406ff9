"""Keeps out of the tray's memory what only its start, or a job, has a use for."""

import gc
import sys

USED_ONCE = (
    *("platformdirs", "tzlocal", "tzdata", "importlib.resources"),
    *("tempfile", "shutil", "bz2", "lzma", "calendar", "locale"),  # what those bring along
)
"""They find the folders and the zone. Whoever needs one later imports it again."""


def load_msgspec_alone() -> None:
    """If it finds typing_extensions, which it does not need, that brings inspect and ast along."""
    if "typing_extensions" not in sys.modules:
        sys.modules["typing_extensions"] = None  # type: ignore[assignment]
        try:
            import msgspec  # noqa: F401
        finally:
            del sys.modules["typing_extensions"]


def unload_what_was_used_once() -> None:
    """Before most of the app loads, which then fills the room. Only measured on Linux."""
    if sys.platform != "linux":
        return
    prefixes = tuple(f"{name}." for name in USED_ONCE)
    for name in [each for each in list(sys.modules) if f"{each}.".startswith(prefixes)]:
        del sys.modules[name]
    vars(sys.modules["importlib"]).pop("resources", None)
    gc.collect()


def keep_one_heap() -> None:
    """Before the first thread. glibc would give each its own, though one runs at a time."""
    if sys.platform == "linux":
        from traynotify.desktop.linux import libc

        libc.keep_one_heap()


def trim() -> None:
    """glibc keeps what was freed, unless it is asked to return it."""
    if sys.platform == "linux":
        from traynotify.desktop.linux import libc

        libc.trim_heap()
