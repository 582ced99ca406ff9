"""The tasks in a backup: the dates that their files do not hold."""

from pathlib import Path

from msgspec.structs import replace

from traynotify.app.client import call
from traynotify.app.feature import Host
from traynotify.app.transfer.backup_part import Part, Taken
from traynotify.core.errors import Problems, UserError
from traynotify.core.language.text import plain
from traynotify.features.tasks import MEMORY_FILE
from traynotify.features.tasks.memory import Memory
from traynotify.i18n import _
from traynotify.store.versioned import VersionedFile


class Tasks(Part[Memory | None]):
    key = "tasks"
    shape = Memory | None

    def export(self, host: Host, missing: list[str]) -> Memory | None:
        """Without what was told, since the notices are not kept: an open task is told again."""
        if not host.settings.tasks.folder:
            return None
        try:
            memory = VersionedFile(host.folders.state / MEMORY_FILE, Memory).load()
        except UserError as error:
            missing.append(str(error))
            return None
        return replace(memory, told={}) if memory and memory.folder else None

    def left_out(self, data: Memory | None) -> Problems:
        message = _("A backup does not hold your task files, which are in {path}.")
        return [message.format(path=plain(data.folder, 300))] if data else []

    def restore(self, host: Host, data: Memory | None, *, is_recent: bool) -> Taken:
        from traynotify.features.tasks.commands import RestoreMemory

        if not data:
            return Taken()
        # Nothing in a backup may make the app tick a task, or clear a tick of today's.
        memory = replace(data, cleared={}, reset_on=data.reset_on if is_recent else None)
        memory.first_seen = {key: at for key, at in data.first_seen.items() if at.tzinfo}
        call(RestoreMemory(memory))
        is_here = host.settings.tasks.folder and Path(data.folder).is_dir()
        return Taken(warnings=[] if is_here else self.left_out(data))


PART = Tasks()
