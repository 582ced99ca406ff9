"""What a computer tells the others besides its history. Another's card is input."""

from datetime import UTC, date, datetime
from typing import Annotated, Any, Generic, TypeVar

import msgspec
from msgspec import Meta, Struct

from traynotify.core.events import Answered, Presence
from traynotify.core.sleep.diary import Instant
from traynotify.core.state import Suspension
from traynotify.store.exchange import Texts

T = TypeVar("T")

MAX_NAMES = 1000
"""Of reminders, with those that were removed."""
YEARS = range(1970, 3000)
_LATEST_SECOND = 10**10

Millis = Annotated[int, Meta(ge=0, le=10**15)]


class Stamped(Struct, Generic[T], frozen=True, array_like=True):
    value: T
    turn: Millis = 0
    """The clock, but above that of the value which it replaced, however wrong a clock is."""
    at: Millis = 0
    """The clock alone. It decides between two changes that replaced the same value."""

    def followed_by(self, value: T, now: datetime) -> "Stamped[T]":
        return Stamped(value, max(millis(now), min(self.turn + 1, 10**15)), millis(now))

    def is_after(self, other: "Stamped[T]") -> bool:
        return self != other and self._rank() > other._rank()

    def _rank(self) -> tuple[int, int, bytes]:
        return self.turn, self.at, msgspec.json.encode(self.value, order="sorted")


UNSET: Stamped[Any] = Stamped(None)
Values = Annotated[dict[str, Stamped[Any]], Meta(max_length=200)]


class Reminder(Struct):
    exists: Stamped[bool]
    """Stamped anew at each edit, so that an edit and a removal can be ordered."""
    born: Millis
    origins: Annotated[frozenset[int], Meta(max_length=MAX_NAMES)]
    """Checksums of how it began. Two that have one in common are the same, by any name."""
    keys: Values = {}
    named: Millis = 0
    """When it was last renamed."""
    brought: Millis = 0
    """When a computer that had it last joined, or it made way. No undo goes back past that."""

    def is_same_as(self, other: "Reminder | None") -> bool:
        return other is not None and not self.origins.isdisjoint(other.origins)


class Shared(Struct):
    """Every computer comes to hold the same, in whatever order the cards arrive."""

    settings: Values = {}
    reminders: Annotated[dict[str, Reminder], Meta(max_length=2 * MAX_NAMES)] = {}
    answers: Annotated[dict[str, Stamped[Answered]], Meta(max_length=MAX_NAMES)] = {}
    skipped_nights: Annotated[dict[date, Stamped[bool]], Meta(max_length=MAX_NAMES)] = {}
    pause: Stamped[Suspension | None] = UNSET


class Card(Struct):
    name: Annotated[str, Meta(max_length=100)]
    written: Instant
    shared: Shared
    presence: Presence | None = None
    texts: Texts = {}
    has_left: bool = False

    def __post_init__(self) -> None:
        shared, pause = self.shared, self.shared.pause.value or Suspension()
        times = [self.written, pause.until]
        if there := self.presence:
            times += (there.at, there.until, there.sitting_since, *there.starts.values())
        times += (at for e in shared.answers.values() for at in (e.value.at, e.value.until))
        days = [*shared.skipped_nights, pause.until_morning_of]
        if any(each and each.year not in YEARS for each in (*times, *days)):
            raise ValueError("a time is out of range")
        if any(each and not each.tzinfo for each in times):
            raise ValueError("a time has no zone")


def millis(at: datetime) -> int:
    return max(0, round(at.timestamp() * 1000))


def moment(stamp: Millis) -> datetime:
    return datetime.fromtimestamp(min(stamp / 1000, _LATEST_SECOND), UTC)
