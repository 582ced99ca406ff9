"""Says how the settings have changed, so that a reply claims no more than happened."""

from collections.abc import Iterator

from traynotify.app.client import open_files
from traynotify.app.words import names
from traynotify.core.settings.reading import Document, read_settings
from traynotify.i18n import _, ngettext
from traynotify.window.fields import fields_of
from traynotify.window.pages import files

MAX_LINES = 6


def differences() -> list[str]:
    """Since this request first looked at the files. The language may be a new one after this."""
    before = files().settings_file.document
    lines = list(_lines(before, open_files().settings_file.document))
    if (rest := len(lines) - MAX_LINES) > 1:
        lines[MAX_LINES:] = [ngettext("and {n} more", "and {n} more", rest).format(n=rest)]
    return lines


def line(label: str, value: str) -> str:
    return _("{label}: {value}").format(label=label, value=value)


def _lines(before: Document, after: Document) -> Iterator[str]:
    old, new = read_settings(before)[0], read_settings(after)[0]
    for name in sorted(old.reminders.keys() - new.reminders.keys()):
        yield _("{name} is deleted.").format(name=names.label(name, old))
    for name in sorted(new.reminders.keys() - old.reminders.keys()):
        yield line(names.label(name, new), names.timing(new.reminders[name]))
    were = {field.path: field.value for field in fields_of(before)}
    for field in fields_of(after):
        if were.get(field.path, field.value) != field.value:
            owner = [names.label(field.path[1], old)] if field.section == "reminders" else []
            unset = field.placeholder if field.value is None else ""
            value = field.in_words(field.text) or unset or "–"
            yield line(" · ".join([*owner, field.label]), value)
