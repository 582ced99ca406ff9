"""The routes in a backup: enough to add each again, and no address. An import adds none."""

from msgspec import Struct

from traynotify.app.feature import Host
from traynotify.app.transfer.backup_part import Part, Taken
from traynotify.core.errors import Problem, Problems, UserError
from traynotify.core.language.text import plain
from traynotify.features.forwarding.routes import MAX_ROUTES, Routes
from traynotify.i18n import _


class Described(Struct):
    name: str
    service: str
    send: tuple[str, ...] = ()
    when: str = ""
    escalate_after: str = ""


class Forwarding(Part[list[Described]]):
    key = "routes"
    shape = list[Described]

    def export(self, host: Host, missing: list[str]) -> list[Described]:
        try:
            routes = Routes(host.folders).by_name
        except UserError as error:
            missing.append(str(error))
            return []
        return [Described(n, e.where, e.send, e.when, e.escalate_after) for n, e in routes.items()]

    def left_out(self, data: list[Described]) -> Problems:
        message = _(
            "A backup does not hold the address of the route {name} ({service}). "
            "After an import, add it again."
        )
        return [
            Problem(
                message.format(name=plain(each.name, 40), service=plain(each.service)),
                "forward add NAME",
            )
            for each in data[:MAX_ROUTES]
        ]

    def restore(self, host: Host, data: list[Described], *, is_recent: bool) -> Taken:
        here = {each.name for each in self.export(host, [])}
        return Taken(warnings=self.left_out([each for each in data if each.name not in here]))


PART = Forwarding()
