"""Controls with as many rows as the user wants: times, days off and hours."""

from collections.abc import Iterator
from datetime import date, time
from itertools import groupby
from typing import ClassVar

from traynotify.core.clock.localtime import time_at
from traynotify.core.errors import UserError
from traynotify.core.hours import Hours, Range
from traynotify.core.language import wording
from traynotify.core.language.parsing import write_time
from traynotify.core.reminders.schedule import MAX_TIMES, write_days_off
from traynotify.i18n import N_, _
from traynotify.window import dates
from traynotify.window.forms.controls import WEEKDAYS, Control, Date, Parts, Time


class Rows(Control, frozen=True):
    look, size = "rows", 0
    cell: ClassVar[Control] = Time()
    columns: ClassVar[tuple[str, ...]]
    """The label of each input in a row."""
    adds: ClassVar[str]
    """The label of the button for another row."""

    def _filled(self, parts: Parts) -> Iterator[tuple[str, ...]]:
        cells = [self.cell.read([part]) or "" for part in parts]
        return filter(any, zip(*[iter(cells)] * len(self.columns), strict=False))


class Times(Rows, frozen=True):
    columns, adds = (N_("Time"),), N_("Add a time")

    def parts(self, value: tuple[time, ...] | None) -> Parts:
        return [*map(write_time, value or ())] or [""]

    def read(self, parts: Parts) -> str | None:
        times = sorted(at for (at,) in self._filled(parts))
        if len(times) > MAX_TIMES:
            raise UserError(_("Choose at most {limit} times.").format(limit=MAX_TIMES))
        if twice := next((at for at in times if times.count(at) > 1), None):
            message = _("{time} is there twice. Change one, or remove it.")
            raise UserError(message.format(time=wording.clock(time.fromisoformat(twice))))
        return ", ".join(times) or None

    def words(self, value: tuple[time, ...]) -> str:
        return wording.times(value)


class DaysOff(Rows, frozen=True):
    cell, columns, adds = Date(), (N_("First day"), N_("Last day")), N_("Add days off")

    def parts(self, value: frozenset[date] | None) -> Parts:
        spans = write_days_off(value or frozenset())
        return [end for span in spans for end in span.partition("..")[::2]] or ["", ""]

    def read(self, parts: Parts) -> list[str] | None:
        spans = set()
        for first, last in self._filled(parts):
            if not first:
                raise UserError(_("Choose a first day too."))
            if last and last < first:
                message = _("{last} is before {first}. Check the last day and its year.")
                ends = [dates.with_year(date.fromisoformat(end)) for end in (first, last)]
                raise UserError(message.format(first=ends[0], last=ends[1]))
            spans.add(f"{first}..{last}" if last > first else first)
        return sorted(spans) or None

    def words(self, value: frozenset[date]) -> str:
        spans = ([*map(date.fromisoformat, each.split(".."))] for each in write_days_off(value))
        return ", ".join(dates.span(ends[0], ends[-1]) for ends in spans)


class Ranges(Rows, frozen=True):
    """One day's hours. An end that is not after its start is the next day's."""

    columns, adds = (N_("From"), N_("To")), N_("Add hours")

    def parts(self, value: tuple[Range, ...]) -> Parts:
        return [write_time(time_at(end)) for ends in value for end in ends]

    def read(self, parts: Parts) -> str | None:
        ranges = sorted(set(self._filled(parts)))
        if not all(map(all, ranges)):
            raise UserError(_("Choose both a start and an end."))
        if any(start == end != "00:00" for start, end in ranges):
            raise UserError(_("This ends as it starts. For all day, choose midnight twice."))
        return ", ".join(f"{a}-{'24:00' if b == '00:00' else b}" for a, b in ranges) or None

    def words(self, value: tuple[Range, ...]) -> str:
        return ", ".join("–".join(wording.clock(time_at(end)) for end in ends) for ends in value)


class Week(Control, frozen=True):
    """In a form it is seven fields of Ranges, so that two tabs can each change a day."""

    look = "week"

    @staticmethod
    def on(day: int, hours: Hours | None) -> tuple[Range, ...]:
        return hours.only_on(frozenset({day})).ranges if hours else ()

    @staticmethod
    def joined(days: list[str | None]) -> str | dict[str, str]:
        """As someone would write it in the file, with runs of like days under one key."""
        if len(set(days)) == 1 and days[0]:
            return days[0]
        setting = {}
        for text, run in groupby(range(7), days.__getitem__):
            first, *others = (WEEKDAYS[day] for day in run)
            if text:
                setting["-".join([first, *others[-1:]])] = text
        return setting

    def words(self, value: Hours) -> str:
        texts = [Ranges().words(self.on(day, value)) for day in range(7)]
        return "; ".join(
            f"{wording.days(frozenset(day for day in range(7) if texts[day] == text))} {text}"
            for text in dict.fromkeys(filter(None, texts))
        )
