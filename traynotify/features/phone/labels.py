"""What the Settings page calls these settings, and perhaps a hint."""

from traynotify.i18n import N_

_RINGS = (N_("Ring my phone"), N_("If no computer answers. It needs a connected phone."))
LABELS = {
    "reminders.phone": _RINGS,
    "sleep.phone": _RINGS,
    "phone.after": (N_("Ring after"), N_("This long without an answer.")),
    "phone.titles": (N_("Show titles and texts"), N_("The server can then read them.")),
}
