"""The files that the app alone writes: JSON objects with a format version.

A rewrite drops any key that it does not know, so a new key needs a new version.
"""

import logging
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from traynotify.core.errors import UserError
from traynotify.i18n import _
from traynotify.store.files import MIB, CannotReadError, read_file, set_aside, write_file

log = logging.getLogger(__name__)

LARGEST_FILE = 16 * MIB
T = TypeVar("T", bound=msgspec.Struct)
Upgrade = Callable[[dict[str, Any]], None]
"""Turns a document of one format version into one of the next, in place."""


class NewerVersionError(UserError):
    pass


class DamagedError(UserError):
    pass


def check_version(document: Mapping[str, Any], path: Path | str, newest: int) -> int:
    """The format version of one of the app's files, of the settings, or of an import."""
    version = str(document.get("version", 1)).removesuffix(".0")
    if version in map(str, range(1, newest + 1)):
        return int(version)
    if version.isdecimal() and version.strip("0"):
        message = _(
            "{path} is from a newer traynotify (format {version}), and is left as it is. Update traynotify."
        )
        raise NewerVersionError(message.format(path=path, version=version[:9]))
    raise UserError(f"{path}: " + _('"version" must be {version}.').format(version=newest))


def upgraded(document: dict[str, Any], path: Path, upgrades: Sequence[Upgrade]) -> dict[str, Any]:
    """In place, and without its version."""
    for upgrade in upgrades[check_version(document, path, len(upgrades) + 1) - 1 :]:
        upgrade(document)
    document.pop("version", None)
    return document


class VersionedFile(Generic[T]):
    def __init__(self, path: Path, shape: type[T], upgrades: Sequence[Upgrade] = ()) -> None:
        """Each of the `upgrades` adds one to the file's format version, which starts at 1."""
        self.path = path
        self._shape = shape
        self._upgrades, self._version = upgrades, len(upgrades) + 1
        self._can_be_spared = False
        self.failure: UserError | None = None
        """Why the file could not be loaded. While it stands, `save` does not overwrite the file."""

    def load(self, mend: Callable[[dict[str, Any]], object] | None = None) -> T | None:
        """None if there is no file."""
        self.failure = None
        try:
            return self._load(mend)
        except (NewerVersionError, CannotReadError) as error:
            self.failure = error
            raise
        except (
            UserError,
            msgspec.MsgspecError,
            RecursionError,
            OverflowError,
            UnicodeError,
        ) as error:
            cause = f" {error}" if isinstance(error, UserError) else ""  # no library's words
            self.failure = DamagedError(_("{path} is damaged.").format(path=self.path) + cause)
            raise self.failure from error

    def load_or_start_afresh(self) -> T:
        """For a file that can be spared. The next `save` sets a damaged one aside."""
        self._can_be_spared = True
        try:
            return self.load() or self._shape()
        except UserError as error:
            log.warning("Starting afresh: %s", error)
            return self._shape()

    def _load(self, mend: Callable[[dict[str, Any]], object] | None) -> T | None:
        if (content := read_file(self.path, LARGEST_FILE)) is None:
            return None
        document = msgspec.json.decode(content.decode("utf-8-sig"), type=dict[str, Any])
        upgraded(document, self.path, self._upgrades)
        if mend:
            mend(document)
        return msgspec.convert(document, self._shape)

    def set_aside(self) -> Path:
        """Keep a damaged file under another name, which makes room for a new one."""
        aside = set_aside(self.path)
        self.failure = None
        return aside

    def save(self, value: T, *, alone: bool = True) -> None:
        if self._can_be_spared and isinstance(self.failure, CannotReadError):
            self.load_or_start_afresh()  # the obstacle may be gone
        if self._can_be_spared and isinstance(self.failure, DamagedError):
            self.set_aside()
        if self.failure:
            raise UserError(str(self.failure))
        document = {"version": self._version, **msgspec.to_builtins(value, str_keys=True)}
        content = msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n"
        write_file(self.path, content, alone=alone)
