"""In a backup: only that this computer was synced. An import joins no folder."""

from traynotify.app.feature import Host
from traynotify.app.transfer.backup_part import Part, Taken
from traynotify.core.errors import Problem
from traynotify.features.sync import membership_path
from traynotify.i18n import _


class Sync(Part[bool]):
    key = "sync"
    shape = bool

    def export(self, host: Host, missing: list[str]) -> bool:
        return membership_path(host.folders).exists()

    def restore(self, host: Host, data: bool, *, is_recent: bool) -> Taken:
        cause = _("The backup is from a computer that was synced. This one is not yet.")
        is_apart = data and not self.export(host, [])
        return Taken(warnings=[Problem(cause, "sync join FOLDER")] * is_apart)


PART = Sync()
