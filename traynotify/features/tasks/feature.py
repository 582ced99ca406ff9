"""What the task files add to the app."""

from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path

from traynotify.app.feature import Feature, Host, Section, Todo, Watcher
from traynotify.core.events import Subject
from traynotify.features.tasks import MEMORY_FILE, TASK
from traynotify.i18n import _
from traynotify.store.paths import Folders


class Tasks(Feature):
    command = "tasks"
    backs_up = True
    has_labels = True
    notice_kind = TASK

    def is_wanted(self, host: Host) -> bool:
        return bool(host.settings.tasks.folder)

    def watcher(self, host: Host) -> Watcher:
        from traynotify.features.tasks.watcher import TaskWatcher

        return TaskWatcher(host)

    def files(self, folders: Folders) -> Iterable[Path]:
        return [folders.state / MEMORY_FILE]

    def label(self, subject: Subject) -> str:
        return _("Tasks")

    def todo(self, host: Host, subject: Subject) -> Todo:
        from traynotify.features.tasks.commands import NotifiedTask

        return NotifiedTask(host, subject)

    async def report(self, host: Host, first: date, last: date) -> Mapping[str, Section]:
        if not self.is_wanted(host):
            return {"tasks": Section()}
        from traynotify.features.tasks.commands import report

        return {"tasks": await report(host, first, last)}


FEATURE = Tasks()
