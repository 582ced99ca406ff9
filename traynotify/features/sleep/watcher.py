"""Sleep in the running app."""

from traynotify.app.feature import Host, Watcher
from traynotify.core.settings.schema import Settings
from traynotify.core.sleep.plan import Plan
from traynotify.desktop.protocols import MenuItem
from traynotify.features.sleep import menu


class SleepWatcher(Watcher):
    def __init__(self, host: Host) -> None:
        self._host = host
        self._choices: list[MenuItem] = []
        self._made_for: tuple[Settings, Plan | None] | None = None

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
