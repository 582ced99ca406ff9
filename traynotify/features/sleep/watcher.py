"""Sleep in the running app."""

from typing import TYPE_CHECKING

from traynotify.app.feature import Host, Watcher
from traynotify.core.errors import Problems
from traynotify.core.settings.schema import BEDTIME, Settings
from traynotify.core.sleep.evening import InsistentBedtime
from traynotify.core.sleep.plan import Plan
from traynotify.desktop.protocols import MenuItem
from traynotify.features.sleep import menu

if TYPE_CHECKING:
    from traynotify.features.sleep.dimming import Dimming


class SleepWatcher(Watcher):
    def __init__(self, host: Host) -> None:
        self._host = host
        self._choices: list[MenuItem] = []
        self._made_for: tuple[Settings, Plan | None] | None = None
        self._dimming: Dimming | None = None

    def turn(self) -> None:
        if not isinstance(bedtime := self._host.engine.reminders.get(BEDTIME), InsistentBedtime):
            self.close()
            return
        from traynotify.features.sleep.dimming import Dimming

        self._dimming = self._dimming or Dimming(self._host)
        self._dimming.follow(bedtime)

    def problems(self) -> Problems:
        return [self._dimming.problem] if self._dimming and self._dimming.problem else []

    def close(self) -> None:
        if self._dimming:
            self._dimming.close()
        self._dimming = None

    def menu(self) -> list[MenuItem]:
        greetings = menu.greetings(self._host)
        return menu.rows(self._host, greetings) if greetings else []

    def more(self) -> list[MenuItem]:
        return [] if menu.greetings(self._host) else menu.rows(self._host, [])

    def choices(self) -> list[MenuItem]:
        """Kept, since the app redraws at every wake."""
        if (current := (self._host.settings, self._host.state.bedtime_plan)) != self._made_for:
            self._made_for, self._choices = current, [menu.bedtime_row(*current)]
        return self._choices
