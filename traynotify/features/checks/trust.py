"""Which file the app may run, which commands in it, and the versions to go back to."""

import json
import os
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

from msgspec import Struct

from traynotify.app.jobs import still_wanted
from traynotify.core.errors import UserError
from traynotify.features.checks import trust_path
from traynotify.features.checks.model import Check, Heartbeat
from traynotify.i18n import _
from traynotify.store.files import PRIVATE, read_file, remove_file, write_file
from traynotify.store.paths import Folders
from traynotify.store.settings_file import SNAPSHOT_FILES
from traynotify.store.versioned import DamagedError, VersionedFile

Fingerprints = Callable[[str], str | None]
"""From a route's name to a value that changes when its destination does."""


class Terms(Struct, frozen=True):
    """What the user says yes to. Conditions, summaries and timing are no part of it."""

    path: str
    seals: dict[str, str]
    """For each check, a digest of what it runs, with what, and where its alerts go."""
    output: str | None

    @property
    def digest(self) -> str:
        return _digest([self.path, self.seals, self.output])


class Trust(Struct, frozen=True):
    terms: Terms
    number: int
    """Of its version."""


class Version(Struct, frozen=True):
    terms: Terms
    content: bytes
    previous: int | None


def full_path(path: Path) -> Path:
    """The folder's links are followed. The file's own is not, so its commands run where it is seen."""
    return Path(os.path.realpath(path.absolute().parent), path.name)


def terms_of(heartbeat: Heartbeat, fingerprint: Fingerprints) -> Terms:
    routes = {name: fingerprint(name) for name in {each.route for each in heartbeat.checks} if name}

    def seal(check: Check) -> str:
        commands, env = [probe.command for probe in check.probes], check.env
        variables = [env.everything, env.names, env.values]
        route = [check.route, routes.get(check.route or "")]
        return _digest([str(heartbeat.path), commands, variables, route])

    seals = {check.name: seal(check) for check in heartbeat.checks}
    return Terms(str(heartbeat.path), seals, heartbeat.output)


def _digest(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


class TrustStore:
    """Every method may raise UserError. Those that write are for the holder of the lock."""

    def __init__(self, folders: Folders) -> None:
        self._path = trust_path(folders)
        self._versions = folders.state / "trusted"

    def load(self) -> Trust | None:
        try:
            return VersionedFile(self._path, Trust).load()
        except DamagedError as error:
            message = _("No check runs until you trust it again.")
            raise DamagedError(f"{error} {message}", "check trust") from error

    def grant(self, terms: Terms, content: bytes) -> None:
        file = VersionedFile(self._path, Trust)
        try:
            current = file.load()
        except DamagedError:
            current = None
            file.set_aside()
        is_same_file = current and current.terms.path == terms.path
        number = current.number if current and is_same_file else self._latest_of(terms.path)
        kept = self._version(number)
        if not (number and kept and kept.terms == terms and kept.content == content):
            previous, number = number, max(self._numbers(), default=0) + 1
            self._file(number).save(Version(terms, content, previous))
        file.save(Trust(terms, number))

    def revoke(self) -> None:
        remove_file(self._path)

    def roll_back(self) -> tuple[Path, Path | None]:
        """Restore the latest trusted version that differs. Return its path, and the replaced one's."""
        if not (trust := self.load()):
            raise UserError(_("No file is trusted, so there is nothing to go back to."))
        path, number = Path(trust.terms.path), trust.number
        content = read_file(path, limit=64 * 1024 * 1024)  # too large is one reason to go back
        version = self._version(number)
        while version and version.content == content:
            number = min(version.previous or 0, number - 1)
            version = self._version(number)
        if not version:
            message = _("{path} has no earlier trusted version. It is left as it is.")
            raise UserError(message.format(path=path))
        if not still_wanted():
            return path, None
        aside = None if content is None else _keep_beside(path, content)
        write_file(path, version.content, mode=PRIVATE if content is None else None)
        VersionedFile(self._path, Trust).save(Trust(version.terms, number))
        return path, aside

    def _file(self, number: int) -> VersionedFile[Version]:
        return VersionedFile(self._versions / f"{number:08}.json", Version)

    def _version(self, number: int | None) -> Version | None:
        try:
            return self._file(number).load() if number else None
        except DamagedError:
            return None  # the trail ends here, which must not stop a new version

    def _numbers(self) -> list[int]:
        return sorted(
            (int(path.stem) for path in self._versions.glob(SNAPSHOT_FILES)), reverse=True
        )

    def _latest_of(self, path: str) -> int | None:
        versions = ((number, self._version(number)) for number in self._numbers())
        return next((number for number, each in versions if each and each.terms.path == path), None)


def _keep_beside(path: Path, content: bytes) -> Path:
    number = 1
    while os.path.lexists(aside := path.with_name(f"{path.name}.replaced-{number}")):
        number += 1
    write_file(aside, content)
    return aside
