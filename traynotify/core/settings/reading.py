"""Checks a settings document, and turns it into what the rules use."""

from collections.abc import Mapping
from typing import Any, TypeVar

from msgspec import Struct

from traynotify.core.errors import Problem, UserError
from traynotify.core.language.text import nearest, plain
from traynotify.core.reminders.schedule import DAILY, Period
from traynotify.core.settings import kinds
from traynotify.core.settings.schema import (
    APP_REMINDERS,
    NOTICE_PREFIXES,
    PRESETS,
    WATER,
    ReminderSettings,
    Setting,
    Settings,
    dotted_keys,
    members,
)
from traynotify.core.settings.warnings import warnings_about
from traynotify.i18n import _

MAX_REMINDERS = 200
MAX_WARNINGS = 20
LONGEST_NAME = 60
_NOT_SETTINGS = ("version", "$schema")
IN_QUESTION = "days_in_question"
"""A reminder's key that only the upgrade from format 1 writes."""

Document = dict[str, Any]
Path = tuple[str, ...]
Section = TypeVar("Section", bound=Struct)


class SettingError(UserError):
    """A bad value, with the key that it stands under."""

    def __init__(self, path: Path, reason: str) -> None:
        self.key = plain(".".join(path), 100)
        self.path, self.reason = path, reason
        super().__init__(reason, field=self.key)

    def __str__(self) -> str:
        """As a fault in a file is told."""
        return self.problem.located


def read_settings(document: Mapping[str, Any]) -> tuple[Settings, list[Problem]]:
    """Return the settings and the warnings about them, or raise SettingError."""
    unknown: list[Path] = []
    chosen = {key: value for key, value in document.items() if key not in _NOT_SETTINGS}
    settings = _read_section(Settings, chosen, (), unknown)
    warnings = [Problem(unknown_key(path)) for path in unknown[:MAX_WARNINGS]]
    return settings, [*warnings, *warnings_about(settings)][:MAX_WARNINGS]


def unknown_key(path: Path) -> str:
    key = plain(".".join(path), 100)
    if near := _nearest_key(path):
        if near == key:
            return _(
                '{key} has no effect as one key. Nest it, as in "sleep": {{"bedtime": ...}}.'
            ).format(key=key)
        return _("{key} is not a setting. Did you mean {near}?").format(key=key, near=near)
    return _("{key} is not a setting.").format(key=key)


def _nearest_key(path: Path) -> str | None:
    """Prefer a key of that very name elsewhere, then a neighbour in the same section."""
    keys = dotted_keys(path[1] if path[0] == "reminders" and len(path) > 2 else WATER)
    prefix = "".join(f"{part}." for part in path[:-1])
    neighbours = {key.removeprefix(prefix).split(".")[0] for key in keys if key.startswith(prefix)}
    if ".".join(path) in keys:
        return ".".join(path)
    endings = {key.rpartition(".")[2]: key for key in reversed(keys)}
    if path[-1] not in endings and (near := nearest(path[-1], neighbours)):
        return prefix + near
    near = nearest(path[-1], endings)
    if near or "." not in path[-1]:
        return endings.get(near or "")
    return nearest(".".join(path), keys)


def _entries(value: object, path: Path) -> Mapping[str, Any]:
    if value is None:
        return {}
    if not isinstance(value, Mapping):
        raise SettingError(path, _('This is a group of settings. Write it like {"key": "value"}.'))
    return value


def _read_section(
    section: type[Section], value: object, path: Path, unknown: list[Path]
) -> Section:
    entries = _entries(value, path)
    unknown += [(*path, key) for key in entries if key not in members(section)]
    values: dict[str, object] = {}
    for key, member in members(section).items():
        if isinstance(member, Setting):
            values[key] = read_value(member, entries.get(key), (*path, key))
        elif member is ReminderSettings:
            values[key] = _read_reminders(entries.get(key), unknown)
        else:
            values[key] = _read_section(member, entries.get(key), (*path, key), unknown)
    return section(*values.values())


def read_value(setting: Setting, value: object, path: Path) -> Any:
    is_off = value is False or (isinstance(value, str) and value.strip().lower() in ("", "off"))
    if setting.kind is kinds.OWN_SOUND:
        is_off = isinstance(value, str) and value.strip().lower() in ("", "auto", "default")
    if value in (None, ()) or (is_off and setting.default is None and setting.kind.name != "text"):
        value = setting.default
        if value is None or value == ():
            return value
    try:
        return setting.kind.read(value)
    except UserError as error:
        raise SettingError(path, str(error)) from None


def with_preset(name: str, entries: Mapping[str, Any]) -> Mapping[str, Any]:
    has_time = entries.get("every") is not None or entries.get("at") is not None
    return entries if has_time or name not in PRESETS else {**entries, "every": PRESETS[name]}


def _read_reminders(value: object, unknown: list[Path]) -> dict[str, ReminderSettings]:
    named = {WATER: {}, **_entries(value, ("reminders",))}
    if len(named) > MAX_REMINDERS:
        reason = _("There are more than {limit}. Remove some.").format(limit=MAX_REMINDERS)
        raise SettingError(("reminders",), reason)
    return {name: _read_reminder(name, entries, unknown) for name, entries in named.items()}


def _read_reminder(name: str, value: object, unknown: list[Path]) -> ReminderSettings:
    path = ("reminders", name)
    if name in APP_REMINDERS or name.startswith(NOTICE_PREFIXES):
        raise SettingError(path, _("This name is built in. Choose another."))
    if not name or name != plain(name, LONGEST_NAME):
        reason = _("Give it a name of 1 to {limit} printable characters.")
        raise SettingError(path, reason.format(limit=LONGEST_NAME))
    known_before = len(unknown)
    entries = dict(with_preset(name, _entries(value, path)))
    entries.pop(IN_QUESTION, None)
    reminder = _read_section(ReminderSettings, entries, path, unknown)
    if reminder.every and reminder.at:
        raise SettingError(path, _('It has both "every" and "at". Remove one.'))
    if not reminder.every and not reminder.at:
        hints = [_('It needs "every", such as "30m", or "at", such as "09:30".')]
        hints += map(unknown_key, unknown[known_before:][:1])
        if near := nearest(name, PRESETS):
            hints.append(_("Did you mean {near}?").format(near=f"reminders.{near}"))
        raise SettingError(path, " ".join(hints))
    if reminder.at:
        _check_dates(reminder, path)
    return reminder


def _check_dates(reminder: ReminderSettings, path: Path) -> None:
    is_counted = isinstance(reminder.repeat, Period) and reminder.repeat != DAILY
    if is_counted and not (reminder.date or reminder.schedule.picks_days_in_weeks):
        reason = _('It needs a first day to count from. Set "date" too, such as 2026-03-02.')
        raise SettingError((*path, "repeat"), reason)
    if reminder.date and reminder.until and reminder.until < reminder.date:
        reason = _('{until} is before its "date", {date}. Choose a later day, or unset it.')
        raise SettingError(
            (*path, "until"), reason.format(until=reminder.until, date=reminder.date)
        )
