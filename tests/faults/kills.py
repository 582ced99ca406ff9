"""Kills commands, and the app, at random moments while several commands write at once.

python -m tests.faults.kills [--kills 1000] [--seed 1]

Every command writes something that no other does. What was acknowledged must be there once, and
what was cut off at most once. Half of the kills come with the app running.
"""

import argparse
import json
import os
import random
import signal
import time
from collections import Counter
from datetime import date, timedelta
from functools import partial

from tests.faults import forking
from tests.running import write_settings
from traynotify.app.client import is_running, open_files
from traynotify.store.paths import find_folders

AT_ONCE = 4
MAX_IN_A_HOME = 160
"""Commands. It keeps the settings below their limit of reminders."""
KINDS = ("drink", "night", "setting", "task", "copy", "old")
NO_ANSWER = 50


def night(number):
    return forking.NOW.date() - timedelta(1 + number // len(KINDS))


def leave_format_1(number, at, mark=""):
    (folder := find_folders().data / "history").mkdir(exist_ok=True)
    drink = {"at": at.isoformat(), "day": str(at.date()), "ml": 100 + number}
    (draft := folder / f"draft-{number}").write_text(json.dumps({"drinks": [drink]}))
    draft.rename(folder / f"{at:%Y-%m}{mark}.json")


def write(number):
    if KINDS[number % len(KINDS)] == "copy":
        leave_format_1(number, forking.NOW, f" (conflicted copy {number})")
    elif KINDS[number % len(KINDS)] == "old":  # a month of its own, which the next writer migrates
        leave_format_1(number, forking.NOW - timedelta(31 * (3 + number // len(KINDS))))
    result = forking.command(
        {
            "drink": f"drink {100 + number}",
            "night": f"sleep edit {night(number)} --latency {1 + number}",
            "setting": f"config set reminders.r{number}.at 03:00",
            "copy": "merge",
            "old": "quiet off",
            "task": f"tasks add {number}",
        }[KINDS[number % len(KINDS)]]
    )
    assert result.code == 0 or "did not answer" in result.err, result
    return result.code and NO_ANSWER


def written(home):
    """How often each command's number is in the files."""
    service = open_files()
    first, last = date.min, date.max
    found = Counter(drink.ml - 100 for drink in service.history.drinks(first, last))
    found.update(each.latency_minutes - 1 for each in service.history.nights(first, last).values())
    found.update(int(name[1:]) for name in service.settings.reminders if name != "water")
    found.update(
        int(line.removeprefix("- [ ] ")) for line in (home / "todo.md").read_text().splitlines()
    )
    troubles = [*service.problems(), *service.past_problems(), *home.rglob("*.damaged-*")]
    waiting = service.month_copies.problems()  # left by a merge that was killed, and so not `found`
    assert not [each for each in troubles if each not in waiting], troubles
    return found


class Storm:
    def __init__(self, home, seed):
        self._home, self._random = home, random.Random(seed)
        self._pause = 0.05
        self.counts = Counter()

    def rage(self, with_app, kills):
        """One home's worth of commands, or fewer once there have been so many kills in all."""
        forking.refill(self._home)
        write_settings(self._home, {"sleep": {"diary": True}, "tasks": {"folder": str(self._home)}})
        (self._home / "todo.md").touch()
        self._running, self._codes, started = {}, {}, 0
        self._app = with_app and forking.fork(forking.be_the_app)
        try:
            while started + AT_ONCE <= MAX_IN_A_HOME and self.counts["kills"] < kills:
                while len(self._running) < AT_ONCE:
                    self._running[forking.fork(partial(write, started))] = started
                    started += 1
                time.sleep(self._random.expovariate(1 / self._pause))
                self._collect()
                self._strike()
        finally:
            self._codes |= {number: forking.wait(pid) for pid, number in self._running.items()}
            if self._app:
                forking.kill(self._app)
        self._check(with_app)

    def _collect(self):
        """The pace follows the machine's, so that about as many commands end as are killed."""
        self._pause *= 1.1
        for pid in list(self._running):
            ended, status = os.waitpid(pid, os.WNOHANG)
            if ended:
                self._codes[self._running.pop(pid)] = os.waitstatus_to_exitcode(status)
                self._pause /= 1.1

    def _strike(self):
        is_up = self._app and is_running()
        if self._app and self._random.random() < (0.5 if is_up else 0.05):
            self.counts["of the app" if is_up else "of the app as it started"] += 1
            code = forking.kill(self._app)
            self._app = forking.fork(forking.be_the_app)
            assert code == -signal.SIGKILL, f"the app had ended with {code}"
        elif self._running:
            pid = self._random.choice(list(self._running))
            code = self._codes[self._running.pop(pid)] = forking.kill(pid)
        else:
            return
        self.counts["kills"] += code == -signal.SIGKILL

    def _check(self, with_app):
        found = written(self._home)
        assert found.keys() <= self._codes.keys(), "something is there that nobody wrote"
        for number, code in self._codes.items():
            what = f"{KINDS[number % len(KINDS)]} {number} ended with {code}, and is there {found[number]} times"
            assert code in (0, -signal.SIGKILL) or (with_app and code == NO_ANSWER), what
            assert found[number] in ((1,) if code == 0 else (0, 1)), what
            outcome = "cut off after writing" if found[number] else "cut off before writing"
            self.counts["acknowledged" if code == 0 else outcome] += 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options, began = parser.parse_args(), time.monotonic()
    with forking.scratch_home() as home:
        forking.stop_the_clock()
        forking.warm_up()
        for with_app in (False, True):
            storm = Storm(home, options.seed)
            while storm.counts["kills"] < options.kills // 2:
                storm.rage(with_app, options.kills // 2)
            print(f"{'with' if with_app else 'without'} the app: {dict(storm.counts)}", flush=True)
    print(f"nothing lost or doubled, {time.monotonic() - began:.0f} s")


if __name__ == "__main__":
    main()
