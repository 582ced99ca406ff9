"""A server's port and key. Whoever can read them from window.json can make links to it."""

import hmac
import secrets
import time
from pathlib import Path

import msgspec
from msgspec import Struct

from traynotify import __version__
from traynotify.store.files import read_file, write_file
from traynotify.store.paths import Folders

LOOPBACK = "127.0.0.1"
COOKIE_NAME = "traynotify"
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
    def path(self) -> str:
        """As secret as the cookie: see `secret_path`. A server of another version has another."""
        return "/" + self._signature(f"path {__version__}")[:24]

    @property
    def root(self) -> str:
        return self.origin + self.path

    @property
    def cookie(self) -> str:
        return self._signature("cookie")

    def link(self, page: str) -> str:
        claim = f"{int(time.time()) + TOKEN_SECONDS}.{secrets.token_hex(8)}"
        return f"{self.root}/enter?page={page}&token={claim}.{self._signature(claim)}"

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
