"""routes.json: what the user agreed to send, and where. No address ever reaches a message."""

import os
import re
from datetime import date, timedelta
from typing import Literal

from msgspec import Struct, field

from traynotify.core.errors import Problem, UserError
from traynotify.core.language import wording
from traynotify.core.language.parsing import parse_duration
from traynotify.core.language.text import plain
from traynotify.features.forwarding import routes_path, topics
from traynotify.i18n import _
from traynotify.store.files import is_exposed, remove_file
from traynotify.store.paths import Folders
from traynotify.store.versioned import DamagedError, VersionedFile

MAX_ROUTES = 20
LONGEST_ADDRESS = 4000

When = Literal["always", "away", "unanswered"]


class Route(Struct, frozen=True, omit_defaults=True, kw_only=True):
    where: str
    """The service, and perhaps its host. Safe to show."""
    send: tuple[str, ...]
    when: When
    escalate_after: str = ""
    address: str = ""
    variable: str = ""
    seal: str = ""
    """A digest of the address that the user said yes to."""
    added: date

    def __post_init__(self) -> None:
        try:
            self.delay()
        except UserError:
            raise ValueError("escalate_after") from None

    def __repr__(self) -> str:
        return f"<Route to {self.where}>"

    def delay(self) -> timedelta | None:
        """How long something must go unanswered, if that is what the route waits for."""
        return parse_duration(self.escalate_after) if self.when == "unanswered" else None

    def destination(self) -> str:
        if self.variable:
            text = _("{service}, at the address in the variable {variable}")
            return plain(text.format(service=self.where, variable=self.variable))
        return plain(self.where)

    def timing(self) -> str:
        if delay := self.delay():
            return _("once unanswered for {duration}").format(duration=wording.duration(delay))
        return _("only while you are away") if self.when == "away" else _("always")

    def lines(self) -> list[str]:
        return [
            _("To: {destination}").format(destination=self.destination()),
            _("Sends: {topics}").format(topics="; ".join(map(topics.describe, self.send))),
            _("When: {timing}").format(timing=self.timing()),
        ]


class _Content(Struct):
    salt: str = field(default_factory=lambda: os.urandom(16).hex())
    routes: dict[str, Route] = {}


class Routes:
    """Raises UserError if the file cannot be read."""

    def __init__(self, folders: Folders) -> None:
        self._file = VersionedFile(routes_path(folders), _Content)
        try:
            self._content = self._file.load() or _Content()
        except DamagedError as error:
            # From None, as the cause may quote the file.
            fix = _("Remove it, and add your routes again.")
            raise UserError(f"{error} {fix}", "forward add NAME") from None
        self.by_name = self._content.routes

    def get(self, name: str) -> Route:
        if route := self.by_name.get(name := checked_name(name)):
            return route
        raise UserError(_("There is no route {name}.").format(name=name), "forward list")

    def address(self, name: str) -> str:
        """The secret, if it is still the one that the user agreed to."""
        route, path = self.get(name), self._file.path
        address = os.environ.get(route.variable, "").strip() if route.variable else route.address
        if not address and route.variable:
            message = _(
                "The route {name} needs the variable {variable}. Set it where traynotify starts."
            )
        elif self.digest(address) != route.seal:
            message = _("The address of the route {name} has changed. Agree to the new one.")
            raise UserError(message.format(name=name), f"forward add {name}")
        elif route.address and is_exposed(path):
            message = _("Other users can read {path}, so nothing is sent. Run `chmod 600` on it.")
        else:
            return address
        raise UserError(message.format(name=name, variable=plain(route.variable), path=path))

    def problem(self, name: str) -> Problem | None:
        try:
            self.address(name)
        except UserError as error:
            return error.problem
        return None

    def digest(self, text: str) -> str:
        from hashlib import blake2b

        salted = (self._content.salt + text).encode(errors="backslashreplace")
        return blake2b(salted, digest_size=16).hexdigest()

    def fingerprint(self, name: str) -> str | None:
        if (route := self.by_name.get(name)) is None:
            return None
        return self.digest(f"{route.variable}\n{route.address}\n{route.seal}")

    def put(self, name: str, route: Route) -> None:
        if name not in self.by_name and len(self.by_name) >= MAX_ROUTES:
            message = _("There are {limit} routes already. Remove one first.")
            raise UserError(message.format(limit=MAX_ROUTES))
        self.by_name[name] = route
        self._file.save(self._content)

    def remove(self, name: str) -> None:
        """With the last route the file goes, and so forwarding is off."""
        self.get(name)
        del self.by_name[checked_name(name)]
        if self.by_name:
            self._file.save(self._content)
        else:
            remove_file(self._file.path)


def checked_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w-]{0,39}", name):  # not quoted: it may be a misplaced address
        raise UserError(_("A route's name is up to 40 letters, digits, - or _, such as phone."))
    return name.lower()


def describe(folders: Folders, name: str) -> str | None:
    """Where a route leads, with no secret in it. None if there is no such route to be read."""
    try:
        return Routes(folders).get(name).destination()
    except UserError:
        return None


def fingerprint(folders: Folders, name: str) -> str | None:
    """Changes when the destination does, and does not depend on the caller's environment."""
    try:
        return Routes(folders).fingerprint(checked_name(name))
    except UserError:
        return None
