"""What syncing adds to the app."""

from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path

from traynotify.app.feature import Feature, Host, Watcher
from traynotify.core.errors import Problems
from traynotify.features.sync import membership_path, memory_path
from traynotify.store.paths import Folders


class Sync(Feature):
    command = "sync"
    panels = "history", "settings"
    backs_up = True

    def is_wanted(self, host: Host) -> bool:
        return self.works_without_app(host.folders)

    def works_without_app(self, folders: Folders) -> bool:
        return membership_path(folders).exists()

    def switches(self, folders: Folders) -> Iterable[Path]:
        return [membership_path(folders)]

    def files(self, folders: Folders) -> Iterable[Path]:
        return membership_path(folders), memory_path(folders)

    def watcher(self, host: Host) -> Watcher:
        from traynotify.features.sync.watcher import SyncWatcher

        return SyncWatcher(host)

    async def catch_up(self, host: Host, *, is_query: bool) -> Problems:
        from traynotify.features.sync.watcher import syncer_of

        await (syncer := syncer_of(host)).sync()
        return [*syncer.news(), *syncer.problems()] if is_query else []

    async def follow_up(self, host: Host, *, is_query: bool) -> Problems:
        from traynotify.features.sync.watcher import syncer_of

        if is_query:
            return []
        await (syncer := syncer_of(host)).sync()
        return [*syncer.take_news(), *syncer.problems()]

    async def before_erase(self, host: Host) -> Problems:
        if not any(path.exists() for path in self.files(host.folders)):
            return []
        from traynotify.features.sync.commands import withdraw

        return await withdraw(host)

    def panel(self, host: Host, page: str, first: date, last: date) -> Mapping[str, object]:
        if page != "history" or not host.history.others_files():
            return {}
        from traynotify.features.sync.commands import minutes_by_computer

        # The page does not know this computer's id, so it gets that share under the empty name.
        own, minutes = host.history.computer, minutes_by_computer(host, first, last)
        return {first.isoformat(): {"" if e == own else e: minutes[e] for e in minutes}}


FEATURE = Sync()
