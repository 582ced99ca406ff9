"""What reminders are called, and what they say."""

import re

from traynotify.app.feature import features, poster_of
from traynotify.core.events import Subject
from traynotify.core.language import wording
from traynotify.core.language.amounts import show_amount
from traynotify.core.language.parsing import EVERY_DAY
from traynotify.core.reminders.timer import UNNAMED
from traynotify.core.settings.schema import (
    LAST_GLASS,
    WATER,
    ReminderSettings,
    Settings,
)
from traynotify.i18n import N_, _

# Each one's name in the menu, its pop-up's title, and then messages that take turns.
_BUILT_IN = {
    "eyes": (
        N_("Eyes"),
        N_("Rest your eyes"),
        N_("Look at something far away for twenty seconds."),
        N_("Look out of the window for a moment, and blink slowly."),
    ),
    "stretch": (
        N_("Stretch"),
        N_("Time to stretch"),
        N_("Stand up, reach for the ceiling, and roll your shoulders."),
        N_("Stand up and stretch whatever has been still the longest."),
    ),
    "posture": (
        N_("Posture"),
        N_("Check your posture"),
        N_("Feet on the floor, shoulders loose."),
        N_("Sit back, and let your shoulders drop."),
    ),
} | {name: words for each in features() for name, words in each.reminders.items()}
PILLS = "pills"
"""The set-up offers it. It is a reminder like any other, but its name follows the language."""
_ICONS = {
    WATER: "drop",
    LAST_GLASS: "drop",
    "eyes": "eye",
    "stretch": "stretch",
    "posture": "stretch",
}
_MEDICINE = (
    r"\b(pills?\b|pille|meds\b|m[eé]di[ck]|tablet|vitamin|pastilla|p[ií]lul|comprim|rem[eé]dio)"
    r"|\b(pillol|pastigli|farmac|leki?\b|ilaç|obat\b|thuốc|약\b|таблет|лекарств|ліки|в[иі]там[иі]н)"
    r"|薬|药|藥|دواء|أدوية|दवा"
)


def label(name: str, settings: Settings) -> str:
    """The short name, as in "Water at 14:45"."""
    if feature := poster_of(subject := Subject.named(name)):
        return feature.label(subject)
    own = settings.reminders.get(name)
    if own and own.title:
        return own.title
    if name == UNNAMED:
        return _("Timer")
    if name == PILLS:
        return _("Pills")
    if not name:  # a guided break that belongs to no reminder
        return _("Break")
    return _(_BUILT_IN[name][0]) if name in _BUILT_IN else name[:1].upper() + name[1:]


def title(name: str, settings: Settings) -> str:
    own = settings.reminders.get(name)
    if name in _BUILT_IN and not (own and own.title):
        return _(_BUILT_IN[name][1])
    return label(name, settings)


def message(name: str, settings: Settings, turn: int) -> str:
    choices = settings.messages_of(name) or [*map(_, _BUILT_IN.get(name, ())[2:])]
    return choices[turn % len(choices)] if choices else ""


def with_glass(label: str, settings: Settings) -> str:
    """For a button that answers water: it says what it will log."""
    water = settings.water
    if not water.log:
        return label
    return _("{label} ({amount})").format(label=label, amount=show_amount(water.glass, water.unit))


def icon(name: str, settings: Settings) -> str:
    """Of an interval, a clock reminder or a sleep reminder."""
    if (own := settings.reminders.get(name)) and own.icon != "auto":
        return own.icon
    if name in _BUILT_IN:
        return _ICONS.get(name, "moon")
    said = f"{name} {label(name, settings)}".casefold()
    return "pill" if re.search(_MEDICINE, said) else "bell"


def timing(reminder: ReminderSettings) -> str:
    """Such as "at 08:00, 20:00, every day, important"."""
    parts = []
    if reminder.every:
        parts.append(_("every {duration}").format(duration=wording.duration(reminder.every)))
    if reminder.at:
        parts.append(_("at {time}").format(time=wording.times(reminder.at)))
        parts.append(wording.schedule(reminder.schedule))
    elif reminder.days != EVERY_DAY:
        parts.append(wording.days(reminder.days))
    if reminder.every and reminder.hours:
        parts.append(_("in its own hours"))
    if reminder.important:
        parts.append(_("important"))
    if reminder.again:
        parts.append(_("again after {duration}").format(duration=wording.duration(reminder.again)))
    if reminder.phone:
        parts.append(_("on your phone too"))
    if reminder.break_:
        parts.append(_("a break of {duration}").format(duration=wording.duration(reminder.break_)))
    if not reminder.enabled:
        parts.append(_("switched off"))
    return ", ".join(parts)
