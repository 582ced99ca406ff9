"""Gives the commands input past each stated limit, with little memory to spare.

python -m tests.faults.limits [--untimed] [--only NAME ...]

Each must name the limit, within a second of processor time and 256 MiB above what it starts with.
"""

import argparse
import json
import os
import resource
import sys
from functools import partial
from pathlib import Path

from tests.faults import forking
from tests.running import write_settings

MIB = 1 << 20
SPARE_MEMORY = 256 * MIB
HUGE = None
"""In place of a file's text: 8 GiB, which take no room on the disk."""


def checks(count=1, **keys):
    entries = [{"name": f"c{number}", "command": "echo", **keys} for number in range(count)]
    return json.dumps({"health": entries, "settings": {"output": "off"}})


def alias_bomb():
    layers = (f"x-{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]" for n in range(15))
    return "\n".join(["x-0: &a0 [ha]", *layers])


def reminders(count):
    return json.dumps({"reminders": {f"r{number}": {"every": "5s"} for number in range(count)}})


def timeline(*steps):
    return json.dumps({"timeline": steps})


SETTINGS = "settings.json", "config get snooze"
CHECKS = "heartbeat.yaml", "check --dry-run"
SCENARIO = "scenario.json", "simulate scenario.json"
IMPORT = "export.json", "import export.json"
LONG = "9" * 100_000

# The file, the command, the file's text, and what the answer must say.
CASES = {
    "settings: size": (*SETTINGS, HUGE, "larger than 1 MiB"),
    "settings: nesting": (*SETTINGS, "[" * (MIB - 1), "nested over 32"),
    "settings: nesting, at the end": (*SETTINGS, "[" + "1," * 500_000 + "[" * 40, "nested over 32"),
    "settings: reminders": (*SETTINGS, reminders(30_000), "more than 200"),
    "settings: a name": (*SETTINGS, json.dumps({"reminders": {LONG: {}}}), "1 to 60"),
    "settings: a value": (*SETTINGS, json.dumps({"hours": "9-17," * 200_000}), "too long"),
    "settings: a zone": (*SETTINGS, json.dumps({"zone": "a/" * 400_000}), "not a time zone"),
    "state: size": ("state.json", "status", HUGE, "larger than 16 MiB"),
    "state: nesting": ("state.json", "status", '{"intervals":' * MIB, "damaged"),
    "history: size": ("history/2026-03.json", "sleep week", HUGE, "larger than 16 MiB"),
    "import: size": (*IMPORT, HUGE, "larger than 64 MiB"),
    "import: nesting": (*IMPORT, '{"settings":' * MIB, "cannot be imported"),
    "a month: pieces": ("2026-03.json", "import 2026-03.json", '{"a"}' * MIB, "no record"),
    "scenario: size": (*SCENARIO, HUGE, "larger than 1 MiB"),
    "scenario: steps": (*SCENARIO, timeline(*["9:00 start"] * 20_001), "1 to 20000"),
    "scenario: years": (
        *SCENARIO,
        timeline("2026-01-01 9:00 start", "2999-01-01 9:00 end"),
        "too many",
    ),
    "checks: size": (*CHECKS, HUGE, "larger than 1 MiB"),
    "checks: nesting": (*CHECKS, "[" * 500 + "]" * 500, "nested over 20"),
    "checks: aliases": (*CHECKS, alias_bomb(), "too large"),
    "checks: values": (*CHECKS, "[" + "1," * 500_000 + "]", "too large"),
    "checks: count": (*CHECKS, checks(1001), "1000"),
    "checks: a name": (*CHECKS, checks(name=LONG), "100"),
    "checks: a condition": (*CHECKS, checks(warn="> 1 ||" * 100_000), "under 2000"),
    "checks: a summary": (*CHECKS, checks(summary="{{" * 400_000), "under 2000"),
    "checks: output": ("heartbeat.yaml", "check", checks(command="yes"), "1 MiB"),
    "tasks: size": ("todo.md", "tasks", HUGE, "larger than 4 MiB"),
    "tasks: lines": ("todo.md", "tasks", "\n" * 4_000_000, "more than 100000"),
    "tasks: count": ("todo.md", "tasks", "- [ ] a\n" * 90_000, "more than 20000"),
    "tasks: events": ("upcoming.md", "tasks", "- 2026-03-02 | a\n" * 90_000, "more than 20000"),
    "tasks: projects": ("ongoing.json", "tasks", "[" + "{}," * 100_000 + "]", "more than 20000"),
    "tasks: parts": ("ongoing.json", "tasks", "[" + "{}," * 1_300_000 + "]", "over 200000"),
    "tasks: nesting": ("ongoing.json", "tasks", "[" * (4 * MIB - 1), "nested over 32"),
    "tasks: a title": ("todo.md", f"tasks add {LONG}", "", "1 to 500"),
    "routes: size": ("routes.json", "forward list", HUGE, "larger than 16 MiB"),
    "typed: a duration": ("unused", f"snooze {LONG}", "", "too long"),
    "typed: an amount": ("unused", f"drink {LONG}", "", "too long"),
    "typed: a request": ("unused", "drink" + f" {LONG}" * 11, "", "more than 1 MiB"),
    "typed: days ahead": ("unused", "preview --days 367", "", "366"),
}


def lay_out(home, file, text):
    forking.refill(home)
    write_settings(home, {"tasks": {"folder": str(home)}})
    (home / file).parent.mkdir(exist_ok=True)
    (home / file).write_text(text or "")
    if text is HUGE:
        os.truncate(home / file, 8 << 30)


def refuses(home, words, expected):
    os.chdir(home)
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + SPARE_MEMORY,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
    result = forking.command(words)
    said = result.out + result.err
    assert expected in said, said[:500]
    assert len(said) < 2000, "the answer repeats the input"
    return 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES), metavar="NAME")
    parser.add_argument("--untimed", action="store_true")
    options, failures = parser.parse_args(), 0
    with forking.scratch_home() as home:
        forking.stop_the_clock()
        forking.warm_up()
        for name in options.only:
            file, line, text, expected = CASES[name]
            lay_out(home, file, text)
            _, status, usage = os.wait4(
                forking.fork(partial(refuses, home, line.split(), expected)), 0
            )
            seconds = usage.ru_utime + usage.ru_stime
            verdict = (
                "NOT REFUSED" if status else "SLOW" if seconds > 1 and not options.untimed else ""
            )
            failures += bool(verdict)
            print(f"{name:32}{seconds:6.2f} s {verdict}", flush=True)
    print(f"{len(options.only) - failures} of {len(options.only)} refused")
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
