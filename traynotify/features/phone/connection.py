"""phone.json: the server, and the secrets that lead to the user's phone."""

from contextlib import suppress
from typing import Annotated
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta, Struct

from traynotify.core.errors import UserError
from traynotify.features.phone import connection_path
from traynotify.i18n import _
from traynotify.store import exchange
from traynotify.store.files import is_exposed
from traynotify.store.paths import Folders
from traynotify.store.versioned import DamagedError, VersionedFile

_SHARED_AS = "phone"

Secret = Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]


class Topics(Struct, frozen=True):
    """All that synced computers share. With no server in it, the folder cannot name a host."""

    topic: Secret
    """The phone subscribes to it."""
    answers: Secret
    """The topic that a Done button posts to."""
    key: Secret
    """Turns a dose into an id that tells nothing. The server never gets it."""


class Connection(Topics, frozen=True):
    server: str

    def __post_init__(self) -> None:
        if _server(self.server) != self.server:
            raise ValueError("server")

    @property
    def topics(self) -> Topics:
        return Topics(self.topic, self.answers, self.key)

    @property
    def host(self) -> str:
        """Safe to show."""
        return urlsplit(self.server).netloc

    @property
    def subscribe(self) -> str:
        return f"{self.server}/{self.topic}"


def checked_server(typed: str) -> str:
    typed = typed.strip().strip("<>\"'")
    if "@" in typed:
        raise UserError(_("A server that needs a login cannot be used. Choose one without."))
    if server := _server(typed if "://" in typed else f"https://{typed}", "idna"):
        return server
    raise UserError(_("That is not a server's address. Write it like https://ntfy.example.org."))


def _server(text: str, codec: str = "ascii") -> str | None:
    """A stored one is in ASCII already, so the tray loads no other codec."""
    with suppress(ValueError):
        url = urlsplit(text)
        is_plain = text.isprintable() and not set(text) & set(" @?#\\") and len(text) <= 200
        if is_plain and url.scheme in ("https", "http") and url.hostname and url.port != 0:
            host = url.netloc.encode(codec).decode().lower()
            return f"{url.scheme}://{host}{url.path.rstrip('/')}"
    return None


def stored(folders: Folders) -> Connection | None:
    path = connection_path(folders)
    try:
        connection = VersionedFile(path, Connection).load()
    except DamagedError as error:
        raise UserError(error.problem, "phone disconnect") from None
    if connection and is_exposed(path):
        message = _("Other users can read {path}, so nothing is sent. Run `chmod 600` on it.")
        raise UserError(message.format(path=path))
    return connection


def required(folders: Folders) -> Connection:
    if connection := stored(folders):
        return connection
    raise UserError(_("No phone is connected."), "phone connect")


def store(folders: Folders, connection: Connection) -> None:
    VersionedFile(connection_path(folders), Connection).save(connection)


def share(folders: Folders, topics: Topics | None) -> None:
    exchange.offer(folders, _SHARED_AS, msgspec.json.encode(topics).decode() if topics else None)


def is_shared(folders: Folders) -> bool:
    return bool(_offered(folders))


def has_company(folders: Folders) -> bool:
    """Whether another computer says that it uses these topics."""
    others = exchange.received(folders, _SHARED_AS).values()
    return bool(others) and _offered(folders) in others


def _offered(folders: Folders) -> str | None:
    return exchange.offered_file(folders).load_or_start_afresh().texts.get(_SHARED_AS)


def of_other_computers(folders: Folders) -> list[Topics]:
    found = []
    for text in exchange.received(folders, _SHARED_AS).values():
        with suppress(msgspec.MsgspecError):  # it is input, and may be from a newer version
            found.append(msgspec.json.decode(text, type=Topics))
    return found
