"""What is done on the server. The tray only names these, so each imports the client itself."""

from datetime import datetime

from msgspec import Struct

from traynotify.core.clock.localtime import MINUTE, SECOND
from traynotify.core.errors import UserError
from traynotify.features.phone.connection import Connection
from traynotify.features.phone.plan import Ring, Target
from traynotify.i18n import _

_CLOCKS_MAY_DIFFER = 10 * MINUTE
_MAY_BE_UNSENT_FOR = 15 * SECOND
"""After its time. The server looks for what is due every ten seconds."""


class Order(Struct, frozen=True):
    wanted: list[Ring]
    agreed: list[Ring]
    sent: list[Target]
    """What else waits there may be from a computer that knows more, and is left alone."""
    answered: list[Target]


class Answer(Struct, frozen=True):
    id: str
    target: Target
    at: datetime


def publish(connection: Connection, order: Order, now: datetime) -> None:
    """It starts from what the server has, so a try that was cut short is simply made again."""
    from traynotify.features.phone.ntfy import Ntfy

    ntfy = Ntfy(connection)
    latest = ntfy.latest(connection.topic)
    if abs(ntfy.now - now) > _CLOCKS_MAY_DIFFER:
        raise UserError(
            _("This computer's clock and the server's differ. Check the date and time.")
        )
    wanted = {ntfy.id_of(each.target): each for each in order.wanted}
    answered = set(map(ntfy.id_of, order.answered))
    unwanted = answered.union(map(ntfy.id_of, order.sent)) - wanted.keys()
    ntfy.cancel(
        connection.topic,
        [
            key
            for key, each in latest.items()
            if key in unwanted and each.is_message
            if key in answered or each.at > ntfy.now - _MAY_BE_UNSENT_FOR
        ],
    )
    for key, ring in wanted.items():
        there, is_agreed, is_overdue = latest.get(key), ring in order.agreed, ring.at <= ntfy.now
        if is_overdue and (there or is_agreed):
            continue  # it has rung, or is about to
        if there and (is_agreed or there.says(ring)):
            continue  # any change since we agreed is the doing of a computer with later news
        ntfy.schedule(ring)


def collect(
    connection: Connection, dues: dict[Target, datetime], taken_back: list[str]
) -> list[Answer]:
    """Whatever else was posted to that topic is no answer."""
    from traynotify.features.phone.ntfy import Ntfy

    ntfy = Ntfy(connection)
    proofs = {ntfy.proof_of(target): target for target in dues}
    posted = [each for each in ntfy.poll(connection.answers) if each.message in proofs]
    ntfy.cancel(connection.answers, {e.sequence_id for e in posted if e.id in taken_back} - {""})
    return [
        Answer(each.id, target := proofs[each.message], ntfy.pressed_at(each, dues[target]))
        for each in posted
    ]


def cancel_all(connection: Connection) -> None:
    from traynotify.features.phone.ntfy import Ntfy

    ntfy = Ntfy(connection)
    latest = ntfy.latest(connection.topic)
    unsent = ntfy.now - _MAY_BE_UNSENT_FOR
    ntfy.cancel(connection.topic, [k for k, e in latest.items() if e.is_message and e.at > unsent])
