"""Connecting, disconnecting, and how things stand. No reply holds a topic."""

from typing import TypedDict

from traynotify.app.commands import FileChange, Query, Reply
from traynotify.app.feature import Host
from traynotify.app.words import names
from traynotify.core.clock.localtime import iso
from traynotify.core.errors import Problem, Problems, UserError
from traynotify.core.language import wording
from traynotify.core.language.text import plain
from traynotify.features.phone import connection, connection_path, errands, ledger_path
from traynotify.features.phone.connection import Connection
from traynotify.features.phone.courier import errand
from traynotify.features.phone.watcher import courier_of
from traynotify.i18n import _, ngettext
from traynotify.store import exchange
from traynotify.store.files import remove_file


class PhoneData(TypedDict):
    connected: bool
    server: str | None
    shared: bool
    reminders: list[str]
    scheduled: int
    next: str | None
    up_to_date: bool
    problem: str | None


class PhoneStatus(Query[PhoneData], frozen=True, tag="phone.status"):
    async def run(self, host: Host) -> Reply[PhoneData]:
        return summary(host)


def summary(host: Host) -> Reply[PhoneData]:
    courier = courier_of(host)
    settings, ledger, problem = host.settings, courier.ledger, ""
    try:
        own = connection.stored(host.folders)
    except UserError as error:
        own, problem = None, str(error)
    cannot_publish = ledger.cannot_publish if ledger.is_behind else None
    if failure := cannot_publish or (ledger.cannot_collect if courier.rung() else None):
        problem = problem or failure.reason
    chosen = [name for name, e in settings.reminders.items() if e.phone and e.at and e.enabled]
    chosen += settings.sleep.before_bedtime() if settings.sleep.phone else ()
    coming = [each.at for each in ledger.agreed if each.at > host.now]
    data: PhoneData = {
        "connected": connection_path(host.folders).exists(),
        "server": own.host if own else None,
        "shared": connection.is_shared(host.folders),
        "reminders": chosen,
        "scheduled": len(coming),
        "next": iso(min(coming, default=None), host.zone),
        "up_to_date": bool(own) and not ledger.is_behind,
        "problem": problem or None,
    }
    if not data["connected"]:
        lines = [_("No phone is connected.")]
        if connection.of_other_computers(host.folders):
            lines.append(_("Another of your computers has one, which this one can use too."))
        return Reply(" ".join(lines), data, remedy="phone connect")
    lines = [_("Connected through {server}.").format(server=own.host)] if own else []
    labels = ", ".join(plain(names.label(name, settings), 40) for name in chosen)
    lines.append(
        _("It rings for: {names}.").format(names=labels)
        if chosen
        else _("No reminder is set to ring it yet.")
    )
    if coming:
        message = ngettext(
            "{n} message is scheduled, for {time}.",
            "{n} messages are scheduled, the next for {time}.",
            len(coming),
        )
        lines.append(
            message.format(n=len(coming), time=wording.moment(min(coming), host.now, host.zone))
        )
    if ledger.is_behind and problem:
        lines.append(_("The schedule is out of date."))
    text = "\n".join(filter(None, [*lines, problem]))
    remedy = "" if chosen else "reminder edit NAME --phone"
    return Reply(text, data, _doubts(host, own) if own else [], remedy=remedy)


def _doubts(host: Host, own: Connection) -> Problems:
    is_apart = any(each != own.topics for each in connection.of_other_computers(host.folders))
    if is_apart or (exchange.is_synced(host.folders) and not connection.is_shared(host.folders)):
        cause = _(
            "Your computers do not share one connection to your phone, so it may ring for what "
            "you have answered."
        )
        return [Problem(cause, "phone connect")]
    return []


class Connect(FileChange[None], frozen=True, tag="phone.connect"):
    """The caller has tried the server, and the user has said yes."""

    wanted: Connection
    share: bool

    async def run(self, host: Host) -> Reply[None]:
        warnings: Problems = []
        if connection.stored(host.folders) != self.wanted:
            warnings = await disconnect(host)
            connection.store(host.folders, self.wanted)
        if self.share:
            connection.share(host.folders, self.wanted.topics)
        return Reply(warnings=warnings)


class Disconnect(FileChange[None], frozen=True, tag="phone.disconnect"):
    async def run(self, host: Host) -> Reply[None]:
        if not connection_path(host.folders).exists():
            return Reply(_("No phone is connected."))
        return Reply(_("Disconnected your phone."), warnings=await disconnect(host))


async def disconnect(host: Host) -> Problems:
    """The files go first, so that nothing is scheduled behind it. Returns what stays elsewhere."""
    folders = host.folders
    is_cut_off = courier_of(host).ledger.had_company and not exchange.is_synced(folders)
    stays = _(
        "What was scheduled could not be cancelled, and may ring for two more days. "
        "To stop that, unsubscribe on your phone."
    )
    try:
        own = connection.stored(folders)
    except UserError:
        return [stays]
    finally:
        connection.share(folders, None)
        remove_file(connection_path(folders))
        remove_file(ledger_path(folders))
    if is_cut_off or (own and own.topics in connection.of_other_computers(folders)):
        return [_("What is scheduled stays, for your other computer. Disconnect there too.")]
    try:
        if own:
            await errand(host, errands.cancel_all, own)
    except UserError as error:
        return [f"{error} {stays}"]
    return []
