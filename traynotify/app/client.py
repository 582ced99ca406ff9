"""Runs a command: in the app if it is running, and otherwise here, on the files."""

import json
import sys
import time
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

import msgspec

from traynotify.app import clock, commands
from traynotify.app.commands import Command, Query, Reply, Request, no_answer
from traynotify.app.feature import Feature, features
from traynotify.app.service import Service
from traynotify.core.errors import NotRunningError, Problem, Problems, UserError
from traynotify.core.events import Tick
from traynotify.i18n import _
from traynotify.store.channel import transport
from traynotify.store.channel.limits import LARGEST_REQUEST
from traynotify.store.lock import Lock
from traynotify.store.paths import Folders, find_folders

D = TypeVar("D")

FEATURE_TIMEOUT = 6.0


def call(command: Command[D]) -> Reply[D]:
    """Raises UserError. Once it returns, what the command changed is on disk."""
    folders, deadline = find_folders(), time.monotonic() + transport.REPLY_TIMEOUT
    while (reply := _ask_app(folders, command) or _run_here(folders, command)) is None:
        if time.monotonic() > deadline:
            raise UserError(no_answer())
        time.sleep(0.01)
    if reply.error:
        raise UserError(reply.error)
    return reply


def is_running() -> bool:
    return transport.is_listening(find_folders().state)


def end_by_signal() -> bool:
    """For an app whose files an upgrade has replaced, so that it cannot load even `quit`."""
    if sys.platform == "linux":
        from traynotify.store.channel.unix_server import end_listener

        return end_listener(find_folders().state)
    return False


def wait_until_gone() -> None:
    """The lock is the last thing that the app lets go of."""
    lock, deadline = Lock(find_folders().state), time.monotonic() + 5
    while not lock.acquire() and time.monotonic() < deadline:
        time.sleep(0.02)
    lock.release()


def open_files(folders: Folders | None = None, *, may_write: bool = False) -> Service:
    """The files as they stand now. The app saves every change, so this is true while it runs too."""
    now, zone = clock.utc_now(), clock.SystemZone().current()
    service = Service(folders or find_folders(), now, zone, may_write=may_write)
    service.send(Tick())
    return service


def open_current_files() -> Service:
    """For a command that reads the files itself: with the app stopped, the features catch up first."""
    if any(each.works_without_app(find_folders()) for each in features()) and not is_running():
        from traynotify.app.commands.data import SaveNow

        call(SaveNow())
    return open_files()


def _ask_app(folders: Folders, command: Command[D]) -> Reply[D] | None:
    if isinstance(command, commands.LocalCommand):
        return None
    request = Request.of(command)
    # Bytes that the terminal's encoding could not read become question marks.
    text = json.dumps(msgspec.structs.asdict(request), ensure_ascii=False)
    if len(message := text.encode(errors="replace")) >= LARGEST_REQUEST:
        raise UserError(_("That is more than 1 MiB of text. Shorten it."))
    is_query, is_quit = isinstance(command, Query), request.command == "quit"
    try:
        answer = transport.send(folders.state, message, is_query=is_query, to_any=is_quit)
    except transport.OtherVersionError:
        advice = _("The running app is another version. Quit it and start it again.")
        raise UserError(advice, "quit") from None
    return None if answer is None or (reply := reply_in(answer)).closed else reply


def reply_in(answer: bytes) -> Reply[Any]:
    try:
        return msgspec.json.decode(answer, type=Reply)
    except msgspec.MsgspecError:
        return Reply(error=no_answer())  # it may have begun, so it is not sent again


def _run_here(folders: Folders, command: Command[D]) -> Reply[D] | None:
    """None while another process has the lock."""
    if isinstance(command, commands.AppCommand):
        raise NotRunningError
    lock, is_query = Lock(folders.state), isinstance(command, Query)
    is_local = isinstance(command, commands.LocalCommand)
    helpers = [] if is_local else [each for each in features() if each.works_without_app(folders)]
    if (helpers or not (is_query or is_local)) and lock.acquire():
        try:
            return _with_help(open_files(folders, may_write=True), command, helpers)
        finally:
            lock.release()
    if is_query or is_local:
        service = open_files(folders)
        return service.jobs.finish(commands.reply_to(command, service))
    return None


def _with_help(service: Service, command: Command[D], helpers: list[Feature]) -> Reply[D]:
    """Features do around the command what their watchers would have done in the app."""
    is_query = isinstance(command, Query)
    found = [e for each in helpers for e in _briefly(service, each.catch_up, is_query)]
    service.found_by_features = found
    reply = service.jobs.finish(commands.reply_to(command, service))
    service.save()
    for each in reversed(features()):  # the command may have switched one on or off
        if each.works_without_app(service.folders):
            found += _briefly(service, each.follow_up, is_query)
            service.save()
    reply = reply if is_query else _as_saved(service, command, reply)
    reply.warnings = list(dict.fromkeys(map(Problem.of, [*reply.warnings, *found])))
    return reply


def _briefly(
    service: Service, step: Callable[..., Coroutine[Any, Any, Problems]], is_query: bool
) -> Problems:
    try:
        return service.jobs.finish(step(service, is_query=is_query), FEATURE_TIMEOUT)
    except UserError as error:
        return [error.problem]


def _as_saved(service: Service, command: Command[D], reply: Reply[D]) -> Reply[D]:
    if isinstance(command, commands.StateChange) and not (service.state_is_saved or reply.error):
        return Reply(error=service.save_problem)
    if not reply.error:
        service.settings_file.thin_snapshots()
    reply.warnings = [*reply.warnings, *service.problems(), *service.past_problems()]
    return reply
