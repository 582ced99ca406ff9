"""Guided breaks, and time at the computer. Their timing is in core/breaks.py and core/sitting.py."""

from traynotify.core.events import Subject

LIMIT = Subject("screen", "limit")
