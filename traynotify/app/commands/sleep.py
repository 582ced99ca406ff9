"""The sleep reminders: their times, and asking for fewer of them."""

from datetime import date, time
from typing import Any

from traynotify.app.commands import Reply
from traynotify.app.service import Service
from traynotify.app.words import names
from traynotify.app.words.headlines import rate_line
from traynotify.core import events, wording
from traynotify.core.localtime import since_midnight, time_at
from traynotify.core.parsing import DAY_NAMES, EVERY_DAY, write_time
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
    "last_glass",
    "wake_time",
    "weekend_wake_time",
    "check_in",
    "weekly_summary",
)

Entry = tuple[str, time | None, frozenset[int]]


def schedule(service: Service, changes: dict[str, Any] | None = None) -> Reply:
    """The exact times, days and zone: as they are, or as they would be after `changes`."""
    paths = {split_key(key): value for key, value in (changes or {}).items()}
    settings, warnings = read_settings(edited(service.settings_file.document, paths))
    plan = service.state.shift
    entries = _entries(settings.sleep, plan.bedtime if plan else None)
    zone = str(settings.zone or service.zone)
    lines = [_line(entry, settings) for entry in entries]
    lines.append(
        _("Times are in {zone}.").format(zone=zone)
        if entries
        else _("No sleep reminder is on. Start with `traynotify sleep setup`.")
    )
    if not changes:
        lines += filter(None, [rate_line(service.engine.coach.rate)])
        lines += map(_skipped_line, service.state.coaching.skipped)
        lines.append(_("The diary is on.") if settings.sleep.diary else _("The diary is off."))
    data = {
        "reminders": [
            {
                "name": name,
                "at": at and write_time(at),
                "days": [DAY_NAMES[day][:3] for day in sorted(days)],
            }
            for name, at, days in entries
        ],
        "zone": zone,
        "rate": service.engine.coach.rate,
        "diary": settings.sleep.diary,
    }
    return Reply("\n".join(lines), data, warnings)


def _entries(sleep: SleepSettings, stage: time | None) -> list[Entry]:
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


def skip(service: Service, words: list[str] | None = None) -> Reply:
    event = event_for("skip", words or (), service.context)
    assert isinstance(event, events.Skip)
    night = event.night or coming_night(service.context)
    service.send(events.Skip(night))
    return Reply(_skipped_line(night))


def _skipped_line(night: date) -> str:
    return _("No sleep reminders on the night of {night}.").format(
        night=wording.calendar_day(night)
    )


def keep(service: Service) -> Reply:
    service.send(events.KeepBedtime())
    return Reply(_("Sleep reminders come every night."))


def fewer(service: Service) -> Reply:
    """One reminder a night: wind-down, which is the one that helps most."""
    keys = (
        ("bedtime_reminder", "last_glass") if service.settings.sleep.wind_down else ("last_glass",)
    )
    service.change_settings({("sleep", key): False for key in keys})
    hint = _("For fewer nights: traynotify config set sleep.nights sun-thu")
    return Reply(f"{schedule(service).text}\n{hint}")


def switch_off(service: Service) -> Reply:
    service.change_settings({("sleep", key): None for key in _SWITCHED_OFF})
    if service.state.shift:
        service.send(events.MoveShift("cancel"))
    return Reply(_("Sleep reminders are off. `traynotify config undo` brings their times back."))


def switch_diary(service: Service, on: bool) -> Reply:
    service.change_settings({("sleep", "diary"): on})
    if on:
        return Reply(
            _("The diary is on. It keeps your goodnights and mornings, on this computer only.")
        )
    return Reply(
        _(
            "The diary is off. What it holds stays until you use "
            " `traynotify sleep delete` or `traynotify erase`."
        )
    )
