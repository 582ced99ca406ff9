"""In a backup: that a phone was connected, and no topic. An import connects none."""

from traynotify.app.feature import Host
from traynotify.app.transfer.backup_part import Part, Taken
from traynotify.core.errors import Problem, Problems
from traynotify.features.phone import connection_path
from traynotify.i18n import _


class Phone(Part[bool]):
    key = "phone"
    shape = bool

    def export(self, host: Host, missing: list[str]) -> bool:
        return connection_path(host.folders).exists()

    def left_out(self, data: bool) -> Problems:
        cause = _(
            "A backup does not hold your phone's connection. After an import, connect it again."
        )
        return [Problem(cause, "phone connect")] if data else []

    def restore(self, host: Host, data: bool, *, is_recent: bool) -> Taken:
        return Taken(warnings=self.left_out(data and not self.export(host, [])))


PART = Phone()
