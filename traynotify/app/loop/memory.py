"""Asks the C library to keep the tray's heap small."""

import sys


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
