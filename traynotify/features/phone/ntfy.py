"""ntfy's HTTP interface. An address holds a topic, so no library's error is passed on."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import Annotated
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta, Struct
from urllib3 import Retry

from traynotify.app import web
from traynotify.core.clock.localtime import HOUR, SECOND
from traynotify.core.errors import UserError
from traynotify.features.phone.connection import Connection
from traynotify.features.phone.plan import SOONEST, Ring, Target
from traynotify.features.phone.seals import sealed
from traynotify.i18n import _
from traynotify.store.files import MIB

LARGEST_REPLY = 2 * MIB
ANSWERS_WAIT = 71 * HOUR
"""A message is kept for 12 hours after its time, and one with a delay can be read at once. So this
delay keeps an answer over a weekend."""
_IN_TRANSIT = 5 * SECOND
_NO_RETRIES = Retry(total=0, redirect=False, respect_retry_after_header=False)

_Id = Annotated[str, Meta(pattern=r"\A[-_A-Za-z0-9]{0,64}\Z")]


class Posted(Struct, frozen=True):
    id: _Id
    event: str
    time: Annotated[int, Meta(ge=10**9, le=10**10)]
    sequence_id: _Id = ""
    title: str = ""
    message: str = ""

    @property
    def at(self) -> datetime:
        return datetime.fromtimestamp(self.time, UTC)

    @property
    def is_message(self) -> bool:
        return self.event == "message"

    def says(self, ring: Ring) -> bool:
        is_alike = (self.title, self.message) == (ring.title, ring.text)
        return is_alike and abs(self.at - ring.at) < SECOND


class Ntfy:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._clock_error = timedelta(0)
        self._way = web.way_to(urlsplit(connection.server))

    @property
    def now(self) -> datetime:
        """By the server's clock, once it has replied."""
        return datetime.now(UTC) + self._clock_error

    def id_of(self, target: Target) -> str:
        """The same on each computer, so that any of them can replace or cancel the message."""
        return self._sealed("id", target)

    def proof_of(self, target: Target) -> str:
        """What its button posts. No other dose's can be worked out from it."""
        return self._sealed("done", target)

    def _sealed(self, purpose: str, target: Target) -> str:
        text = f"{purpose} {target.day} {target.slot} {target.reminder}"
        return sealed(self._connection.key, text)

    def poll(self, topic: str) -> list[Posted]:
        """What was delivered lately, and what waits."""
        return self._ask("GET", f"{topic}/json?poll=1&sched=1")

    def latest(self, topic: str) -> dict[str, Posted]:
        """The last word on each id: a message, or that it was cancelled. A test has no id."""
        in_order = sorted(self.poll(topic), key=lambda each: (each.time, not each.is_message))
        return {each.sequence_id: each for each in in_order if each.sequence_id}

    def post(self, topic: str, **fields: object) -> None:
        reply = self._ask("POST", "", msgspec.json.encode({"topic": topic, **fields}))
        if not reply:
            raise _not_ntfy()
        if reply[0].sequence_id != fields.get("sequence_id", ""):
            raise _cannot_cancel()

    def schedule(self, ring: Ring) -> None:
        connection, key = self._connection, self.id_of(ring.target)
        is_near = ring.at - self.now < SOONEST + _IN_TRANSIT
        delay = _in_seconds(max(ring.at - self.now, SOONEST + SECOND))
        button = {
            "action": "http",
            "label": ring.button,
            "url": f"{connection.server}/{connection.answers}/{key}",
            "method": "POST",
            "headers": {"In": _in_seconds(ANSWERS_WAIT)},
            "body": self.proof_of(ring.target),
            "clear": True,
        }
        self.post(
            connection.topic,
            sequence_id=key,
            delay=delay if is_near else str(int(ring.at.timestamp())),
            title=ring.title,
            message=ring.text,
            actions=[button],
        )

    def pressed_at(self, answer: Posted, due: datetime) -> datetime:
        """A phone's app might leave out the button's delay."""
        was_delayed = answer.at > self.now + HOUR or answer.at - ANSWERS_WAIT >= due
        return answer.at - ANSWERS_WAIT if was_delayed else answer.at

    def cancel(self, topic: str, ids: Collection[str]) -> None:
        """An old server may report success and cancel nothing, so this looks again."""
        for each in ids:
            self._ask("DELETE", f"{topic}/{each}")
        left = self.poll(topic) if ids else []
        if any(e.is_message and e.sequence_id in ids and e.at > self.now for e in left):
            raise _cannot_cancel()

    def examine(self) -> None:
        """Try all that is needed later, on the topic that no phone hears."""
        topic, key = self._connection.answers, "trial"
        self.post(topic, sequence_id=key, delay=_in_seconds(ANSWERS_WAIT), message=key)
        if key not in self.latest(topic):
            raise _cannot_cancel()
        self.cancel(topic, [key])

    def _ask(self, method: str, path: str, body: bytes | None = None) -> list[Posted]:
        try:
            with self._way.urlopen(
                method,
                f"{self._connection.server}/{path}",
                body=body,
                redirect=False,
                retries=_NO_RETRIES,
                timeout=60,  # the job's is shorter
                preload_content=False,
            ) as response:
                content = response.read(LARGEST_REPLY + 1)
            if date := response.headers.get("Date"):
                self._clock_error = parsedate_to_datetime(date) - datetime.now(UTC)
        except Exception as error:  # noqa: BLE001 - a traceback could show a topic
            raise UserError(web.explained(error)) from None
        return read_reply(method, response.status, content)


def read_reply(method: str, status: int, content: bytes) -> list[Posted]:
    if status != HTTPStatus.OK:
        raise _refusal(method, status)
    if len(content) > LARGEST_REPLY:
        raise UserError(_("The server's answer is too large. Disconnect, and connect again."))
    try:
        return msgspec.json.Decoder(Posted).decode_lines(content)
    except (msgspec.MsgspecError, RecursionError, UnicodeError):
        raise _cannot_cancel() if method == "DELETE" else _not_ntfy() from None


def _in_seconds(length: timedelta) -> str:
    return f"{length // SECOND}s"


def _refusal(method: str, status: int) -> UserError:
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        message = _("The server takes no more messages for now ({status}). Try again later.")
    elif status in (401, 403):
        message = _("The server refuses access ({status}). Choose one that needs no login.")
    elif status >= 500:
        message = _("The server answered with the status {status}. Try again later.")
    elif method == "DELETE":
        return _cannot_cancel()
    elif status == HTTPStatus.BAD_REQUEST:
        message = _("The server refuses the message ({status}). It must allow a delay of 3 days.")
    else:
        return _not_ntfy()
    return UserError(message.format(status=status))


def _not_ntfy() -> UserError:
    return UserError(_("No ntfy server answers there. Check the address and the network."))


def _cannot_cancel() -> UserError:
    message = _(
        "This server cannot cancel a message, so your phone would ring for what you have "
        "answered. It needs ntfy 2.16 or newer."
    )
    return UserError(message)
