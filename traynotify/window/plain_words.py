"""Rewords what was written for the command line, for someone who has only the window."""

import re

from traynotify.app.words import names
from traynotify.core.settings.reading import doubts
from traynotify.core.settings.schema import Settings
from traynotify.i18n import _
from traynotify.window.labels import LABELS


def plainly(text: str, settings: Settings) -> str:
    """A fault in a file that the user edits by hand keeps its keys."""
    return without_terminal(without_keys(text, settings) if text in doubts(settings) else text)


def without_terminal(text: str) -> str:
    """Leave out the sentences that advise a command, if any other remains."""
    sentences = re.split(r"(?<=[.!?]\s)|(?<=。)", text)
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
    known = {key: label for key, label in labels.items() if "." in key} | own
    dotted = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
    text = re.sub(rf"(?<![\w./])({dotted})(?![a-z_])", lambda key: known[key[1]], text, flags=re.A)
    text = re.sub("^hours(?=:)", labels["hours"], text)
    quoted = r'(?:(?<=["„“«「])|(?<=«\s))([a-z]+)(?=\s?["“”»」])'
    return re.sub(quoted, lambda key: labels.get(f"reminders.{key[1]}", key[1]), text)
