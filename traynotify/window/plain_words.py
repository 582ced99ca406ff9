"""Rewords what was written for the command line, for someone who has only the window."""

import re

from traynotify.app.words import names
from traynotify.core.settings.reading import doubts
from traynotify.core.settings.schema import Settings
from traynotify.i18n import _
from traynotify.window.labels import LABELS


def plainly(text: str, settings: Settings) -> str:
    """A fault in a file that the user edits by hand keeps its keys."""
    if text in doubts(settings):
        text = without_keys(text, settings)
    elif not re.search(r"\.(?:json|yaml)\b", text):
        text = _with_labels(text, {key: f"“{label}”" for key, label in _dotted_labels().items()})
    return without_terminal(text)


def without_terminal(text: str) -> str:
    """Leave out the sentences that advise a command or a flag, if any other remains."""
    first, *rest = re.split(r"(?<=[.!?]\s)|(?<=。)", text)
    sentences = [first, *(each for each in rest if not re.search(r"(?<![a-z-])--[a-z]", each))]
    return "".join(each for each in sentences if "`traynotify" not in each).strip() or text


def label_of(key: str, settings: Settings) -> str:
    return (
        _(LABELS[key][0])
        if key in LABELS and "reminders" not in key
        else without_keys(key, settings)
    )


def without_keys(text: str, settings: Settings) -> str:
    """Call each setting what the Settings page calls it."""
    labels = {key: _(words[0]) for key, words in LABELS.items()}
    own = {f"reminders.{name}": names.label(name, settings) for name in settings.reminders}
    text = _with_labels(text, _dotted_labels() | own)
    text = re.sub("^hours(?=:)", labels["hours"], text)
    quoted = r'(?:(?<=["„“«「])|(?<=«\s))([a-z]+)(?=\s?["“”»」])'
    return re.sub(quoted, lambda key: labels.get(f"reminders.{key[1]}", key[1]), text)


def _dotted_labels() -> dict[str, str]:
    return {key: _(words[0]) for key, words in LABELS.items() if "." in key}


def _with_labels(text: str, labels: dict[str, str]) -> str:
    keys = "|".join(map(re.escape, sorted(labels, key=len, reverse=True)))
    return re.sub(rf"(?<![\w./])({keys})(?![a-z_])", lambda key: labels[key[1]], text, flags=re.A)
