"""What a calendar of 5,000 events over ten years costs, and hostile ones. Prints Markdown tables.

    python -m tests.benchmarks.calendars

The first has the processor time and peak memory of adding each, start-up included. The second watches
the app on a throw-away desktop, while it reads the changed calendar again and again.
Exits with 1 if the calendar adds over 1 MiB to the tray, or delays a pop-up or the menu by 0.25 s.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import msgspec

from tests.benchmarks.bytecode import keep_bytecode
from tests.benchmarks.footprint import total
from tests.benchmarks.homes import event, many_events, write_calendar
from tests.real_desktop.bench import APP, Desktop
from tests.real_desktop.waiting import until
from traynotify.app.commands import Request
from traynotify.store.channel import transport

MAX_MIB, LONGEST_DELAY = 1.0, 0.25
ROUNDS = 5
SETTINGS = {"hours": "00:00-24:00", "hold": {"meeting": False, "delay": "1s"}}


def command_row(label, home, *arguments):
    env, quiet = os.environ | {"TRAYNOTIFY_HOME": str(home)}, subprocess.DEVNULL
    child = subprocess.Popen([*APP, "calendar", *arguments], env=env, stdout=quiet, stderr=quiet)
    _pid, child.returncode, used = os.wait4(child.pid, 0)
    label += ", refused" if child.returncode else ""
    print(f"| {label} | {used.ru_utime + used.ru_stime:.1f} s | {used.ru_maxrss / 1024:.0f} MiB |")


def commands(folder, path):
    print("| Command | Processor | Peak memory |\n|---|---|---|")
    for label, events in (
        ("5,000 events", many_events()),
        ("an event every second", [event(0, "SECONDLY")]),
        ("an event every 30 February", [event(0, "DAILY;BYMONTH=2;BYMONTHDAY=30")]),
        ("31 MiB of short lines", ["UID:1\n" * 1000] * 5500),
        ("over 32 MiB", many_events(40_000)),
    ):
        write_calendar(path, events)
        command_row(f"`add`, {label}", folder, "add", "work", path)


def watch(path):
    """The tray's own MiB, its latest pop-up and its slowest menu. `path` may be None."""
    with Desktop() as desktop:
        if path:
            write_calendar(path, many_events())
            desktop.command("calendar", "add", "work", path)
        app, late, slow = desktop.launch(SETTINGS), [], []
        desktop.notifications.wait("Welcome")
        for number in range(ROUNDS):
            if path:
                write_calendar(path, many_events(5001 + number))
            known = desktop.home / "meetings.json"
            before, shown = path and known.stat().st_mtime, len(desktop.notifications.shown)
            request = Request("timer.start", {"words": ["1s", f"round{number}"]})
            due = time.monotonic() + 1  # the request wakes the app, which then sees the change
            reply = transport.ask(desktop.home, msgspec.json.encode(request), 20)
            assert b'"error"' not in reply, reply
            while len(desktop.notifications.shown) == shown:
                start = time.monotonic()
                assert start < due + 10, desktop.command("status").stdout
                desktop.call_menu("AboutToShow", "i", 0)
                desktop.menu()
                slow.append(time.monotonic() - start)
                time.sleep(0.01)
            late.append(time.monotonic() - due)
            until(lambda: not path or known.stat().st_mtime != before)  # noqa: B023
            time.sleep(2)
        memory = Path(f"/proc/{app.pid}/smaps_rollup").read_text()
        return total(memory, "Anonymous") / 1024, max(late), max(slow)


def main():
    keep_bytecode()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "work.ics")
        commands(folder, path)
        rows = {"no calendar": watch(None), "5,000 events": watch(path)}
    print("\n| The tray with | Its own memory | Latest pop-up | Slowest menu |\n|---|---|---|---|")
    for label, (size, late, slow) in rows.items():
        print(f"| {label} | {size:.1f} MiB | {late * 1000:.0f} ms | {slow * 1000:.0f} ms |")
    size, late, slow = (new - old for old, new in zip(*rows.values(), strict=True))
    if size > MAX_MIB or max(late, slow) > LONGEST_DELAY:
        sys.exit("The calendar is over its budget")


if __name__ == "__main__":
    main()
