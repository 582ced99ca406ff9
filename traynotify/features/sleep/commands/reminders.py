"""The sleep reminders: their times, and asking for fewer of them."""

from datetime import date, time
from typing import Any, TypedDict

from traynotify.app.commands import FileChange, Query, Reply, StateChange
from traynotify.app.service import Service
from traynotify.app.words import names
from traynotify.app.words.headlines import rate_line
from traynotify.core import events
from traynotify.core.clock.localtime import since_midnight, time_at
from traynotify.core.language import wording
from traynotify.core.language.parsing import DAY_NAMES, EVERY_DAY, write_time
from traynotify.core.requests import event_for
from traynotify.core.settings import schema
from traynotify.core.settings.editing import edited, split_key
from traynotify.core.settings.reading import read_settings
from traynotify.core.settings.schema import SleepSettings
from traynotify.core.sleep.coach import WEEKEND_NIGHTS, coming_night
from traynotify.core.sleep.reminders import CHECK_IN_AFTER_WAKING, SUMMARY_AT, SUNDAY, WEEKEND_DAYS
from traynotify.i18n import _

_SWITCHED_OFF = (
    "bedtime",
    "weekend_bedtime",
    "insist",
    "last_glass",
    "wake_time",
    "weekend_wake_time",
    "check_in",
    "weekly_summary",
)

Entry = tuple[str, time | None, frozenset[int]]


class EntryData(TypedDict):
    name: str
    at: str | None
    days: list[str]


class ScheduleData(TypedDict):
    reminders: list[EntryData]
    zone: str
    rate: str
    diary: bool


class SleepSchedule(Query[ScheduleData], frozen=True, tag="sleep.schedule"):
    """The exact times, days and zone: as they are, or as they would be after `changes`."""

    changes: dict[str, Any] | None = None

    async def run(self, service: Service) -> Reply[ScheduleData]:
        paths = {split_key(key): value for key, value in (self.changes or {}).items()}
        settings, warnings = read_settings(edited(service.settings_file.document, paths))
        entries, zone = _entries(settings.sleep, service), str(settings.zone or service.zone)
        lines = schedule_lines(service, settings if self.changes else None)
        remedy = "" if lines else "sleep setup"
        lines = lines or [
            _("No sleep reminder is on."),
            *([] if self.changes else _exceptions(service)),
        ]
        if not self.changes:
            lines.append(_("The diary is on.") if settings.sleep.diary else _("The diary is off."))
        data: ScheduleData = {
            "reminders": [
                {
                    "name": name,
                    "at": write_time(at) if at else None,
                    "days": [DAY_NAMES[day][:3] for day in sorted(days)],
                }
                for name, at, days in entries
            ],
            "zone": zone,
            "rate": service.engine.coach.rate,
            "diary": settings.sleep.diary,
        }
        return Reply("\n".join(lines), data, warnings, remedy=remedy)


def schedule_lines(service: Service, proposed: schema.Settings | None = None) -> list[str]:
    """Empty if no sleep reminder is on."""
    settings = proposed or service.settings
    lines = [_line(entry, settings) for entry in _entries(settings.sleep, service)]
    if settings.sleep.insists and (settings.sleep.bedtime or service.state.bedtime_plan):
        lines.append(_insisting_line())
    zone = _("Times are in {zone}.").format(zone=settings.zone or service.zone)
    return lines and [*lines, zone, *([] if proposed else _exceptions(service))]


def _exceptions(service: Service) -> list[str]:
    skips = map(_skipped_line, service.state.coaching.skipped)
    return [*filter(None, [rate_line(service.engine.coach.rate)]), *skips]


def _entries(sleep: SleepSettings, service: Service) -> list[Entry]:
    stage = service.state.bedtime_plan.bedtime if service.state.bedtime_plan else None
    entries: list[Entry] = []
    weekend = None if stage else sleep.weekend_bedtime
    for bedtime, nights in (
        _split(stage or sleep.bedtime, weekend, WEEKEND_NIGHTS) if stage or sleep.bedtime else []
    ):
        for name, offset in sleep.before_bedtime().items():
            entries.append((name, time_at(since_midnight(bedtime) - offset), nights & sleep.nights))
    wakings = _split(sleep.wake_time, sleep.weekend_wake_time, WEEKEND_DAYS)
    entries += ((schema.WAKE, at, days) for at, days in wakings)
    if sleep.check_in:
        entries += (
            (schema.CHECK_IN, time_at(since_midnight(at) + CHECK_IN_AFTER_WAKING), days)
            for at, days in wakings
        )
        entries.append(
            (schema.CHECK_IN, None, EVERY_DAY.difference(*(days for _at, days in wakings)))
        )
    if sleep.weekly_summary:
        entries.append((schema.WEEKLY_SUMMARY, SUMMARY_AT, frozenset({SUNDAY})))
    return [entry for entry in entries if entry[2]]


def _split(
    usual: time | None, at_weekends: time | None, weekend: tuple[int, ...]
) -> list[tuple[time, frozenset[int]]]:
    others = frozenset(weekend if at_weekends else ())
    pairs = ((usual, EVERY_DAY - others), (at_weekends, others))
    return [(at, days) for at, days in pairs if at]


def _line(entry: Entry, settings: schema.Settings) -> str:
    name, at, days = entry
    if at is None:
        text = _("{name} half an hour into your hours, {days}")
    elif name in schema.EVENING_REMINDERS and days != EVERY_DAY:
        text = _("{name} at {time}, on the nights of {days}")
    else:
        text = _("{name} at {time}, {days}")
    return text.format(
        name=names.label(name, settings), time=at and wording.clock(at), days=wording.days(days)
    )


class SkipNight(StateChange[None], frozen=True, tag="sleep.skip"):
    words: tuple[str, ...] = ()

    async def run(self, service: Service) -> Reply[None]:
        event = event_for("skip", self.words, service.context)
        assert isinstance(event, events.Skip)
        night = event.night or coming_night(service.context)
        service.send(events.Skip(night))
        return Reply(_skipped_line(night))


def _skipped_line(night: date) -> str:
    return _("No sleep reminders on the night of {night}.").format(
        night=wording.calendar_day(night)
    )


class KeepBedtime(StateChange[None], frozen=True, tag="sleep.keep"):
    async def run(self, service: Service) -> Reply[None]:
        service.send(events.KeepBedtime())
        return Reply(_("Sleep reminders come every night."))


INSISTING = {"sleep.insist": True, "sleep.bedtime_reminder": True}


class Insist(FileChange[None], frozen=True, tag="sleep.insist"):
    async def run(self, service: Service) -> Reply[None]:
        service.change_settings({split_key(key): value for key, value in INSISTING.items()})
        return Reply(_insisting_line(), confirmation=[_("Bedtime"), _insisting_line()])


def _insisting_line() -> str:
    return _(
        "While you are at the computer, bedtime comes again every 15 minutes. "
        "From the third time, the screen dims."
    )


class RemindLess(FileChange[None], frozen=True, tag="sleep.fewer"):
    """One reminder a night: wind-down, which is the one that helps most."""

    async def run(self, service: Service) -> Reply[None]:
        sleep, keys = service.settings.sleep, ["last_glass"]
        keys += ["bedtime_reminder"] * bool(sleep.wind_down) + ["insist"] * sleep.insist
        service.change_settings({("sleep", key): False for key in keys})
        lines = (await SleepSchedule().run(service)).text, _("They can come on fewer nights, too.")
        return Reply("\n".join(lines), remedy="config set sleep.nights sun-thu")


class SleepOff(StateChange[None], frozen=True, tag="sleep.off"):
    async def run(self, service: Service) -> Reply[None]:
        service.change_settings({("sleep", key): None for key in _SWITCHED_OFF})
        if service.state.bedtime_plan:
            service.send(events.MovePlan("cancel"))
        return Reply(_("Sleep reminders are off."), remedy="config undo")


class SwitchDiary(FileChange[None], frozen=True, tag="sleep.diary"):
    on: bool

    async def run(self, service: Service) -> Reply[None]:
        service.change_settings({("sleep", "diary"): self.on})
        if self.on:
            return Reply(
                _("The diary is on. It keeps your goodnights and mornings, on this computer only.")
            )
        return Reply(
            _("The diary is off. What it holds stays until you delete it."), remedy="sleep delete"
        )
