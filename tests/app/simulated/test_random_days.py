"""Seeded random days through the real app, with wakes that should change nothing."""

import os
import random
from datetime import date, time, timedelta
from functools import partial
from zoneinfo import ZoneInfo

import pytest

from tests.app.simulated.computers import SYSTEMS, Computer
from tests.app.simulated.scripts import Script, allowance, differences
from tests.core.random_use import ABSENCES, ANSWERS, HOLDS, RARE, ZONES, random_settings
from traynotify.core.simulation.scenario import Step, parse_step

DAYS = int(os.environ.get("TRAYNOTIFY_TEST_DAYS", "8"))
"""On each system."""
MORE_HOLDS = [
    ("typing on", "typing off"),
    ("call on", "call off"),
    ("fullscreen on", "fullscreen off"),
]
MORE = ["timer 7m tea", "remind", "break 3m", "break skip", "meeting 13:00-14:00"]


def random_day(dice):
    first = Step(date(2026, dice.choice([3, 10]), dice.randint(1, 31)), time(8), "start", ())
    script, to_lift = Script(random_settings(dice), ZoneInfo(dice.choice(ZONES)), first), []
    script.take(first)

    def after(minutes, verb):
        at = (script.now + timedelta(minutes=minutes)).astimezone(script.zone)
        script.take(parse_step(f"{at:%Y-%m-%d %H:%M} {verb}"))

    for _step in range(22):
        minutes, choice = dice.choice([1, 2, 7, 13, 29, 47, 83]), dice.random()
        if to_lift and dice.random() < 0.5:
            after(minutes, to_lift.pop(0))
        elif choice < 0.25:
            after(minutes, dice.choice(ANSWERS))
        elif choice < 0.5:
            leave, back = dice.choice(ABSENCES)
            after(minutes, leave)
            after(dice.choice([1, 3, 11, 44, 130]), back)
        elif choice < 0.85:
            begin, lift = dice.choice(HOLDS + MORE_HOLDS)
            after(minutes, begin)
            to_lift.append(lift)
        else:
            after(minutes, dice.choice(RARE + 2 * MORE))
    after(50, "end")
    return script


@pytest.mark.parametrize("day", range(DAYS))
@pytest.mark.parametrize("name", SYSTEMS)
def test_random_day(monkeypatch, home, name, day):
    dice, system = random.Random(f"{name} {day}"), SYSTEMS[name]
    script = random_day(dice)
    kinds = Computer.open_the_menu, Computer.ask_for_status
    strays = [(dice.uniform(0, script.cues[-1].at), dice.choice(kinds)) for _ in range(8)]
    computer = Computer(monkeypatch, home, system, script).play(strays)
    assert computer.slips == []

    # Once a delay can tip the balance, the day has no one right course.
    allowed = partial(allowance, system, script)
    forks = differences(script, script.noticed_late(system.delay_of).seen, allowed)
    horizon = forks[0][0] - allowed(forks[0][0]) if forks else script.cues[-1].at
    # Nor can a crash be dated, so a signal's count stops at the last write.
    crashes = (each for each in script.cues if each.step.verb == "crash" and each.world.holds)
    horizon = min([horizon, *(each.at for each in crashes)])
    found = [each for each in differences(script, computer.seen, allowed) if each[0] < horizon]
    assert not found, "\n".join([found[0][1], str(script), *map(str, found)])
