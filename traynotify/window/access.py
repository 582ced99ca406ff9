"""A server's port and key. Whoever can read them from window.json can make links to it."""

import hmac
import secrets
import time
from pathlib import Path

import msgspec
from msgspec import Struct

from traynotify.store.files import read_file, write_file
from traynotify.store.paths import Folders

LOOPBACK = "127.0.0.1"
TOKEN_SECONDS = 600


class Access(Struct, frozen=True):
    port: int
    key: str
    pid: int = 0
    version: int = 1

    @property
    def host(self) -> str:
        return f"{LOOPBACK}:{self.port}"

    @property
    def origin(self) -> str:
        return f"http://{self.host}"

    @property
    def cookie_name(self) -> str:
        """Browsers share cookies between ports, so two windows need two names."""
        return f"traynotify-{self.port}"

    @property
    def cookie(self) -> str:
        return self._signature("cookie")

    def link(self, page: str) -> str:
        claim = f"{int(time.time()) + TOKEN_SECONDS}.{secrets.token_hex(8)}"
        return f"{self.origin}/enter?page={page}&token={claim}.{self._signature(claim)}"

    def accepts_token(self, token: str) -> bool:
        """Whether it is ours and fresh. The guard remembers which ones are spent."""
        claim, _dot, signature = token.rpartition(".")
        expiry = claim.partition(".")[0]
        is_ours = _same(signature, self._signature(claim))
        return is_ours and expiry.isdecimal() and time.time() < int(expiry)

    def accepts_cookie(self, cookie: str) -> bool:
        return _same(cookie, self.cookie)

    def _signature(self, text: str) -> str:
        return hmac.new(self.key.encode(), text.encode(errors="replace"), "sha256").hexdigest()


def _same(given: str, wanted: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), wanted.encode())


def access_file(folders: Folders) -> Path:
    return folders.state / "window.json"


def publish(folders: Folders, access: Access) -> None:
    write_file(access_file(folders), msgspec.json.encode(access))


def published(folders: Folders) -> Access | None:
    try:
        return msgspec.json.decode(read_file(access_file(folders)) or b"", type=Access)
    except (msgspec.MsgspecError, ValueError):
        return None  # missing or damaged: the next server writes it afresh
