"""The trusted file as it stands now: which of its checks may run, and which wait for a yes."""

from hashlib import sha256
from pathlib import Path

from msgspec import Struct

from traynotify.app.feature import Host
from traynotify.app.jobs import on_drive
from traynotify.core.errors import Problem, UserError
from traynotify.core.language.text import plain
from traynotify.features.checks import tree_path, trust_path
from traynotify.features.checks.file.nodes import Tree
from traynotify.features.checks.file.reader import heartbeat_of, parse_tree
from traynotify.features.checks.model import Check, Heartbeat
from traynotify.features.checks.output import summary_path
from traynotify.features.checks.trust import Terms, TrustStore, terms_of
from traynotify.features.forwarding import routes_path
from traynotify.i18n import _
from traynotify.store.files import CannotReadError, read_file, stamp_of
from traynotify.store.paths import Folders
from traynotify.store.saved_state import SavedState


class Trusted(Struct, frozen=True):
    path: Path | None = None
    heartbeat: Heartbeat | None = None
    """None while the file cannot be read."""
    seals: dict[str, str] = {}
    """Of the checks that may run."""
    output: Path | None = None
    problem: Problem | None = None

    @property
    def checks(self) -> list[Check]:
        return self.heartbeat.enabled if self.heartbeat else []

    @property
    def runnable(self) -> list[Check]:
        return [check for check in self.checks if check.name in self.seals]


def present_terms(folders: Folders, heartbeat: Heartbeat) -> Terms:
    def fingerprint(route: str) -> str | None:
        from traynotify.features.forwarding import routes

        return routes.fingerprint(folders, route)

    return terms_of(heartbeat, fingerprint)


class TrustedFile:
    def __init__(self, host: Host) -> None:
        self._host = host
        self.tree = SavedState(tree_path(host.folders), Tree)
        """Kept by the app, so that a launch parses no file that has not changed."""
        self._latest = Trusted()
        self._stamp: object = None
        self._terms_stamp: object = None

    def terms_have_changed(self) -> bool:
        """Whether trust or a route has, since the last `read`."""
        return self._terms_stamp != self._stamp_of_terms()

    def _stamp_of_terms(self) -> object:
        return stamp_of(trust_path(self._host.folders)), stamp_of(routes_path(self._host.folders))

    async def read(self) -> Trusted:
        """The same object as before, if nothing has changed."""
        path, terms_stamp = None, self._stamp_of_terms()
        try:
            if not (trust := TrustStore(self._host.folders).load()):
                return Trusted()
            path = Path(trust.terms.path)
            trusted = await on_drive(path, lambda: self._look(path, trust.terms, terms_stamp))
        except UserError as error:
            return _stopped(path, error)
        self._terms_stamp = terms_stamp
        return trusted

    def _look(self, path: Path, granted: Terms, terms_stamp: object) -> Trusted:
        if (stamp := (terms_stamp, stamp_of(path))) != self._stamp:
            try:
                heartbeat = heartbeat_of(self._parsed(path), path)
                terms = present_terms(self._host.folders, heartbeat)
                self._latest = _compared(heartbeat, terms, granted)
            except CannotReadError:
                raise  # another try may go better
            except UserError as error:
                self._latest = _stopped(path, error)
            self._stamp = stamp
        return self._latest

    def _parsed(self, path: Path) -> Tree:
        if not (content := read_file(path)):  # as it also is while an editor saves it
            message = _("{path} is empty or gone. Put it back, or stop trusting it.")
            raise UserError(message.format(path=path), "check untrust")
        if sha256(content).hexdigest() != self.tree.value.digest:
            self.tree.value = self._host.heavy(parse_tree, content, path)
        return self.tree.value


def _stopped(path: Path | None, cause: UserError) -> Trusted:
    return Trusted(path, problem=cause.problem.after(_("Your checks are not running.")))


def _compared(heartbeat: Heartbeat, terms: Terms, granted: Terms) -> Trusted:
    seals = {name: seal for name, seal in terms.seals.items() if granted.seals.get(name) == seal}
    waiting = [check.name for check in heartbeat.enabled if check.name not in seals]
    output = summary_path(heartbeat, heartbeat.path.parent)
    if output and terms.output != granted.output:
        output, waiting = None, [*waiting, "settings.output"]
    message = _("Changed in your checks, and waiting for your trust: {names}.")
    problem = (
        Problem(message.format(names=plain(", ".join(waiting))), "check trust") if waiting else None
    )
    return Trusted(heartbeat.path, heartbeat, seals, output, problem)
