"""The trusted file as it stands now: which of its checks may run, and which wait for a yes."""

from pathlib import Path

from msgspec import Struct

from traynotify.app.drive import NO_ANSWER, no_answer, stamp_in_time
from traynotify.core.errors import UserError
from traynotify.core.text import plain
from traynotify.features.checks.model import Check, Heartbeat
from traynotify.features.checks.output import summary_path
from traynotify.features.checks.reader import parse_heartbeat
from traynotify.features.checks.trust import Terms, TrustStore, terms_of
from traynotify.i18n import _
from traynotify.store.files import CannotReadError, read_file, stamp_of
from traynotify.store.paths import Folders


class Trusted(Struct, frozen=True):
    stamp: object = None
    """None if reading again might go better."""
    path: Path | None = None
    heartbeat: Heartbeat | None = None
    """None while the file cannot be read."""
    seals: dict[str, str] = {}
    """Of the checks that may run."""
    output: Path | None = None
    problem: str = ""

    @property
    def checks(self) -> list[Check]:
        return self.heartbeat.enabled if self.heartbeat else []

    @property
    def runnable(self) -> list[Check]:
        return [check for check in self.checks if check.name in self.seals]


def stamp_now(folders: Folders, path: Path | None) -> tuple[object, ...]:
    """Changes whenever `read_trusted` would give another answer."""
    return stamp_of(folders.trust_file), stamp_of(folders.routes_file), path and stamp_in_time(path)


def present_terms(folders: Folders, heartbeat: Heartbeat) -> Terms:
    def fingerprint(route: str) -> str | None:
        from traynotify.features.forwarding import routes

        return routes.fingerprint(folders, route)

    return terms_of(heartbeat, fingerprint)


def read_trusted(folders: Folders) -> Trusted:
    path, stamp = None, stamp_now(folders, None)
    try:
        if not (trust := TrustStore(folders).load()):
            return Trusted(stamp)
        path = Path(trust.terms.path)
        stamp = stamp_now(folders, path)
        if NO_ANSWER in stamp:
            raise UserError(no_answer(path))
        if not (content := read_file(path)):  # as it also is while an editor saves it
            message = _("{path} is empty or gone. Put it back, or run `traynotify check untrust`.")
            raise UserError(message.format(path=path))
        heartbeat = parse_heartbeat(content, path)
        terms = present_terms(folders, heartbeat)
    except UserError as error:
        problem = _("Your checks are not running.") + f" {error}"
        return Trusted(None if isinstance(error, CannotReadError) else stamp, path, problem=problem)
    seals = {
        name: seal for name, seal in terms.seals.items() if trust.terms.seals.get(name) == seal
    }
    waiting = [check.name for check in heartbeat.enabled if check.name not in seals]
    output = summary_path(heartbeat, path.parent)
    if output and terms.output != trust.terms.output:
        output, waiting = None, [*waiting, "settings.output"]
    message = _("Changed in your checks, and waiting for `traynotify check trust`: {names}.")
    problem = message.format(names=plain(", ".join(waiting))) if waiting else ""
    return Trusted(stamp, path, heartbeat, seals, output, problem)


def monitor_path(folders: Folders) -> Path:
    return folders.state / "checks.json"
