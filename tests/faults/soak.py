"""Shows reminders on a real desktop that keeps crashing, and watches the app for leaks.

python -m tests.faults.soak [--reminders 10000] [--rounds 16]

Each round restarts a part of the desktop, shows and answers its share of the reminders, and
then measures the app. One in ten is asked for, each in a pop-up of its own. The rest come from
timers of five seconds, which share their pop-ups.
"""

import argparse
import json
import os
import re
import time
from contextlib import suppress
from datetime import date
from itertools import cycle, islice
from pathlib import Path

from jeepney import DBusErrorResponse

from tests.real_desktop.bench import Desktop
from tests.real_desktop.waiting import until
from traynotify.app.client import call
from traynotify.app.commands.answering import Done, Remind, Snooze
from traynotify.app.commands.status import Status
from traynotify.store.files import write_file
from traynotify.store.history.record import History
from traynotify.store.paths import find_folders

ANSWERS = {"first": Done, "second": None, "third": Snooze, "fourth": None}
SETTINGS = {
    "hours": "00:00-24:00",
    "away_after": "24h",
    "hold": {"delay": "1s"},
    "reminders": {name: {"every": "1h", "title": name} for name in ANSWERS},
}
RESTARTS = {
    "panel": ("panel",),
    "daemon": ("notifier",),
    "session bus": ("session", "xfconfd", "panel", "notifier"),
    "system bus": ("system",),
}
BUS = "org.freedesktop.DBus"
ALLOWED_KIB = 512


def bus_matches(desktop, pid):
    """As the two buses count them, over all of the app's connections."""
    total = 0
    for bus in ("session", "system"):
        for name in desktop.call(BUS, "/", f"{BUS}.ListNames", bus=bus)[0]:
            with suppress(DBusErrorResponse):  # it has left since
                owner = desktop.call(
                    BUS, "/", f"{BUS}.GetConnectionUnixProcessID", "s", name, bus=bus
                )
                if name.startswith(":") and owner == (pid,):
                    method = f"{BUS}.Debug.Stats.GetConnectionStats"
                    (stats,) = desktop.call(
                        BUS, "/org/freedesktop/DBus", method, "s", name, bus=bus
                    )
                    total += stats["MatchRules"][1]
    return total


def measure(desktop, pid):
    matches = bus_matches(desktop, pid)
    status = Path(f"/proc/{pid}/status").read_text()
    return {
        "KiB": int(re.search(r"RssAnon:\s*(\d+)", status)[1]),
        "threads": len(os.listdir(f"/proc/{pid}/task")),
        "descriptors": len(os.listdir(f"/proc/{pid}/fd")),
        "matches": matches,
    }


def restart(desktop, parts):
    for part in parts:
        desktop.stop(part)
    for part in parts:
        desktop.start(part)
    desktop.tray_item()


def reminders_shown():
    """By the app's own tally, which counts a reminder once the daemon has taken its pop-up."""
    days = History(find_folders(), may_write=False).answers(date.min, date.max).values()
    return sum(tally.shown for day in days for tally in day.values())


def let_timers_run(total):
    """Until there have been so many reminders in all."""
    count = total - reminders_shown()
    timers = {f"timed{number}": {"every": "5s"} for number in range(min(-(-count // 3), 190))}
    choose(SETTINGS | {"reminders": SETTINGS["reminders"] | timers})
    until(lambda: reminders_shown() >= total, "the timers", timeout=60 + count / 10)
    choose(SETTINGS)


def choose(settings):
    write_file(find_folders().settings_file, json.dumps(settings).encode())
    call(Status())


def ask_and_answer(desktop, count):
    """Each must reach the daemon before the next is asked for. Half are left to be replaced."""
    shown = desktop.notifications.shown
    for name, answer in islice(cycle(ANSWERS.items()), count):
        shown.clear()
        call(Remind(words=[name]))
        deadline = time.monotonic() + 60
        while not any(name in popup.title for popup in shown):
            assert time.monotonic() < deadline, f"{name} never reached the daemon"
            time.sleep(0.005)
        if answer:
            call(answer(words=[name]))


def growth(samples):
    """The least of the last lap against the least of the second. The first fills the caches.

    A leak raises the least; a thread or a socket that is just closing does not.
    """
    lap = min(len(RESTARTS), len(samples) // 2)
    early = samples[lap : 2 * lap] if len(samples) >= 3 * lap else samples[:lap]
    return {
        key: (min(each[key] for each in early), min(each[key] for each in samples[-lap:]))
        for key in samples[0]
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reminders", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=16)
    options, began = parser.parse_args(), time.monotonic()
    samples, share = [], -(-options.reminders // options.rounds)
    os.environ.pop("TRAYNOTIFY_HOME", None)
    with Desktop() as desktop:
        os.environ["TRAYNOTIFY_HOME"] = str(desktop.home)
        app = desktop.launch(SETTINGS)
        desktop.notifications.wait("Welcome")
        for number, part in enumerate(islice(cycle(RESTARTS), options.rounds), 1):
            restart(desktop, RESTARTS[part])
            ask_and_answer(desktop, share // 10)
            let_timers_run(number * share)
            until(lambda: desktop.menu().find("Quit"), "the menu")
            samples.append(measure(desktop, app.pid))
            print(f"{reminders_shown():6}  {part:12} {samples[-1]}", flush=True)
        total, log = reminders_shown(), desktop.home / "traynotify.log"
        output = desktop.log() + (log.read_text() if log.exists() else "")
        assert "Traceback" not in output, output
    figures = growth(samples)
    print(", ".join(f"{key} {early} to {late}" for key, (early, late) in figures.items()))
    for key, (early, late) in figures.items():
        assert 0 < late <= early + (ALLOWED_KIB if key == "KiB" else 0), f"{key} did not stay flat"
    print(f"{total} reminders, all flat, {time.monotonic() - began:.0f} s")


if __name__ == "__main__":
    main()
