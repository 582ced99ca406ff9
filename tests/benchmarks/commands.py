"""Time the commands: `status --json` against a bare Python, and ten years of history against none.

    python -m tests.benchmarks.commands

Each figure is the median of interleaved runs. The app runs with no desktop, so this needs Linux.
Exits with 1 if a ratio is over its bar.
"""

import compileall
import os
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from tests.records import add_to
from tests.running import without_desktop
from traynotify.core.sleep.diary import Night
from traynotify.store.channel import transport
from traynotify.store.history.facts import Tally
from traynotify.store.history.plain import Plain, PlainDrink
from traynotify.store.history.record import History
from traynotify.store.paths import Folders

RUNS = 21
PROGRAM = str(Path(sysconfig.get_path("scripts"), "traynotify"))


def fill(home, years):
    """Eight drinks, a night and two reminders' counts for every day."""
    lived = Plain(drinks=[])
    for day in (date.today() - timedelta(days=back) for back in range(round(years * 365))):
        start = datetime(day.year, day.month, day.day, tzinfo=UTC)
        lived.drinks += [PlainDrink(start + timedelta(hours=8 + n), day, 250) for n in range(8)]
        lived.nights[day] = Night(
            start + timedelta(hours=23), start + timedelta(hours=31), 15, 5, 3
        )
        lived.answers[day] = {"water": Tally(19, 8, 2), "eyes": Tally(40, 3, 0)}
    add_to(History(Folders(*[home] * 5), may_write=True), lived)


def environment(home):
    return without_desktop(TRAYNOTIFY_HOME=str(home))


def timed(command, home):
    env, began = environment(home), time.perf_counter()
    code = subprocess.call(command, env=env, stdout=subprocess.DEVNULL)
    assert code in (0, 3), command
    return time.perf_counter() - began


def start(home):
    """Returns the app, once it has answered, and how long that took."""
    env, began = environment(home), time.perf_counter()
    app = subprocess.Popen([PROGRAM], env=env, stdout=subprocess.DEVNULL)
    while not transport.is_listening(home):
        time.sleep(0.002)
    transport.ask(home, b'{"command": "status"}', 30)
    return app, time.perf_counter() - began


def start_up(home):
    app, seconds = start(home)
    app.terminate()
    app.wait()
    return seconds


def compare(name, measure, baseline, bar):
    pairs = [(measure(), baseline()) for _ in range(RUNS)]
    ours, theirs = (statistics.median(each) * 1000 for each in zip(*pairs, strict=True))
    print(f"| {name} | {ours:.0f} ms | {theirs:.0f} ms | {ours / theirs:.2f} | {bar} |", flush=True)
    return ours / theirs <= bar


def main():
    compileall.compile_dir(Path(__file__).parents[2] / "traynotify", quiet=1)  # as an install does
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TRAYNOTIFY_HOME"] = folder
        empty, full = Path(folder, "empty"), Path(folder, "full")
        fill(full, years=10)
        status, drink = [PROGRAM, "status", "--json"], [PROGRAM, "drink"]

        def with_history(name, command):
            return compare(
                f"{name}, ten years against none",
                lambda: timed(command, full),
                lambda: timed(command, empty),
                1.2,
            )

        print("| what | time | baseline | ratio | bar |\n|---|---|---|---|---|")
        held = [
            with_history("drink, app stopped", drink),
            with_history("status, app stopped", status),
        ]
        held.append(
            compare(
                "start-up, ten years against none",
                lambda: start_up(full),
                lambda: start_up(empty),
                1.2,
            )
        )
        apps = [start(empty)[0], start(full)[0]]
        try:
            held += [with_history("drink", drink), with_history("status", status)]
            bare = [sys.executable, "-c", "pass"]
            held.append(
                compare(
                    "status --json against python -c pass",
                    lambda: timed(status, empty),
                    lambda: timed(bare, empty),
                    4,
                )
            )
        finally:
            for app in apps:
                app.terminate()
                app.wait()
    sys.exit(0 if all(held) else "A ratio is over its bar.")


if __name__ == "__main__":
    main()
