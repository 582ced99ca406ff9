"""Fails every write at each of its steps, with a full disk, an I/O error and a kill.

python -m tests.faults.writes [--only NAME ...] [--without-app]

After each failure, every file must hold its old or its new content; what was acknowledged must be
there; what was refused must say why; and the command must work when it is tried again.
"""

import argparse
import json
import math
import os
import shutil
import signal
import socket
import sys
import threading
import time
from collections import Counter
from datetime import timedelta
from functools import partial
from itertools import count, product

from tests.faults import forking
from tests.faults.disk import FAULTS, KILL, Disk
from tests.faults.forking import command
from tests.features.calendar.writing import SAMPLE
from tests.running import write_settings
from traynotify.app.client import open_files
from traynotify.app.service import Service
from traynotify.features.calendar.calendars import Calendars
from traynotify.features.calendar.updating import load_copy

CASES = {
    "settings": "config set snooze 7m",
    "undo": "config undo",
    "state": "pause 2h",
    "drink": "drink 330",
    "undrink": "drink --undo",
    "night": "sleep edit 2026-03-11 --rested 4",
    "goodnight": "sleep goodnight",
    "delete-night": "sleep delete 2026-03-10",
    "import": "import {home}/export.json",
    "import-month": "import {home}/history/2026-02.json.damaged-1",
    "merge": "merge",
    "migrate": "timer 5m eggs",
    "mend-month": "timer 5m eggs",
    "correct": "drinks edit 0000aaaa 300 --at '2026-03-01 10:00'",
    "delete-theirs": "drinks delete 0000aaaa",
    "late-answer": "day 2026-02-05 --done pills --taken 13:30",
    "rename": "reminder rename pills tablets",
    "restore": "config restore",
    "defaults": "config restore --defaults",
    "calendar": "calendar add work {home}/work.ics",
    "drop-calendar": "calendar remove home",
    "timer": "timer 20m tea",
    "answer": "day --done pills",
    "add-task": "tasks add milk",
    "tick-task": "tasks done stamps",
    "add-project": "tasks add roof --to ongoing",
    "archive-tasks": "tasks archive",
    "trust": "check trust --yes --config {home}/heartbeat.yaml",
    "rollback": "check rollback",
    "route": "forward add phone --yes --send weekly-report",
    "export": "export --format json -o {home}/tasks/export.json",
}
_DEAF = socket.create_server(("127.0.0.1", 0))
ADDRESS = f"json://127.0.0.1:{_DEAF.getsockname()[1]}/"
"""A port of our own, though nothing is due to be sent."""
HEARTBEAT = "health:\n- {{name: {}, command: echo, enabled: false}}\nsettings: {{output: off}}\n"
TASKS = {
    "todo.md": "- [ ] stamps\n- [x] bread\n",
    "ongoing.json": '{"tasks": [{"id": "a", "title": "shed", "status": "DONE"}]}\n',
}
EXPORT = {
    "version": 1,
    "settings": {"away_after": "9m"},
    "drinks": [
        {"at": f"2026-0{n}-05T10:00:00Z", "day": f"2026-0{n}-05", "ml": 111} for n in (2, 3)
    ],
    "nights": {"2026-02-05": {"rested": 2}},
}
COPY = json.dumps({key: EXPORT[key] for key in ("version", "drinks", "nights")})
THEIRS = [
    {
        "type": "drink",
        "id": "0000aaaa",
        "at": "2026-02-27T10:00:00Z",
        "day": "2026-02-27",
        "ml": 99,
    },
    {"type": "dose", "id": "b", "reminder": "pills", "day": "2026-02-05", "slot": "13:00:00"}
    | {"due": "2026-02-05T13:00:00Z", "state": "missed"},
]
"""In another computer's file."""


def leave_format_1(home):
    for name, ml in (
        ("2026-01.json", 1),
        ("2026-01 (conflicted copy).json", 2),
        ("2025-12.json", 3),
    ):
        drink = {"at": f"{name[:7]}-05T10:00:00Z", "day": f"{name[:7]}-05", "ml": ml}
        month = {"version": 1, "drinks": [drink], "nights": {f"{name[:7]}-0{ml}": {"rested": ml}}}
        (home / "history" / name).write_text(json.dumps(month))


def damage_own_month(home):
    (path,) = home.glob("history/2026-03.*.json")
    path.write_bytes(path.read_bytes()[:-3])
    (home / "damaged-on-purpose").touch()


TROUBLES = {
    "migrate": leave_format_1,
    "mend-month": damage_own_month,
    "import-month": lambda home: (home / "history/2026-02.json.damaged-1").write_text(COPY[:-1]),
    "merge": lambda home: (home / "history/2026-03 (conflicted copy).json").write_text(COPY),
    "restore": lambda home: (home / "settings.json").unlink(),
    "defaults": lambda home: (home / "settings.json").unlink(),
}
"""What has to have gone wrong before a case has anything to do."""
SAFE_TO_REPEAT = CASES.keys() - {"undo", "drink", "undrink", "add-task", "add-project"}


def furnish(home):
    """A home that has been lived in, so that there is something to lose."""
    (home / "tasks").mkdir()
    for name, text in TASKS.items():
        (home / "tasks" / name).write_text(text)
    (home / "work.ics").write_text(SAMPLE)
    (home / "export.json").write_text(json.dumps(EXPORT))
    write_settings(home, {"sleep": {"diary": True}, "tasks": {"folder": str(home / "tasks")}})
    lines = ("config set hours 9-17", "drink 200", "drink 210", "sleep edit 2026-03-10 --rested 3")
    for line in (
        *lines,
        "reminder add pills --at 13:00",
        "pause 1h",
        f"calendar add home {home}/work.ics",
    ):
        assert (result := command(line)).code == 0, result
    (home / "history/2026-02.0123abcd.json").write_text(json.dumps({"version": 2, "facts": THEIRS}))
    (home / "heartbeat.yaml").write_text(HEARTBEAT.format("first"))
    assert (result := command(CASES["trust"].format(home=home))).code == 0, result
    (home / "heartbeat.yaml").write_text(HEARTBEAT.format("second"))
    # Once the app has run, its watchers have noted all that a later launch would.
    assert attempt(home, "tasks", KILL, math.inf, in_app=True)[:2] == (None, 0)


def backed_up(path):
    """A backup, less the marks of a running app and of a calendar file's inode."""
    backup = json.loads(path.read_bytes())
    del backup["state"]["running"], backup["state"]["absence"]
    for calendar in backup["calendars"] or ():
        (calendar.get("stored") or {}).pop("stamp", None)
    backup["recent_holds"] = [
        each for each in backup["recent_holds"] if each["hold"] != "not_running"
    ]
    return backup


def facts(home):
    """What the user has, file by file, as the app reads it. Fails if a file does not open whole."""
    is_damaged = (home / "damaged-on-purpose").exists()
    for path in () if is_damaged else home.rglob("[!.]*.json"):
        assert isinstance(json.loads(path.read_bytes()), dict | list), path
    service = open_files()
    history, state = service.history, service.engine.context.state
    found = {"settings": service.settings_file.document, "state": (state.pause, state.quiet)}
    found |= {"timers": len(state.timers), "lost": service.settings_file.is_lost}
    found["day"] = command("day --json").json
    for first in history.first_days():
        last = (first + timedelta(31)).replace(day=1) - timedelta(1)
        found[f"{first:%Y-%m}"] = (
            sorted((each.at, each.ml) for each in history.drinks(first, last)),  # an id is random
            history.nights(first, last),
            [(each.reminder, each.due, each.state) for each in history.doses(first, last)],
        )
    for path in (*home.glob("tasks/**/[!.]*.*"), home / "heartbeat.yaml"):
        found[str(path.relative_to(home))] = path.read_bytes()
    if "tasks/export.json" in found:
        found["tasks/export.json"] = backed_up(home / "tasks/export.json")
    found["trust"] = json.loads((home / "trust.json").read_bytes())["terms"]
    if (routes := home / "routes.json").exists():
        found["routes"] = list(json.loads(routes.read_bytes())["routes"])
    sources = Calendars(service.folders).by_name
    found["calendars"] = {name: load_copy(service.folders, each) for name, each in sources.items()}
    if not is_damaged:
        found["copies"] = service.month_copies.unmerged()
        troubles = {*service.problems(), *service.past_problems(), *home.rglob("*.damaged-?")}
        troubles -= {*service.month_copies.problems()}  # those are compared as "copies"
        troubles = {each for each in troubles if "is now called" not in str(each)}
        assert troubles <= {*service.passing_problems(), home / "history/2026-02.json.damaged-1"}, (
            troubles
        )
    return found


def attempt(home, line, fault, step, in_app):
    """Return the step that failed, if there were so many, the exit code and what the user was told."""
    reader, writer = os.pipe()

    def tell(**news):
        os.write(writer, json.dumps(news).encode() + b"\n")

    def give_the_command(disk):
        disk.on_failure, disk.is_armed = lambda step: tell(step=step), True
        result = command(line, ADDRESS)
        disk.is_armed = False
        tell(told=result.err.strip())
        return result.code

    def ask_the_app(disk, codes):
        try:
            forking.wait_for_the_app()
            command("status")
            codes.append(give_the_command(disk))
        finally:
            command("quit")  # so it also writes whatever it still holds

    def child():
        disk, codes = Disk(home, fault, step), []
        if not in_app:
            return give_the_command(disk)
        Service.heavy = disk.spare
        threading.Thread(target=ask_the_app, args=[disk, codes]).start()
        forking.be_the_app()
        return codes[0]

    pid = forking.fork(child)
    os.close(writer)
    with open(reader) as pipe:
        news = {key: value for line in pipe for key, value in json.loads(line).items()}
    return news.get("step"), forking.wait(pid), news.get("told", "")


def judge(home, name, fault, code, told, old, new):
    assert code in ((-signal.SIGKILL,) if fault == KILL else (0, 1)), f"it ended with {code}"
    now = facts(home)
    if name == "export" and code == 1 and "incomplete" in told:
        return  # it holds all that could be read, and names the rest
    for key in now.keys() | old.keys() | new.keys():
        assert now.get(key) in (old.get(key), new.get(key)), (
            f"{key} is neither old nor new: {now.get(key)}"
        )
    for file in TASKS:
        archived = any(key.startswith("tasks/archive") and key.endswith(file) for key in now)
        is_cut = name == "archive-tasks" and now[f"tasks/{file}"] != old[f"tasks/{file}"]
        assert archived or not is_cut, f"tasks left {file}, and are in no archive"
    names_the_cause = "No space left" in told or "Input/output error" in told
    if code == 0:
        assert now == new or names_the_cause, (
            "it was acknowledged with no warning, and is not there"
        )
    elif code == 1:
        assert names_the_cause, f"the cause is not named: {told}"
        assert now == old or name in SAFE_TO_REPEAT, f"it was refused, and yet took effect: {told}"
    if now != new:
        again = command(CASES[name].format(home=home), ADDRESS)
        now = facts(home)
        assert all(now.get(key) == new[key] for key in new), (
            f"a second try does not mend it: {again}"
        )


def try_case(home, pristine, name, in_app, tried):
    """Yield what went wrong."""
    line = CASES[name].format(home=home)

    def start_afresh():
        forking.refill(home, pristine)
        if name in TROUBLES:
            TROUBLES[name](home)

    start_afresh()
    old = facts(home)
    assert (result := command(line, ADDRESS)).code == 0, result
    new = facts(home)
    assert new != old, f"`{line}` changes nothing"
    for fault in FAULTS:
        for number in count():
            start_afresh()
            step, code, told = attempt(home, line, fault, number, in_app)
            if not step:
                assert (code, number > 0) == (0, True), f"{name}, with no {fault}: {code} {told}"
                break
            tried[fault] += 1
            try:
                judge(home, name, fault, code, told, old, new)
            except (AssertionError, ValueError) as error:
                yield f"{name}{' in the app' * in_app}, {fault} at step {number} ({step}): {error}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--without-app", action="store_true")
    options, began = parser.parse_args(), time.monotonic()
    tried, failures = Counter(), 0
    with forking.scratch_home() as home:
        forking.stop_the_clock()
        forking.warm_up()
        furnish(home)
        run_case = partial(try_case, home, shutil.copytree(home, home.with_name("pristine")))
        for in_app, name in product(
            [False] if options.without_app else [False, True], options.only
        ):
            for failure in run_case(name, in_app, tried):
                failures += 1
                print(failure, flush=True)
    print(
        f"{tried.total()} faults {dict(tried)}, {failures} went wrong, {time.monotonic() - began:.0f} s"
    )
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
