"""The checks in a backup: only which file was trusted. An import must not be able to run anything."""

from msgspec import Struct

from traynotify.app.feature import Host
from traynotify.app.transfer.backup_part import Part, Taken
from traynotify.core.errors import Problem, Problems, UserError
from traynotify.core.language.text import plain
from traynotify.features.checks import trust_path
from traynotify.i18n import _


class Trusted(Struct):
    file: str


class Checks(Part[Trusted | None]):
    key = "checks"
    shape = Trusted | None

    def export(self, host: Host, missing: list[str]) -> Trusted | None:
        if not trust_path(host.folders).exists():
            return None
        from traynotify.features.checks.trust import TrustStore

        try:
            trust = TrustStore(host.folders).load()
        except UserError as error:
            missing.append(str(error))
            return None
        return Trusted(trust.terms.path) if trust else None

    def left_out(self, data: Trusted | None) -> Problems:
        message = _(
            "A backup holds neither your checks in {path} nor your trust in them. "
            "After an import, trust them again."
        )
        return [Problem(message.format(path=plain(data.file, 300)), "check trust")] if data else []

    def restore(self, host: Host, data: Trusted | None, *, is_recent: bool) -> Taken:
        return Taken(warnings=[] if trust_path(host.folders).exists() else self.left_out(data))


PART = Checks()
