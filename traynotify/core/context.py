"""What every part of the rules can see, and where each puts its effects."""

from datetime import date, datetime, tzinfo

from msgspec import Struct

from traynotify.core.events import Effect
from traynotify.core.settings.schema import Settings
from traynotify.core.state import State


class Context(Struct):
    settings: Settings
    state: State
    system_zone: tzinfo
    now: datetime
    effects: list[Effect] = []
    drunk: dict[date, int] = {}
    """Millilitres on recent days. The log is their home; the rules need them to stop at a goal."""

    @property
    def zone(self) -> tzinfo:
        return self.settings.zone or self.system_zone
