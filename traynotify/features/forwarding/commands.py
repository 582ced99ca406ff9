"""The routes. No reply holds an address."""

import re
from collections.abc import Sequence
from typing import TypedDict

from msgspec.structs import replace

from traynotify.app.commands import FileChange, Query, Reply
from traynotify.app.feature import Host
from traynotify.core.clock.localtime import DAY, SECOND
from traynotify.core.errors import UserError
from traynotify.core.language.meaning import check_length
from traynotify.core.language.parsing import parse_duration, write_duration
from traynotify.desktop.advice import in_full
from traynotify.features.forwarding import ledger_path, topics
from traynotify.features.forwarding.ledger import Ledger
from traynotify.features.forwarding.outbox import failure_line
from traynotify.features.forwarding.routes import Route, Routes, When, checked_name
from traynotify.i18n import _
from traynotify.store.files import remove_file
from traynotify.store.saved_state import SavedState

USUAL_DELAY = "15m"


class RouteData(TypedDict):
    name: str
    to: str
    variable: str | None
    send: Sequence[str]
    when: str
    escalate_after: str | None
    waiting: int
    problem: str | None


class RoutesData(TypedDict):
    routes: list[RouteData]


class ListRoutes(Query[RoutesData], frozen=True, tag="forward.list"):
    async def run(self, host: Host) -> Reply[RoutesData]:
        routes = Routes(host.folders)
        ledger = SavedState(ledger_path(host.folders), Ledger).value
        lines, described, warnings = [], list[RouteData](), []
        for name, route in routes.by_name.items():
            problem = routes.problem(name)
            if (failure := ledger.failures.get(name)) and failure.fingerprint == routes.fingerprint(
                name
            ):
                problem = problem or failure_line(name, failure)
            warnings += [problem] if problem else []
            lines += [name, *(f"  {line}" for line in route.lines())]
            described.append(
                {
                    "name": name,
                    "to": route.where,
                    "variable": route.variable or None,
                    "send": route.send,
                    "when": route.when,
                    "escalate_after": route.escalate_after or None,
                    "waiting": sum(outgoing.route == name for outgoing in ledger.outbox),
                    "problem": in_full(problem) if problem else None,
                }
            )
        if not lines:
            return Reply(_("Forwarding is off."), {"routes": []}, remedy="forward add NAME")
        return Reply("\n".join(lines), {"routes": described}, warnings)


def draft(
    host: Host,
    send: Sequence[str] = (),
    when: When | None = None,
    escalate_after: str | None = None,
    variable: str = "",
) -> Route:
    """A route that lacks only its destination."""
    if variable and not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,99}", variable):
        raise UserError(_("Give --env the variable's name, such as PHONE_URL, without a $."))
    when = when or ("unanswered" if escalate_after else "always")
    if escalate_after and when != "unanswered":
        raise UserError(_("--escalate-after goes with --when unanswered. Leave one of them out."))
    check_length(escalate_after or USUAL_DELAY)
    delay = parse_duration(escalate_after or USUAL_DELAY)
    if not SECOND <= delay <= 7 * DAY:
        raise UserError(_("--escalate-after must be from 1 second to 7 days."))
    return Route(
        where="",
        send=topics.parse(send, host.settings.reminders),
        when=when,
        escalate_after=write_duration(delay) if when == "unanswered" else "",
        variable=variable,
        added=host.today,
    )


class AddRoute(FileChange[None], frozen=True, tag="forward.add"):
    """The caller has shown the route, and the user has said yes."""

    name: str
    address: str
    where: str
    send: Sequence[str] = ()
    when: When | None = None
    escalate_after: str | None = None
    variable: str = ""

    async def run(self, host: Host) -> Reply[None]:
        name, routes = checked_name(self.name), Routes(host.folders)
        route = replace(
            draft(host, self.send, self.when, self.escalate_after, self.variable),
            where=self.where,
            address="" if self.variable else self.address,
            seal=routes.digest(self.address),
        )
        routes.put(name, route)
        text = _("Added the route {name}. You can try it.").format(name=name)
        warnings = [*filter(None, [routes.problem(name)])]
        return Reply(text, warnings=warnings, remedy=f"forward test {name}")


class RemoveRoute(FileChange[None], frozen=True, tag="forward.remove"):
    name: str

    async def run(self, host: Host) -> Reply[None]:
        routes = Routes(host.folders)
        routes.remove(self.name)
        if not routes.by_name:
            remove_file(ledger_path(host.folders))
        return Reply(_("Removed the route {name}.").format(name=checked_name(self.name)))
