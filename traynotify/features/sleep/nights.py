"""Nights and weeks of the diary, in words and as JSON. They describe, and never grade."""

from datetime import date, time
from typing import Any, NotRequired, TypedDict

import msgspec

from traynotify.app.feature import Host, Section
from traynotify.core.clock.localtime import DAY, MINUTE, day_of
from traynotify.core.language import wording
from traynotify.core.language.parsing import write_time
from traynotify.core.sleep import diary
from traynotify.core.sleep.diary import Night, Sleep, Week
from traynotify.i18n import N_, _, ngettext

_LABELS = {
    "goodnight": N_("Goodnight"),
    "morning": N_("Morning"),
    "window_minutes": N_("Goodnight to morning"),
    "latency_minutes": N_("Falling asleep"),
    "awake_minutes": N_("Awake in the night"),
    "estimated_sleep_minutes": N_("Estimated sleep"),
    "rested": N_("Rested"),
}


class NightData(TypedDict):
    night: str
    goodnight: str | None
    morning: str | None
    window_minutes: int | None
    latency_minutes: int | None
    awake_minutes: int | None
    estimated_sleep_minutes: int | None
    rested: int | None
    other_sleeps: NotRequired[list[dict[str, Any]]]


def last_week(host: Host) -> tuple[list[date], dict[date, Night]]:
    today = day_of(host.now, host.zone)
    recent = host.history.nights(today - 7 * DAY, today)
    days = diary.last_seven(host.now, recent, host.zone)
    return days, {day: recent[day] for day in days if day in recent}


def as_json(day: date, night: Night) -> NightData:
    values = {key: getattr(night, key) for key in _LABELS}
    times = {
        key: at and at.isoformat() for key, at in values.items() if key in ("goodnight", "morning")
    }
    others = {"other_sleeps": msgspec.to_builtins(night.others)} if night.others else {}
    return msgspec.convert({"night": day.isoformat(), **values, **times, **others}, NightData)


def others_line(night: Night) -> str:
    return _("Other sleeps: {times}").format(times=others_times(night))


def others_times(night: Night) -> str:
    return ", ".join(map(_span, night.others))


def _span(sleep: Sleep) -> str:
    return "–".join(wording.clock(at) if at else "…" for at in (sleep.goodnight, sleep.morning))


def night_text(day: date, night: Night) -> str:
    lines = [_("The night of {night}").format(night=wording.calendar_day(day))]
    lines += (
        f"  {_(label)}: {_figure(key, getattr(night, key))}" for key, label in _LABELS.items()
    )
    return "\n".join([*lines, f"  {others_line(night)}"] if night.others else lines)


def _figure(key: str, value: Any) -> str:
    if value is None:
        return _("not recorded")
    if key == "rested":
        return _("{number} of 5").format(number=wording.number(value))
    return (
        wording.duration(round(value) * MINUTE) if key.endswith("minutes") else wording.clock(value)
    )


def week_json(week: Week) -> dict[str, Any]:
    data: dict[str, Any] = msgspec.to_builtins(week, builtin_types=[time])
    for key in ("goodnight", "morning"):
        data[key] = {
            name: write_time(each) if isinstance(each, time) else each
            for name, each in data[key].items()
        }
    return data


def week_lines(week: Week) -> list[str]:
    count = week.nights_with_data
    lines = [
        ngettext(
            "{n} of the last 7 nights has data.", "{n} of the last 7 nights have data.", count
        ).format(n=count)
    ]
    for key, label in _LABELS.items():
        figure = getattr(week, key)
        if not figure.count:
            continue
        if isinstance(figure, diary.TypicalTime) and figure.count > 1:
            times = {
                name: _figure(key, getattr(figure, name))
                for name in ("typical", "earliest", "latest")
            }
            text = _("about {typical}, from {earliest} to {latest}").format_map(times)
        else:
            text = _figure(
                key, figure.typical if isinstance(figure, diary.TypicalTime) else figure.average
            )
        behind = ngettext("{n} night", "{n} nights", figure.count).format(n=figure.count)
        lines.append(f"{_(label)}: {text} ({behind})")
    return lines


def report(host: Host, first: date, last: date) -> Section:
    """A day's night is the one that led up to it."""
    if not host.settings.sleep.diary:
        return Section()
    entries = host.history.nights(first - DAY, last - DAY)
    summary = diary.describe(list(entries.values()))
    count = ngettext("Nights: {n} recorded", "Nights: {n} recorded", len(entries))
    figures = (f"  {line}" for line in week_lines(summary)[1:])
    return Section(week_json(summary), [count.format(n=len(entries)), *figures])
