"""What sleep adds to the app."""

from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path

from traynotify.app.feature import Feature, Host, Section, Watcher
from traynotify.core.events import Show
from traynotify.desktop.protocols import Notification
from traynotify.features.sleep.words import REMINDERS
from traynotify.i18n import N_
from traynotify.store.paths import Folders


class Sleep(Feature):
    command = "sleep"
    page = "sleep", N_("Sleep")
    page_query = "page.sleep"
    reminders = REMINDERS
    has_labels = True

    def is_wanted(self, host: Host) -> bool:
        return True  # the menu offers a bedtime

    def watcher(self, host: Host) -> Watcher:
        from traynotify.features.sleep.watcher import SleepWatcher

        return SleepWatcher(host)

    def files(self, folders: Folders) -> Iterable[Path]:
        return ()  # the nights are in the history

    def popup(self, host: Host, show: Show, usual: Notification) -> Notification:
        if show.names[0] not in REMINDERS:
            return usual
        from traynotify.features.sleep.popups import popup

        return popup(host, show, usual)

    async def report(self, host: Host, first: date, last: date) -> Mapping[str, Section]:
        from traynotify.features.sleep.nights import report

        return {"nights": report(host, first, last)}


FEATURE = Sleep()
