"""Times the commands, the pages and the menu on three homes, and prints a Markdown table. Linux only.

    python -m tests.benchmarks.speed [PATTERN] [--runs 3]

PATTERN picks rows by name, as in 'running: (drink|status)', 'stopped:', 'page:' or 'menu'.
A figure is processor time: the command's or the window's, and the app's with it. It is the least of
its runs, in which the homes take turns. homes.py says what they hold.
"""

import argparse
import json
import os
import re
import resource
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from datetime import date, timedelta
from http.client import HTTPConnection
from itertools import product
from pathlib import Path

from tests.benchmarks import homes, rows
from tests.benchmarks.bytecode import keep_bytecode
from tests.benchmarks.footprint import total
from tests.real_desktop.bench import Desktop
from tests.running import without_desktop
from tests.window.browsing import Window
from traynotify.store.channel import transport
from traynotify.window.server.access import COOKIE_NAME

PROGRAM = str(Path(sysconfig.get_path("scripts"), "traynotify"))
BARE = "python -c pass"
DATES = {"yesterday": date.today() - timedelta(1), "tomorrow": date.today() + timedelta(1)}
FILES = {
    "scenario.json": '{"timeline": ["2026-03-02 09:00 start", "18:00 end"]}',
    "heartbeat.yaml": "health:\n  - {name: one, command: echo 1, warn: '> 5', cooldown: 1h}\n",
    "tasks/todo.md": "",
}
DAY_OFF = (
    f"BEGIN:VEVENT\r\nUID:1\r\nDTSTART;VALUE=DATE:{DATES['tomorrow']:%Y%m%d}\r\nEND:VEVENT\r\n"
)


def processor_time(pid):
    return time.clock_gettime((~pid << 3) | 2)  # what clock_getcpuclockid(3) returns


def used(pids):
    """By these processes, once they are at rest, and by this one's children that have ended."""
    before, now = None, sum(map(processor_time, pids))
    while pids and now != before:
        time.sleep(0.01)
        before, now = now, sum(map(processor_time, pids))
    return now + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


class Home:
    def __init__(self, path):
        self.path, self.user = path, path.with_name(f"user-of-{path.name}")
        self.env = without_desktop(TRAYNOTIFY_HOME=str(path), HOME=str(self.user))
        self.pids = []
        self.seconds = defaultdict(list)
        homes.furnish(path)
        (self.user / "tasks").mkdir(parents=True)
        for name, text in FILES.items():
            (self.user / name).write_text(text)
        homes.write_calendar(self.user / "days.ics", [DAY_OFF])

    @contextmanager
    def timing(self, row):
        before = used(self.pids)
        yield
        self.seconds[row].append(used(self.pids) - before)

    def run(self, *command, **env):
        options = {"env": self.env | env, "cwd": self.user, "stdin": subprocess.DEVNULL}
        done = subprocess.run(command, capture_output=True, text=True, **options)
        is_stopped = done.returncode == 3 and command[1] == "status" and not self.pids
        assert done.returncode == 0 or is_stopped, done
        return done.stdout

    def tell(self, story, mode):
        (self.user / "backup.json").unlink(missing_ok=True)
        for line in story:
            if mode == "running" or line.split()[0] not in rows.NEED_THE_APP:
                drinks = "{id}" in line and json.loads(self.run(PROGRAM, "drinks", "--json"))
                words = line.format(id=drinks and drinks[-1]["id"], **DATES).split()
                with self.timing(f"{mode}: {line}"):
                    self.run(PROGRAM, *words)

    def bare(self):
        with self.timing(BARE):
            self.run(sys.executable, "-c", "pass")

    def import_anew(self):
        """Into a home that has nothing."""
        (self.user / "backup.json").write_text(self.run(PROGRAM, "export"))
        with tempfile.TemporaryDirectory() as new, self.timing("import into a new home"):
            self.run(PROGRAM, "import", "backup.json", TRAYNOTIFY_HOME=new)

    def grow_the_tray(self):
        """By how much an import and an export leave it larger than a launch on the same files."""
        (self.user / "backup.json").write_text(self.run(PROGRAM, "export"))
        new, sizes = Home(self.user / "empty"), []
        for lines in (["import ../backup.json", "export"], []):
            with new.app():
                for line in [*lines, "status"]:
                    new.run(PROGRAM, *line.split())
                used(new.pids)
                memory = Path(f"/proc/{new.pids[0]}/smaps_rollup").read_text()
                sizes.append(total(memory, "Anonymous") / 1024)
        print(f"An import and an export leave {sizes[0] - sizes[1]:.1f} MiB in the tray.\n")

    @contextmanager
    def app(self):
        with subprocess.Popen([PROGRAM], env=self.env, stdout=subprocess.DEVNULL) as app:
            try:
                while not transport.is_listening(self.path):
                    assert app.poll() is None
                    time.sleep(0.005)
                transport.ask(self.path, b'{"command": "status"}', 30)
                self.pids.append(app.pid)
                yield
            finally:
                self.pids.clear()
                app.terminate()

    def launch(self):
        with self.timing("launch, and quit"), self.app():
            pass

    def open_from_cold(self):
        """The link is what a browser is started with."""
        with Window(self.env, [PROGRAM]) as window:
            command, began = [PROGRAM, "open", "--print-url"], time.perf_counter()
            with subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE) as opening:
                opening.stdout.readline()
                self.seconds["open: the link, by the clock"].append(time.perf_counter() - began)
                fetch(window.access, "today")
                self.seconds["open: Today, by the clock"].append(time.perf_counter() - began)
            window.link()  # so that it is ended

    def browse(self, pages, runs):
        with Window(self.env, [PROGRAM]) as window:
            window.link()
            self.pids.append((access := window.access).pid)
            for page in pages * (runs + 1):  # the first visit loads the page's code
                with self.timing(f"page: {page}"):
                    version = fetch(access, page.format(**DATES))
                if page == "today":
                    with self.timing("page: today, refreshed with no news"):
                        fetch(access, page, {"X-Refresh": "token", "If-None-Match": version})
            self.pids.pop()

    def open_the_menu(self, runs):
        with Desktop() as desktop:
            desktop.env["TRAYNOTIFY_HOME"] = str(self.path)
            self.pids = [desktop.launch().pid]
            for _run in range(runs):
                time.sleep(1.1)  # until the sensors are read afresh
                with self.timing("menu"):
                    desktop.call_menu("AboutToShow", "i", 0)
                    desktop.menu()
            self.pids = []


def fetch(access, page, headers=()):
    """Returns the page's version."""
    connection = HTTPConnection(access.host)
    headers = {"Cookie": f"{COOKIE_NAME}={access.cookie}", **dict(headers)}
    connection.request("GET", f"{access.path}/{page}", headers=headers)
    with connection.getresponse() as reply:
        reply.read()
        assert reply.status in (200, 304), (page, reply.status)
        return reply.getheader("ETag", "")


def measure(all_homes, is_wanted, runs):
    in_turn = all_homes * runs

    def commands(mode):
        stories = [e for e in rows.STORIES if any(is_wanted(f"{mode}: {line}") for line in e)]
        for story, home in product(stories, in_turn):
            home.tell(story, mode)

    def each_home(name, step, turns=in_turn):
        for home in turns if is_wanted(name) else ():
            step(home)

    for home in in_turn * 5:
        home.bare()
    commands("stopped")
    each_home("import into a new home", Home.import_anew)
    each_home("tray after an import", Home.grow_the_tray, all_homes[-1:])
    each_home("launch", Home.launch)
    with ExitStack() as apps:
        for home in all_homes:
            apps.enter_context(home.app())
        commands("running")
        each_home("open", Home.open_from_cold)
        pages = [page for page in rows.PAGES if is_wanted(f"page: {page}")]
        for home in all_homes if pages else ():
            home.browse(pages, runs)
    each_home("menu", lambda home: home.open_the_menu(runs), all_homes)


def print_table(empty, month, large):
    print(
        "| Milliseconds | Empty | A month | Ten years | Empty / Python | Ten years / empty | / month |"
    )
    print("|---" * 7 + "|")
    for row in empty.seconds:
        few, some, many = (1000 * min(home.seconds[row]) for home in (empty, month, large))
        ratios = few / (1000 * min(empty.seconds[BARE])), many / few, many / some
        cells = [f"{each:.0f}" for each in (few, some, many)] + [f"{each:.1f}" for each in ratios]
        print(f"| {row} | {' | '.join(cells)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    keep_bytecode()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TRAYNOTIFY_HOME"] = folder
        all_homes = [Home(Path(folder, name)) for name in homes.DAYS_OF_HISTORY]
        measure(all_homes, re.compile(options.pattern).search, options.runs)
    print_table(*all_homes)


if __name__ == "__main__":
    main()
