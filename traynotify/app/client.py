"""Runs a command: in the app if it is running, and otherwise here, on the files."""

import json
import time
from typing import TYPE_CHECKING

import msgspec

from traynotify.app import commands
from traynotify.app.commands import Access, Reply, Request
from traynotify.core.errors import UserError
from traynotify.i18n import _
from traynotify.store.channel import transport
from traynotify.store.channel.limits import LARGEST_REQUEST, NotListeningError
from traynotify.store.lock import Lock
from traynotify.store.paths import Folders, find_folders

if TYPE_CHECKING:
    from traynotify.app.service import Service

TIMEOUT = 20.0


class NotRunningError(UserError):
    def __init__(self) -> None:
        super().__init__(_("traynotify is not running. Start it with `traynotify`."))


def call(command: str, /, **args: object) -> Reply:
    """Raises UserError. Once it returns, what the command changed is on disk."""
    folders, request = find_folders(), Request(command, args)
    access, lock = commands.access_of(command), Lock(folders.state)
    deadline = time.monotonic() + TIMEOUT
    while (reply := _ask_app(folders, request)) is None:
        if access is Access.APP:
            raise NotRunningError
        if access is Access.READ:
            reply = commands.run(open_files(folders), request)
            break
        if lock.acquire():
            try:
                reply = _run_on_files(folders, request, access)
                break
            finally:
                lock.release()
        if time.monotonic() > deadline:
            raise _no_answer()
        time.sleep(0.01)
    if reply.error:
        raise UserError(reply.error)
    return reply


def is_running() -> bool:
    return transport.is_listening(find_folders().state)


def wait_until_gone() -> None:
    """The lock is the last thing that the app lets go of."""
    lock, deadline = Lock(find_folders().state), time.monotonic() + 5
    while not lock.acquire() and time.monotonic() < deadline:
        time.sleep(0.02)
    lock.release()


def open_files(folders: Folders | None = None, *, may_write: bool = False) -> "Service":
    """The files as they stand now. The app saves every change, so this is true while it runs too."""
    from traynotify.app.clock import SystemZone, utc_now
    from traynotify.app.service import Service
    from traynotify.core.events import Tick

    service = Service(
        folders or find_folders(), utc_now(), SystemZone().current(), may_write=may_write
    )
    service.send(Tick())
    return service


def _ask_app(folders: Folders, request: Request) -> Reply | None:
    # Bytes that the terminal's encoding could not read become question marks.
    message = json.dumps(msgspec.structs.asdict(request), ensure_ascii=False).encode(
        errors="replace"
    )
    if len(message) >= LARGEST_REQUEST:
        raise UserError(_("That is more than 1 MiB of text. Shorten it."))
    try:
        reply = msgspec.json.decode(transport.ask(folders.state, message, TIMEOUT), type=Reply)
    except NotListeningError:
        return None
    except (OSError, msgspec.MsgspecError) as error:
        if commands.access_of(request.command) is Access.READ and not isinstance(
            error, TimeoutError
        ):
            return None
        raise _no_answer() from error  # it may have been carried out, so it is not sent again
    return None if reply.closed else reply


def _run_on_files(folders: Folders, request: Request, access: Access) -> Reply:
    service = open_files(folders, may_write=True)
    reply = commands.run(service, request)
    service.save()
    if access is Access.STATE and not service.state_is_saved and not reply.error:
        return Reply(error=service.save_problem)
    if not reply.error:
        service.settings_file.thin_snapshots()
    news = [*service.problems(), *service.news()]
    reply.warnings += [each for each in news if each not in reply.warnings]
    return reply


def _no_answer() -> UserError:
    return UserError(
        _("The app did not answer. See with `traynotify status` whether it took effect.")
    )
