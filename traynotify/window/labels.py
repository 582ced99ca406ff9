"""What the Settings page calls each setting. A test fails if one is missing."""

from traynotify.app.feature import features
from traynotify.app.words import names
from traynotify.core.settings.editing import split_key
from traynotify.core.settings.schema import Settings
from traynotify.i18n import N_, _

COMMON = ("sleep.bedtime", "water.goal", "snooze", "language", "sound")
"""These stand first, and not in their sections."""
SECTIONS = {
    "water": N_("Water"),
    "sleep": N_("Sleep"),
    "break": N_("Breaks"),
    "timer": N_("Timers"),
    "screen": N_("Time at the computer"),
    "hold": N_("When reminders wait"),
    "calendar": N_("Calendar"),
    "tasks": N_("Tasks"),
    "phone": N_("Your phone"),
    "general": N_("General"),
}

# The label, and perhaps a hint. A reminder's keys stand without its name.
LABELS: dict[str, tuple[str, ...]] = {
    "hours": (N_("Hours"),),
    "days_off": (N_("Days off"), N_("For a single day, leave the last day empty.")),
    "zone": (N_("Time zone"),),
    "snooze": (N_("Snooze for"),),
    "away_after": (N_("Count a break after"), N_("Time without keyboard or mouse.")),
    "sound": (N_("Play a sound"),),
    "timer.sound": (N_("Play a sound when a timer runs out"),),
    "language": (N_("Language"),),
    "clock": (N_("Clock"),),
    "hold.dnd": (N_("Wait during Do Not Disturb"),),
    "hold.call": (N_("Wait during calls"),),
    "hold.fullscreen": (N_("Wait while an app is fullscreen"),),
    "hold.sharing": (N_("Wait while you share your screen"),),
    "hold.meeting": (N_("Wait during meetings in your calendar"),),
    "hold.limit": (N_("Wait at most"),),
    "hold.delay": (N_("Gap after waiting, and between reminders"),),
    "hold.typing": (N_("Wait for a gap in your typing, at most"), N_("Write 0 to never wait.")),
    "hold.ignore": (N_("Apps not to wait for"), N_("One on each line.")),
    "reminders.enabled": (N_("Switched on"),),
    "reminders.every": (N_("Time between reminders"),),
    "reminders.at": (N_("Times of day"),),
    "reminders.date": (
        N_("Date"),
        N_("That day only, or the first day of a repeat."),
        N_("Without one, a repeat starts now."),
    ),
    "reminders.repeat": (
        N_("Repeat"),
        N_("With none, it comes on its date, or else on each of its days."),
    ),
    "reminders.until": (N_("Last day"),),
    "reminders.days": (N_("Days"),),
    "reminders.hours": (N_("Its own hours"), N_("Leave empty to use your usual hours.")),
    "reminders.late": (N_("May come late by"),),
    "reminders.important": (
        N_("Important"),
        N_("Comes through quiet mode, a pause and fullscreen."),
    ),
    "reminders.again": (N_("Ask again after"), N_("Until you answer.")),
    "reminders.title": (N_("Title"), N_("Shown in place of the name.")),
    "reminders.message": (N_("Messages"), N_("One on each line. They take turns.")),
    "reminders.sound": (N_("Its own sound"),),
    "reminders.icon": (N_("Icon"),),
    "reminders.break": (N_("Guided break"), N_("How long a card counts down with you.")),
    "break.start": (N_("A guided break starts"),),
    "break.style": (N_("It appears"),),
    "break.firm": (
        N_("Be firm about breaks"),
        N_(
            "Later works once, Skip appears after 10 seconds, and a break that you work through returns."
            " Escape always leaves a dimmed screen."
        ),
    ),
    "screen.log": (N_("Keep each day's total"), N_("Never which apps or windows you use.")),
    "screen.limit": (N_("Tell me once a day after"), N_("This much time at the computer.")),
} | {
    key: label
    for each in features()
    if each.has_labels
    for key, label in each.module("labels").LABELS.items()
}

# What an empty field for a length of time counts in, where that is not minutes.
USUAL_UNITS = {"screen.limit": "hour", "sleep.last_glass": "hour", "water.stop_before_bed": "hour"}

CHOICES = {
    "auto": N_("Same as the system"),
    "12": N_("12-hour"),
    "24": N_("24-hour"),
    "break.start=ask": N_("When I press Start break"),
    "break.start=auto": N_("By itself, after a short warning"),
    "card": N_("As a small card"),
    "screen": N_("Over the dimmed screen"),
    "break.style=notification": N_("In a notification, which screen readers read"),
}
ICONS = {
    "auto": N_("Automatic"),
    "drop": N_("Drop"),
    "pill": N_("Pill"),
    "eye": N_("Eye"),
    "stretch": N_("Stretch"),
    "bell": N_("Bell"),
    "timer": N_("Timer"),
    "moon": N_("Moon"),
}


def label_of(key: str, settings: Settings) -> str:
    """What the pages call a setting, a section or a reminder. Nothing if `key` is none of them."""
    match split_key(key):
        case "reminders", name:
            return names.label(name, settings)
        case "reminders", name, own if f"reminders.{own}" in LABELS:
            return f"{names.label(name, settings)} · {_(LABELS[f'reminders.{own}'][0])}"
    label = LABELS[key][0] if key in LABELS else SECTIONS.get(key)
    return _(label) if label else ""
