"""events: a JSON line as each thing happens."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import Any

import click
import msgspec

from traynotify.app import client
from traynotify.app.commands import Reply, Request
from traynotify.app.commands.feed import EVENTS, Batch, Cursor, status_line
from traynotify.cli.common import print_json
from traynotify.core.errors import UserError
from traynotify.core.events import Hold
from traynotify.i18n import _
from traynotify.store.channel import transport
from traynotify.store.channel.limits import NotListeningError
from traynotify.store.paths import find_folders

LONGEST_SILENCE = 90.0
"""Seconds. The app answers once a minute, with news or without."""
LOOKS_FOR_THE_APP_EVERY = 1.0


@click.command(help=_("Print a line of JSON as each thing happens, until you end it."))
def events() -> None:
    status = None
    for line in _with_every_break_ended(_lines()):
        if line["event"] == "status":
            status, before = {**line, "at": None}, status
            if status == before:  # told again for the sake of a new reader
                continue
        print_json(line)
        sys.stdout.flush()


def _with_every_break_ended(lines: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """An app that is killed cannot say so, and whoever dimmed a lamp would wait for good."""
    under_way = None
    for line in lines:
        if line["event"] in ("break_started", "break_ended"):
            under_way = line if line["event"] == "break_started" else None
        elif line["event"] == "status":
            if under_way and not line["break"]:
                ended = {"event": "break_ended", "reminder": under_way["reminder"]}
                yield {"at": line["at"], **ended, "reason": Hold.NOT_RUNNING}
            if not line["break"] or line["break"]["phase"] != "warning":
                under_way = line["break"]  # also one that began before this reader did
        yield line


def _lines() -> Iterator[dict[str, Any]]:
    cursor = Cursor()
    while True:
        if batch := _fetch(cursor):
            if batch.lost:
                at = batch.lines[0]["at"]
                yield {"at": at, "event": "lost", "reminder": None, "count": batch.lost}
            yield from batch.lines
            cursor = batch.cursor
            continue
        time.sleep(0.1)  # an app that is quitting still takes connections for a moment
        if not client.is_running():
            yield status_line(client.open_files())
            cursor = Cursor("ended")
            while not client.is_running():
                time.sleep(LOOKS_FOR_THE_APP_EVERY)


def _fetch(cursor: Cursor) -> Batch | None:
    request = msgspec.json.encode(Request(EVENTS, msgspec.to_builtins(cursor)))
    try:
        answer = transport.ask(find_folders().state, request, LONGEST_SILENCE)
    except (NotListeningError, OSError):
        return None
    reply = msgspec.json.decode(answer, type=Reply[Batch | None])
    if reply.error:
        raise UserError(reply.error)
    return reply.data
