"""Picks the app's end of the channel for this system."""

import sys

if sys.platform == "win32":
    from traynotify.store.channel.pipe import Server
else:
    from traynotify.store.channel.unix_server import Server

__all__ = ["Server"]
