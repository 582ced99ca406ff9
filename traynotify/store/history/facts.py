"""What the history holds, and which of two facts about one id is the later."""

import os
import time
from collections.abc import Iterable
from datetime import date
from datetime import time as TimeOfDay  # noqa: N812 - `time` is the module here
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from traynotify.core.events import Status
from traynotify.core.sleep.diary import Instant, Night

Count = Annotated[int, Meta(ge=0, le=10**9)]
Millilitres = Annotated[float, Meta(gt=0, le=100_000)]
Serial = Annotated[int, Meta(ge=0, le=10**15)]


class Tally(Struct):
    shown: Count = 0
    done: Count = 0
    snoozed: Count = 0


class ScreenDay(Struct):
    """A day's time at the computer."""

    seconds: Count = 0
    longest_seconds: Count = 0
    breaks: Count = 0


class _Fact(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """No fact can be part of a cycle, so the collector need not search ten years of them."""

    id: str
    life: Serial = 0
    """How often an import has brought it back after a deletion."""
    edit: Serial = 0
    """Each correction has a higher one than what it corrects."""


class Drink(_Fact, frozen=True, tag="drink"):
    at: Instant
    day: date
    """The day that the user was living, which at 00:30 is the one before."""
    ml: Millilitres
    logged_at: Instant | None = None
    """If that was not at `at`."""
    computer: str = ""
    """Where it was logged. Format 1 did not say."""
    is_done: bool = False
    """It answered the water reminder."""


class Dose(_Fact, frozen=True, tag="dose"):
    """An answer to one time of a reminder or, as `missed`, only that one was due."""

    reminder: str
    day: date
    slot: TimeOfDay
    due: Instant
    state: Status
    answered_at: Instant | None = None
    other_names: tuple[str, ...] = ()
    """From before or after a rename. Another computer may use one of them."""
    is_tallied: bool = False
    """Format 1 counted its Done among some day's totals."""


class NightEntry(_Fact, frozen=True, tag="night"):
    day: date
    night: Night


class Totals(_Fact, frozen=True, tag="totals"):
    """What one run of the app counted on a day. A Done that has a fact of its own is not in it."""

    day: date
    computer: str = ""
    tallies: dict[str, Tally] = {}
    screen: ScreenDay | None = None


class SeeAlso(_Fact, frozen=True, tag="see_also"):
    """A fact stays in the month in which it was made. That month has some for this one's days."""

    month: date


class Deleted(_Fact, frozen=True, tag="deleted"):
    pass


Dated = Drink | Dose | NightEntry | Totals
Fact = Dated | SeeAlso | Deleted
F = TypeVar("F", bound=Dated)


def new_id(size: int = 6) -> str:
    return os.urandom(size).hex()


def corrected(fact: F, **changes: Any) -> F:
    """The clock only decides between corrections that knew nothing of each other."""
    return replace(fact, **changes, edit=max(fact.edit + 1, int(time.time())))


def deletion(fact: Fact) -> Deleted:
    return Deleted(id=fact.id, life=fact.life)


def rank(fact: Fact) -> tuple[int, bool, int]:
    """A deletion is later than any correction, even one that is made afterwards elsewhere."""
    return fact.life, isinstance(fact, Deleted), fact.edit


def order(fact: Fact) -> tuple[tuple[int, bool, int], bytes]:
    """The content settles a tie, so that every computer settles it alike."""
    return rank(fact), msgspec.json.encode(fact)


def union(*sources: Iterable[Fact]) -> dict[str, Fact]:
    """The latest fact about each id."""
    latest: dict[str, Fact] = {}
    for source in sources:
        for fact in source:
            known = latest.setdefault(fact.id, fact)
            if known is not fact and order(fact) > order(known):
                latest[fact.id] = fact
    return latest
