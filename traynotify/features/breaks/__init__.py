"""Guided breaks, and time at the computer. Their timing is in core/breaks/guided.py and core/holds/sitting.py."""

from traynotify.core.events import Subject

LIMIT = Subject("screen", "limit")
