"""The worked examples of docs/timing.md."""

import json
from datetime import UTC
from pathlib import Path

import pytest

from tests.core.playing import MONDAY, happenings
from traynotify.core.errors import UserError
from traynotify.core.simulation.scenario import play

SCENARIOS = json.loads(Path(__file__).with_name("scenarios.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", SCENARIOS)
def test_scenario(name):
    played, _warnings = play(SCENARIOS[name], UTC, MONDAY)
    shown = [f"{each.at.isoformat()} {each.reminder}" for each in played if each.event == "shown"]
    missed = [f"{each.due.isoformat()} {each.reminder}" for each in played if each.due]
    assert shown == SCENARIOS[name]["expect"]
    assert sorted(missed) == SCENARIOS[name].get("missed", sorted(missed))
    asked = [f"{each.at.isoformat()} {each.reminder}" for each in played if each.event == "asked"]
    assert asked == SCENARIOS[name].get("asked", asked)


@pytest.mark.parametrize(
    ("timeline", "message"),
    [
        ("09:00 start; 09:10 snoze", "Step 2.*Did you mean snooze"),
        ("09:00 start; soon", "Step 2.*Write a step like"),
        ("09:00 start; 2026-03-01 09:00 end", "Put the steps in order"),
        ("09:00 start; 09:10 done watr", "Did you mean water"),
        ("09:00 start; 09:10 set snooze never", "snooze: .* not a duration"),
        ("09:00 start; 09:10 dnd maybe", "neither on nor off"),
        ("09:00 start; 09:10 zone Mars/Olympus", "not a time zone"),
        ("09:00 start; 09:10 meeting 10:00", "Write a meeting like"),
        ("09:00 start; 09:10 timer tea", "Say how long"),
        ("09:00 start; 09:10 pause until 2026-03-01", "Choose a later day"),
        ("2026-02-30 09:00 start", "not a date"),
    ],
)
def test_a_bad_step_is_named_with_its_fix(timeline, message):
    with pytest.raises(UserError, match=message):
        happenings(timeline)


def test_a_scenario_that_would_run_for_ever_is_refused():
    with pytest.raises(UserError, match="shorter time"):
        happenings("09:00 start; 2036-03-02 09:00 end", reminders={"water": {"every": "5s"}})
