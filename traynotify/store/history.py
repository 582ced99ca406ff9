"""history/YYYY-MM.json: what each day held. A write costs one month, however many there are."""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from traynotify.core.errors import UserError
from traynotify.core.events import Occurrence
from traynotify.core.localtime import DAY
from traynotify.core.sleep.diary import Instant, Night
from traynotify.i18n import _
from traynotify.store.copies import with_copies
from traynotify.store.files import CannotReadError, read_file, stamp_of, write_file
from traynotify.store.versioned import LARGEST_FILE, DamagedError, VersionedFile

MONTH_FILES = "[0-9][0-9][0-9][0-9]-[0-9][0-9].json"

Count = Annotated[int, Meta(ge=0, le=10**9)]


class Drink(Struct, frozen=True, omit_defaults=True):
    at: Instant
    day: date
    """The day that the user was living, which at 00:30 is the one before."""
    ml: Annotated[int, Meta(gt=0, le=100_000)]
    id: str = ""
    """Read it through `by_id`, since the first release stored none."""
    logged_at: Instant | None = None
    """If that was not at `at`."""
    done_on: date | None = None
    """The day on which it was counted as a Done."""


def by_id(drinks: Sequence[Drink]) -> dict[str, Drink]:
    """All of a month's drinks, in order. One without an id gets the same one every time."""
    found: dict[str, Drink] = {}
    stored, twins = {drink.id for drink in drinks}, Counter[str]()
    for drink in drinks:
        name, seed = drink.id, f"{drink.at.timestamp()} {drink.ml}"
        while not name or name in found or (name != drink.id and name in stored):
            twins[seed] += 1
            name = f"{zlib.crc32(f'{seed} {twins[seed]}'.encode()):08x}"
        found[name] = drink if name == drink.id else replace(drink, id=name)
    return found


class Tally(Struct):
    shown: Count = 0
    done: Count = 0
    snoozed: Count = 0


class ScreenDay(Struct):
    """A day's time at the computer."""

    seconds: Count = 0
    longest_seconds: Count = 0
    breaks: Count = 0


class Month(Struct, kw_only=True):
    drinks: list[Drink]
    answers: dict[date, dict[str, Tally]] = {}
    nights: dict[date, Night] = {}
    screen: dict[date, ScreenDay] = {}
    occurrences: list[Occurrence] = []
    filled_in: list[date] = []
    """Days of other months for which a drink was logged in this one, so that undo finds it."""


KINDS = tuple(name for name in Month.__struct_fields__ if name != "filled_in")
"""The kinds of record, which export, import and merging all go through."""


class History:
    def __init__(self, data_folder: Path, *, may_write: bool) -> None:
        self.folder = data_folder / "history"
        self._may_write = may_write
        self._latest: tuple[VersionedFile[Month], object, Month] | None = None
        self._unopened: dict[date, str] = {}
        self._set_aside: dict[date, str] = {}
        """By a month's first day, what to say about its file."""

    def troubles(self) -> list[str]:
        """For each month's file that could not be opened, what became of it."""
        self._look_again()
        return [*self._set_aside.values(), *self._unopened.values()]

    def _look_again(self) -> None:
        for day in list(self._unopened):
            self._open(day)

    def month(self, day: date) -> Month:
        """The month that holds `day`; an empty one if its file is missing or cannot be opened."""
        return self._open(day)[1]

    def _open(self, day: date) -> tuple[VersionedFile[Month], Month]:
        path = self.folder / f"{day.year:04}-{day.month:02}.json"
        if self._latest and self._latest[0].path == path and self._latest[1] == stamp_of(path):
            return self._latest[0], self._latest[2]
        file, month, first_day = VersionedFile(path, Month), Month(drinks=[]), day.replace(day=1)
        self._unopened.pop(first_day, None)
        try:
            month = file.load() or month
        except DamagedError:
            self._deal_with_damage(file, first_day)
        except UserError as error:
            self._unopened[first_day] = str(error)
        if not isinstance(file.failure, CannotReadError):  # that can pass with no new stamp
            self._latest = file, stamp_of(path), month
        return file, month

    def _deal_with_damage(self, file: VersionedFile[Month], first_day: date) -> None:
        if not self._may_write:
            message = _("{path} is damaged, so that month is left out.")
            self._unopened[first_day] = message.format(path=file.path)
            return
        try:
            aside = file.set_aside()
        except UserError as error:
            self._unopened[first_day] = f"{file.failure} {error}"
        else:
            message = _("{path} was damaged, so that month starts empty. It is kept as {aside}.")
            self._set_aside[first_day] = message.format(path=file.path, aside=aside.name)

    def change(self, day: date, edit: Callable[[Month], object]) -> None:
        """Edit the month that holds `day`, and write it. If that fails, the edit is forgotten."""
        file, month = self._open(day)
        self._latest = None
        edit(month)
        file.save(month)
        self._latest = file, stamp_of(file.path), month

    def first_days(self) -> list[date]:
        """Of the months that have a file, in order."""
        names = (path.stem.split("-") for path in self.folder.glob(MONTH_FILES))
        return sorted(
            date(int(year), int(month), 1)
            for year, month in names
            if "01" <= month <= "12" and int(year)
        )

    def latest_first(self) -> Iterator[Month]:
        """For finding the last of something, which must not skip a month that cannot be read."""
        self._look_again()
        for day in reversed(self.first_days()):
            month = self.month(day)
            for other, trouble in (self._set_aside | self._unopened).items():
                if other > day or (other == day and not (month.drinks or month.nights)):
                    raise UserError(trouble)
            yield month

    def months(self, first: date, last: date) -> Iterator[Month]:
        day = first.replace(day=1)
        while day <= last:
            yield self.month(day)
            day = (day + 31 * DAY).replace(day=1)

    def nights(self, first: date, last: date) -> dict[date, Night]:
        found = (pair for month in self.months(first, last) for pair in month.nights.items())
        return dict(sorted((day, night) for day, night in found if first <= day <= last))

    def drinks(self, first: date, last: date) -> list[Drink]:
        found = (drink for month in self.months(first, last) for drink in month.drinks)
        return [drink for drink in found if first <= drink.day <= last]

    def answers(self, first: date, last: date) -> dict[date, dict[str, Tally]]:
        found = (pair for month in self.months(first, last) for pair in month.answers.items())
        return {day: tallies for day, tallies in found if first <= day <= last}

    def screen(self, first: date, last: date) -> dict[date, ScreenDay]:
        found = (pair for month in self.months(first, last) for pair in month.screen.items())
        return {day: totals for day, totals in found if first <= day <= last}

    def set_aside_files(self) -> list[Path]:
        return sorted(self.folder.glob(f"{MONTH_FILES}.damaged-*"))

    def scrub_set_aside(self, night: date) -> list[str]:
        """Cut a night out of its month's copies, and name any that may still hold it."""
        entry = rb'"%s": ?\{\s*"goodnight"[^{}]*\}?,?' % night.isoformat().encode()
        warnings = []
        for path in with_copies(self.folder / f"{night:%Y-%m}.json", numbered_too=True):
            if path.name == f"{night:%Y-%m}.json":
                continue
            content = read_file(path, LARGEST_FILE) or b""
            if (scrubbed := re.sub(entry, b"", content)) != content:
                write_file(path, scrubbed)
            elif ".damaged-" in path.name:
                warning = _("{path} is a damaged copy of that month, and may hold the night too.")
                warnings.append(warning.format(path=path))
        return warnings
