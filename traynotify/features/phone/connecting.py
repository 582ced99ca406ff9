"""What the command line and the window both do, in their own process, to connect and to test."""

import secrets
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from msgspec import Struct

from traynotify.app.client import call
from traynotify.app.commands import Reply
from traynotify.app.feature import Host
from traynotify.app.jobs import Jobs
from traynotify.core.errors import UserError
from traynotify.features.phone import connection
from traynotify.features.phone.commands import Connect
from traynotify.features.phone.connection import Connection, Topics
from traynotify.features.phone.courier import errand
from traynotify.features.phone.seals import sealed
from traynotify.i18n import _
from traynotify.store import exchange

if TYPE_CHECKING:
    from segno import QRCode

PUBLIC_SERVER = "https://ntfy.sh"

Waiting = Callable[[], AbstractContextManager[object]]


class Proposal(Struct, frozen=True):
    connection: Connection
    is_new: bool
    """To this computer, which has then yet to try it."""
    terms: list[str]
    """What needs a yes. With none, nothing changes."""


def propose(host: Host, typed: str | None) -> Proposal:
    """It contacts nobody. Of several connections, every computer settles on the same one."""
    folders, own = host.folders, connection.stored(host.folders)
    usual = own.server if own else PUBLIC_SERVER
    server = usual if typed is None else connection.checked_server(typed)
    if own and server != own.server:
        message = _("Your phone is connected through {server}. Disconnect it first.")
        raise UserError(message.format(server=own.host), "phone disconnect")
    others, is_shared = connection.of_other_computers(folders), connection.is_shared(folders)
    shared = [*others, own.topics] if own and is_shared else others
    topics = min(shared, key=lambda each: each.topic, default=own or _new_topics(server))
    if topics in others and topics.answers != sealed(topics.key, server):
        message = _(
            "Another of your computers reaches your phone through a different server. "
            "Name that server here too, or disconnect there."
        )
        raise UserError(message)
    chosen, terms = Connection(topics.topic, topics.answers, topics.key, server), []
    if chosen != own:
        if topics in others:
            terms.append(_("This computer will use the connection that another of yours has."))
        terms += what_leaves(host, chosen.host)
        if chosen.server.startswith("http://"):
            terms.append(
                _("This address is not encrypted, so others on the network can read along.")
            )
    if exchange.is_synced(folders) and (chosen != own or not is_shared):
        terms.append(about_sharing())
    return Proposal(chosen, chosen != own, terms)


def _new_topics(server: str) -> Topics:
    """From the topic for answers, another computer can tell whether it has the right server."""
    key = secrets.token_hex(16)
    return Topics(secrets.token_hex(16), sealed(key, server), key)


def what_leaves(host: Host, server: str) -> list[str]:
    seen = _(
        "{server} will learn your network address, the times of the reminders that you set to "
        "ring your phone, and when you answer or snooze them."
    )
    return [
        seen.format(server=server),
        _("It gets their titles and texts too, as you have allowed.")
        if host.settings.phone.titles
        else _("It gets no name, title or text."),
    ]


def about_sharing() -> str:
    return _(
        "The connection's secret topics go into your synced folder, so that each of your "
        "computers can use it. Whoever reads that folder can read and answer the messages."
    )


def connect(host: Host, proposal: Proposal, waiting: Waiting = nullcontext) -> Reply[None]:
    from traynotify.features.phone.ntfy import Ntfy  # and so urllib3

    if proposal.is_new:
        with waiting():
            Jobs().finish(errand(host, Ntfy(proposal.connection).examine))
    return call(Connect(proposal.connection, exchange.is_synced(host.folders)))


def send_test(host: Host, waiting: Waiting = nullcontext) -> str:
    from traynotify.features.phone.ntfy import Ntfy

    own = connection.required(host.folders)
    words = {"title": _("A test from traynotify"), "message": _("Your phone is connected.")}
    with waiting():
        Jobs().finish(errand(host, lambda: Ntfy(own).post(own.topic, **words)))
    return _("The test was sent.")


def code_of(own: Connection) -> "QRCode":
    from segno import make_qr

    return make_qr(own.subscribe)


def how_to_subscribe() -> str:
    return _(
        "Install the ntfy app on your phone, and subscribe to this address. Keep it to yourself: "
        "whoever has it can read and answer the messages."
    )
