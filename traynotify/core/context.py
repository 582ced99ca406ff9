"""What every part of the rules can see, and where each puts its effects."""

from datetime import date, datetime, tzinfo

from msgspec import Struct

from traynotify.core.events import Answered, Effect
from traynotify.core.hours import Hours
from traynotify.core.settings.schema import Settings
from traynotify.core.state import State


class Context(Struct):
    settings: Settings
    state: State
    system_zone: tzinfo
    now: datetime
    effects: list[Effect] = []
    drunk: dict[date, float] = {}
    """Millilitres on recent days. The log is their home; the rules need them to stop at a goal."""
    last_done: dict[str, datetime] = {}
    """By reminder, from the history. A long interval counts from it."""
    answered: dict[str, Answered] = {}
    """The latest Done or Snooze of each reminder, until syncing takes it away."""

    def take_record_of(self, other: "Context") -> None:
        self.drunk, self.last_done = other.drunk, other.last_done

    @property
    def zone(self) -> tzinfo:
        return self.settings.zone or self.system_zone

    @property
    def hours(self) -> Hours:
        """The user's hours, less the days off."""
        return self.settings.hours.without_days(self.days_off)

    @property
    def days_off(self) -> frozenset[date]:
        """Those of the settings and those of the calendar."""
        own = self.settings.days_off or frozenset()
        return own.union(self.state.days_off) if self.state.days_off else own
