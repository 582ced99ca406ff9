"""What the Settings page calls these settings, and perhaps a hint."""

from traynotify.i18n import N_

LABELS = {
    "calendar.owner": (
        N_("Your mail address"),
        N_("A meeting that it has declined does not count."),
    ),
    "calendar.ignore": (
        N_("Leave out events with these words in the title"),
        N_("One on each line, such as lunch or focus time."),
    ),
    "calendar.tentative": (N_("Count tentative events"),),
}
