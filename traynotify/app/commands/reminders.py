"""Users' own reminders, and the presets."""

import shlex
from typing import Any, TypedDict

from traynotify.app.commands import FileChange, Query, Reply, StateChange
from traynotify.app.service import Service
from traynotify.app.words import headlines, names
from traynotify.core.clock.localtime import DAY, day_of
from traynotify.core.errors import UserError
from traynotify.core.language.parsing import EVERY_DAY, named_day, quoted
from traynotify.core.language.text import matching_name
from traynotify.core.reminders.schedule import DAILY, Period, Schedule, parse_repeat, parse_times
from traynotify.core.settings import kinds, upgrading
from traynotify.core.settings.editing import edited, effective, no_such_reminder
from traynotify.core.settings.reading import Document, Path, read_settings, with_preset
from traynotify.core.settings.schema import PRESET_BREAKS, PRESETS, WATER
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
        lines = [
            f"{name:{width}}  {names.timing(each)}" for name, each in settings.reminders.items()
        ]
        if unused := [name for name in PRESETS if name not in settings.reminders]:
            lines.append(_("Presets that you can add: {names}").format(names=", ".join(unused)))
        data: list[Any] = [
            {
                "name": name,
                **values,
                "at": _as_text(values["at"]),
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
            message = _("{name} exists already.").format(name=quoted(name))
            raise UserError(message, shlex.join(["reminder", "edit", name]))
        if not self.values.keys() & {"every", "at"} and name not in PRESETS:
            message = _("Say when, with --every 30m or --at 09:30, or name a preset: {names}.")
            raise UserError(message.format(names=", ".join(list(PRESETS)[1:])))
        timing = {} if "at" in self.values else {"every": PRESETS.get(name)}
        reply = _set(service, name, timing | self.values)
        if name in PRESET_BREAKS and "break" not in self.values:
            reply.text += "\n" + _("It can come with a guided break.")
            reply.remedy = f"reminder edit {name} --break {PRESET_BREAKS[name]}"
        return reply


class EditReminder(FileChange[None], frozen=True, tag="reminder.edit"):
    name: str
    values: dict[str, Any]

    async def run(self, service: Service) -> Reply[None]:
        return _set(service, _existing(service, self.name), self.values)


class RenameReminder(StateChange[None], frozen=True, tag="reminder.rename"):
    name: str
    new_name: str

    async def run(self, service: Service) -> Reply[None]:
        old, new = _existing(service, self.name), self.new_name.strip()
        service.settings_file.replace(with_new_name(service.settings_file.document, old, new))
        service.follow_rename(old, new)
        return Reply(_("Renamed {old} to {new}.").format(old=old, new=new))


class RemoveReminder(FileChange[None], frozen=True, tag="reminder.remove"):
    name: str

    async def run(self, service: Service) -> Reply[None]:
        name = _existing(service, self.name)
        if name == WATER:
            message = _("Water is built in, but it can be switched off.")
            raise UserError(message, "reminder disable water")
        service.change_settings({("reminders", name): None})
        return Reply(_("Removed {name}.").format(name=name), remedy="config undo")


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


class ChooseDays(FileChange[None], frozen=True, tag="reminder.choose_days"):
    """The answer to the question that an upgrade left. With no name, it is for all that have one."""

    each_day: bool
    name: str = ""

    async def run(self, service: Service) -> Reply[None]:
        file = service.settings_file
        meant = [each for each in upgrading.in_question(file.document) if self.name in ("", each)]
        for name in meant:
            file.change(upgrading.answer(file.document, name, each_day=self.each_day))
        service.follow_settings()
        lines = [f"{name}: {names.timing(service.settings.reminders[name])}" for name in meant]
        return Reply("\n".join(lines), confirmation=lines)


def with_new_name(document: Document, old: str, new: str) -> Document:
    """Raises UserError if the result would not do."""
    own = document.get("reminders") or {}
    if old == WATER:
        raise UserError(_("Water is built in and keeps its name. Give it a title instead."))
    if new.casefold() in {each.casefold() for each in (WATER, *own) if each != old}:
        raise UserError(_("{name} exists already. Choose another name.").format(name=quoted(new)))
    renamed = {
        (new if name == old else name): with_preset(old, values or {}) if name == old else values
        for name, values in own.items()
    }
    read_settings(document := {**document, "reminders": renamed})
    return document


def _as_stored(service: Service, name: str) -> str:
    """The menu shows `pills` as Pills, so that is what people type."""
    return matching_name(name, [*service.settings.reminders, *PRESETS]) or name


def _existing(service: Service, name: str) -> str:
    if (name := _as_stored(service, name)) not in service.settings.reminders:
        raise UserError(no_such_reminder(name))
    return name


def _set(service: Service, name: str, values: dict[str, Any]) -> Reply[None]:
    """A file may hold dates that have no effect. As a command, they are a slip."""
    today = day_of(service.now, service.zone)
    values = values | {
        key: named.isoformat()
        for key in ("date", "until")
        if key in values and (named := named_day(str(values[key]), today, service.today + DAY))
    }
    changes: dict[Path, Any] = {("reminders", name, key): value for key, value in values.items()}
    chosen = edited(service.settings_file.document, changes).get("reminders", {}).get(name, {})
    if all(key in values and str(values[key]).lower() != "none" for key in ("every", "at")):
        raise UserError(_("Give either --every or --at, not both."))
    dates = {key: chosen[key] for key in ("date", "repeat", "until") if chosen.get(key)}
    if not chosen.get("at") and dates.keys() & values.keys():
        raise UserError(_("A date or a repeat needs a time of day. Give --at, such as --at 09:30."))
    if "repeat" in dates and "date" not in dates and "repeat" in values:
        rule = parse_repeat(dates["repeat"])
        if isinstance(rule, Period) and rule != DAILY:
            days = kinds.DAYS.read(chosen["days"]) if chosen.get("days") else EVERY_DAY
            first = Schedule(days, None, rule, None).first_if_unsaid(
                parse_times(_as_text(chosen["at"])), service.now, service.zone
            )
            changes["reminders", name, "date"] = first.isoformat()
    return _change(service, name, changes)


def _as_text(at: Any) -> Any:
    return ", ".join(at) if isinstance(at, list) else at


def _change(service: Service, name: str, changes: dict[Path, Any]) -> Reply[None]:
    service.change_settings(changes)
    outlook, settings = service.outlook(), service.settings
    lines = [f"{name}: {names.timing(settings.reminders[name])}"]
    if service.app:
        lines += (
            headlines.coming_line(each, outlook, settings)
            for each in outlook.reminders
            if each.name == name
        )
    return Reply("\n".join(lines), warnings=list(service.settings_file.warnings))
