"""Everyday commands, sent to the running app before click and the rules have been loaded.

Status bars and hot keys call these. Each function returns the exit code, or None if nothing was
carried out, and then the full command takes over. A test holds both to the same requests.
"""

import os
import sys
from collections.abc import Sequence

from traynotify.store.channel import transport
from traynotify.store.channel.limits import LARGEST_REQUEST

_QUERIES = ("status", "why", "day", "report")


def take(arguments: Sequence[str]) -> int | None:
    if sys.platform == "win32":
        return None
    else:  # noqa: RET505 - mypy skips other systems' code by these branches
        return _print_status() if arguments == ["status", "--json"] else _say_reply(arguments)


def request_for(arguments: Sequence[str]) -> tuple[str, dict[str, object]] | None:
    if any(each.startswith("-") or not each.isprintable() for each in arguments):
        return None
    match arguments:
        case [name] if name in (*_QUERIES, "reset", "resume"):
            return name, {}
        case ["done" | "snooze" as name, *words]:
            return name, {"words": words, "or_latest": True}
        case ["drink" | "pause" | "remind" | "break" as name, *words]:
            return name, {"words": words}
        case ["quiet", "on" | "off" as switch]:
            return "quiet", {"words": [switch]}
        case ["timer", length, *rest] if length[:1].isdigit():
            return "timer.start", {"words": [length, *rest]}
    return None


def _state_folder() -> str:
    """A guess, which spares loading platformdirs."""
    if sys.platform == "darwin":
        usual = "~/Library/Application Support"
    else:
        named = os.environ.get("XDG_STATE_HOME", "")
        usual = named if os.path.isabs(named) else "~/.local/state"
    return os.path.expanduser(os.environ.get("TRAYNOTIFY_HOME") or f"{usual}/traynotify")


def _print_status() -> int | None:
    request = b'{"command":"status","bare":true}'
    answer = transport.send(_state_folder(), request, is_query=True, to_any=True)
    if answer == b"":
        return _explain(answer)
    if not (answer and answer.startswith(b'{"running"')):
        return None
    answer += b"\n"
    try:
        while answer:
            answer = answer[os.write(1, answer) :]
    except OSError:
        return 1  # nobody is reading
    return 0


def _say_reply(arguments: Sequence[str]) -> int | None:
    if not (request := request_for(arguments)):
        return None
    import json

    from traynotify.cli.terminal import streams

    name, args = request
    if len(message := json.dumps({"command": name, "args": args}).encode()) >= LARGEST_REQUEST:
        return None
    try:
        answer = transport.send(_state_folder(), message, is_query=name in _QUERIES)
    except transport.OtherVersionError:
        return None
    if answer is None or (reply := json.loads(answer or "{}")).get("closed"):
        return None
    told_apart = {"error", "remedy"} | (set() if name == "status" else {"warnings"})
    streams.prepare_streams()
    try:
        if not answer or told_apart & reply.keys():
            return _explain(answer)
        streams.say(reply.get("text", ""))
    except BrokenPipeError:
        streams.drop_the_rest()
        return 1
    return 0


def _explain(answer: bytes) -> int:
    """An error, a warning or advice needs the rest after all."""
    from traynotify.app.client import reply_in
    from traynotify.cli.common import show
    from traynotify.cli.terminal import printing
    from traynotify.store.paths import find_folders
    from traynotify.store.settings_file import speak_as_chosen

    speak_as_chosen(find_folders())
    if (reply := reply_in(answer)).error:
        printing.complain(reply.error)
        return 1
    show(reply)
    return 0
