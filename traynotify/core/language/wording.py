"""Times, dates and durations as users read them."""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta, tzinfo
from functools import reduce

from traynotify.core.clock.localtime import day_of
from traynotify.core.language.parsing import EVERY_DAY
from traynotify.core.reminders.schedule import DAILY, LAST, Period, Repeat, Schedule
from traynotify.i18n import N_, _, conventions, ngettext

_WEEKDAYS = (N_("Mon"), N_("Tue"), N_("Wed"), N_("Thu"), N_("Fri"), N_("Sat"), N_("Sun"))
_OF_EACH_MONTH = {
    1: N_("the first {day} of each month"),
    2: N_("the second {day} of each month"),
    3: N_("the third {day} of each month"),
    4: N_("the fourth {day} of each month"),
    5: N_("the fifth {day} of each month"),
    LAST: N_("the last {day} of each month"),
}


def clock(at: time | datetime) -> str:
    if not conventions().twelve_hours:
        return f"{at:%H:%M}"
    pattern = _("{time} AM") if at.hour < 12 else _("{time} PM")
    return pattern.format(time=f"{at.hour % 12 or 12}:{at.minute:02}")


def times(each: Iterable[time]) -> str:
    return ", ".join(map(clock, each))


def span(start: datetime, end: datetime, zone: tzinfo) -> str:
    return f"{clock(start.astimezone(zone))}–{clock(end.astimezone(zone))}"


def weekday(number: int) -> str:
    return _(_WEEKDAYS[number])


def calendar_day(day: date) -> str:
    return f"{weekday(day.weekday())} {day.isoformat()}"


def moment(at: datetime, now: datetime, zone: tzinfo) -> str:
    """`14:45`, `08:45 tomorrow` or `08:45 on Mon`, to follow "at" or "until"."""
    local = at.astimezone(zone)
    days_ahead = (local.date() - day_of(now, zone)).days
    if days_ahead == 0:
        return clock(local)
    if days_ahead == 1:
        return _("{time} tomorrow").format(time=clock(local))
    day = weekday(local.weekday()) if 0 < days_ahead < 7 else calendar_day(local.date())
    # Translators: follows "at" or "until". The day is a weekday, perhaps with a date.
    return _("{time} on {day}").format(time=clock(local), day=day)


def dated(at: datetime, now: datetime, zone: tzinfo) -> str:
    """As `moment`, but any other day is given by its date."""
    local = at.astimezone(zone)
    if local.date() == day_of(now, zone):
        return clock(local)
    return _("{time} on {day}").format(time=clock(local), day=calendar_day(local.date()))


def sentence(line: str) -> str:
    """A line of the menu, with the full stop of the user's language."""
    # Translators: only the full stop of your language.
    return _("{sentence}.").format(sentence=line)


def number(value: float) -> str:
    return f"{value:g}".replace(".", conventions().decimal_mark)


def duration(length: timedelta) -> str:
    """`45 minutes` or `1 hour 30 minutes`."""
    minutes, seconds = divmod(round(length.total_seconds()), 60)
    hours, minutes = divmod(minutes, 60)
    parts = []
    if hours >= 48:
        # Translators: durations also follow "every", "for", "in" and "after".
        whole_days, hours = divmod(hours, 24)
        parts.append(ngettext("{n} day", "{n} days", whole_days).format(n=whole_days))
    if hours:
        parts.append(ngettext("{n} hour", "{n} hours", hours).format(n=hours))
    if minutes or not (parts or seconds):
        parts.append(ngettext("{n} minute", "{n} minutes", minutes).format(n=minutes))
    if seconds:
        parts.append(ngettext("{n} second", "{n} seconds", seconds).format(n=seconds))
    # Translators: joins the parts of a duration, such as 1 hour and 30 minutes.
    both = _("{longer} {shorter}")
    return reduce(lambda longer, shorter: both.format(longer=longer, shorter=shorter), parts)


def days(numbers: frozenset[int]) -> str:
    """`every day`, a range of days, or `Sat, Sun`."""
    ordered = sorted(numbers)
    if len(ordered) == 7:
        return _("every day")
    starts = [day for day in ordered if (day - 1) % 7 not in numbers]
    if len(starts) == 1 and len(ordered) > 2:
        return f"{weekday(starts[0])}–{weekday((starts[0] + len(ordered) - 1) % 7)}"
    return ", ".join(map(weekday, ordered))


def repeat(rule: Repeat) -> str:
    """`every 2 weeks` or `the last Fri of each month`."""
    if not isinstance(rule, Period):
        return _(_OF_EACH_MONTH[rule.nth]).format(day=weekday(rule.weekday))
    n = rule.count
    if n == 1:
        once = {"day": _("every day"), "week": _("every week"), "month": _("every month")}
        return once.get(rule.unit) or _("every year")
    several = {
        "day": ngettext("every {n} day", "every {n} days", n),
        "week": ngettext("every {n} week", "every {n} weeks", n),
        "month": ngettext("every {n} month", "every {n} months", n),
        "year": ngettext("every {n} year", "every {n} years", n),
    }
    return several[rule.unit].format(n=n)


def schedule(dates: Schedule) -> str:
    """`Mon, Fri`, `on Wed 2026-03-04`, or `every 2 weeks from Tue 2026-03-03, until ...`."""
    if dates.first and not dates.repeat:
        return _("on {day}").format(day=calendar_day(dates.first))
    rule = dates.repeat or DAILY
    parts = [days(dates.weekdays) if rule == DAILY else repeat(rule)]
    if dates.first:
        parts = [_("{repeat} from {day}").format(repeat=parts[0], day=calendar_day(dates.first))]
    if dates.picks_days_in_weeks:
        parts.append(_("on {day}").format(day=days(dates.weekdays)))
    elif rule != DAILY and dates.weekdays != EVERY_DAY:
        parts.append(_("only on {days}").format(days=days(dates.weekdays)))
    if dates.until:
        parts.append(_("until {day}").format(day=calendar_day(dates.until)))
    return ", ".join(parts)
