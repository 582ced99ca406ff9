"""What the Settings page calls these settings, and perhaps a hint."""

from traynotify.i18n import N_

LABELS = {
    "tasks.folder": (N_("Folder of task files"),),
    "tasks.stale_after": (N_("Count a task as stalled after"),),
    "tasks.daily_reset": (N_("Untick daily tasks each morning"),),
}
