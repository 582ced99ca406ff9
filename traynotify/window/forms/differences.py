"""Says how the settings have changed, so that a reply claims no more than happened."""

from collections.abc import Iterator

from msgspec.structs import replace

from traynotify.app.client import open_files
from traynotify.app.words import names
from traynotify.core.settings.schema import Settings
from traynotify.i18n import _, ngettext
from traynotify.window.forms.fields import fields_of
from traynotify.window.labels import label_of
from traynotify.window.pages.common import files, line, tell

MAX_LINES = 6


def tell_saved(lines: list[str], *, or_else: str = "") -> None:
    tell("\n".join([_("Saved."), *lines]) if lines else or_else)


def differences(rename: tuple[str, str] | None = None) -> list[str]:
    """Since this request first looked at the files. The language may be a new one after this."""
    lines = list(_lines(files().settings, open_files().settings, rename))
    if (rest := len(lines) - MAX_LINES) > 1:
        lines[MAX_LINES:] = [ngettext("and {n} more", "and {n} more", rest).format(n=rest)]
    return lines


def _lines(old: Settings, new: Settings, rename: tuple[str, str] | None) -> Iterator[str]:
    if rename:
        yield _("Renamed {old} to {new}.").format(old=rename[0], new=rename[1])
        named = {rename[1] if name == rename[0] else name: e for name, e in old.reminders.items()}
        old = replace(old, reminders=named)
    for name in sorted(old.reminders.keys() - new.reminders.keys()):
        yield _("{name} is deleted.").format(name=names.label(name, old))
    for name in sorted(new.reminders.keys() - old.reminders.keys()):
        yield line(names.label(name, new), names.timing(new.reminders[name]))
    were = {field.path: field.value for field in fields_of(old)}
    for field in fields_of(new):
        if were.get(field.path, field.value) != field.value:
            yield line(label_of(field.name, old), field.words or field.placeholder or "–")
