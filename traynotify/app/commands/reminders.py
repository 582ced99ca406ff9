"""Users' own reminders, and the presets."""

from typing import Any, TypedDict

from traynotify.app.commands import FileChange, Query, Reply
from traynotify.app.service import Service
from traynotify.app.words import headlines, names
from traynotify.core import wording
from traynotify.core.errors import UserError
from traynotify.core.parsing import EVERY_DAY, quoted
from traynotify.core.settings.editing import effective, no_such_reminder
from traynotify.core.settings.reading import Path
from traynotify.core.settings.schema import PRESETS, WATER, ReminderSettings
from traynotify.core.text import matching_name
from traynotify.i18n import _


class ReminderData(TypedDict):
    """And each of its settings."""

    name: str
    enabled: bool
    title: str


class ListReminders(Query[list[ReminderData]], frozen=True, tag="reminder.list"):
    async def run(self, service: Service) -> Reply[list[ReminderData]]:
        settings, chosen = (
            service.settings,
            effective(service.settings_file.document, ("reminders",)),
        )
        width = max(map(len, settings.reminders))
        lines = [f"{name:{width}}  {_schedule(each)}" for name, each in settings.reminders.items()]
        if unused := [name for name in PRESETS if name not in settings.reminders]:
            lines.append(
                _("Presets, for `traynotify reminder add`: {names}").format(names=", ".join(unused))
            )
        data: list[Any] = [
            {
                "name": name,
                **values,
                "enabled": settings.reminders[name].enabled,
                "title": names.label(name, settings),
            }
            for name, values in chosen.items()
        ]
        return Reply("\n".join(lines), data, service.problems())


class AddReminder(FileChange[None], frozen=True, tag="reminder.add"):
    name: str
    values: dict[str, Any]

    async def run(self, service: Service) -> Reply[None]:
        name = _as_stored(service, self.name)
        name = name if name.casefold() == self.name.casefold() else self.name  # a_b beside a-b
        if name in service.settings.reminders:
            message = _(
                "{name} exists already. Change it with `traynotify config set reminders.{key}.KEY VALUE`."
            )
            raise UserError(message.format(name=quoted(name), key=name))
        if "every" in self.values and "at" in self.values:
            raise UserError(_("Give either --every or --at, not both."))
        if not self.values.keys() & {"every", "at"} and name not in PRESETS:
            message = _("Say when, with --every 30m or --at 09:30, or name a preset: {names}.")
            raise UserError(message.format(names=", ".join(list(PRESETS)[1:])))
        timing = {} if "at" in self.values else {"every": PRESETS.get(name)}
        return _change(
            service,
            name,
            {("reminders", name, key): value for key, value in (timing | self.values).items()},
        )


class RemoveReminder(FileChange[None], frozen=True, tag="reminder.remove"):
    name: str

    async def run(self, service: Service) -> Reply[None]:
        name = _as_stored(service, self.name)
        if name == WATER:
            raise UserError(
                _("Water is built in. Switch it off with `traynotify reminder disable water`.")
            )
        if name not in service.settings.reminders:
            raise UserError(no_such_reminder(name))
        service.change_settings({("reminders", name): None})
        return Reply(
            _("Removed {name}. `traynotify config undo` brings it back.").format(name=name)
        )


class SwitchReminder(FileChange[None], frozen=True, tag="reminder.switch"):
    name: str
    on: bool

    async def run(self, service: Service) -> Reply[None]:
        name = _as_stored(service, self.name)
        if name in service.settings.reminders:
            return _change(service, name, {("reminders", name, "enabled"): self.on})
        if name in PRESETS and self.on:
            return await AddReminder(name, {}).run(service)
        raise UserError(no_such_reminder(name))


def _as_stored(service: Service, name: str) -> str:
    """The menu shows `pills` as Pills, so that is what people type."""
    return matching_name(name, [*service.settings.reminders, *PRESETS]) or name


def _change(service: Service, name: str, changes: dict[Path, Any]) -> Reply[None]:
    service.change_settings(changes)
    outlook, settings = service.outlook(), service.settings
    lines = [f"{name}: {_schedule(settings.reminders[name])}"]
    if service.app:
        lines += (
            headlines.coming_line(each, outlook, settings)
            for each in outlook.reminders
            if each.name == name
        )
    return Reply("\n".join(lines), warnings=list(service.settings_file.warnings))


def _schedule(reminder: ReminderSettings) -> str:
    parts = []
    if reminder.every:
        parts.append(_("every {duration}").format(duration=wording.duration(reminder.every)))
    if reminder.at:
        parts.append(_("at {time}").format(time=wording.times(reminder.at)))
    if reminder.at or reminder.days != EVERY_DAY:
        parts.append(wording.days(reminder.days))
    if reminder.every and reminder.hours:
        parts.append(_("in its own hours"))
    if not reminder.enabled:
        parts.append(_("switched off"))
    return ", ".join(parts)
