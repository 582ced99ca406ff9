"""Scenarios through the real app, on each system: it does what `simulate` says."""

from functools import partial

import pytest

from tests.app.simulated.computers import SYSTEMS, Computer
from tests.app.simulated.scripts import Script, allowance, differences
from tests.core.playing import NO_WATER
from tests.core.test_scenarios import SCENARIOS


@pytest.mark.parametrize("name", SCENARIOS)
@pytest.mark.parametrize("system", SYSTEMS.values(), ids=SYSTEMS)
def test_scenario(monkeypatch, home, system, name):
    script = Script.of(SCENARIOS[name])
    computer = Computer(monkeypatch, home, system, script).play()
    allowed = partial(allowance, system, script)
    assert computer.slips == []
    if found := differences(script, computer.seen, allowed):  # a delay may have tipped the balance
        assert not differences(script.noticed_late(system.delay_of), computer.seen, allowed), found


def test_a_finished_bedtime_plan_holds_at_weekends_too(monkeypatch, home):
    sleep = {"bedtime": "23:30", "weekend_bedtime": "00:30", "wind_down": "0m"}
    steps = ["2026-03-06 20:00 start", "20:01 shift start 23:30 23:15"]
    steps += ["20:02 shift advance", "01:00 end"]
    settings = {"sleep": sleep, "reminders": {"water": {"enabled": False}}}
    script = Script.of({"settings": settings, "timeline": steps})
    for side in (script, Computer(monkeypatch, home, SYSTEMS["x11"], script).play()):
        assert [(each.at / 60, *each.names) for each in side.seen if each.names] == [
            (195, "bedtime")
        ]


def test_a_timer_that_gets_its_end_back_is_not_told_as_missed(monkeypatch, home):
    steps = ["2026-03-02 08:00 start", "08:30 timer 60m tea", "08:40 quit", "14:44 call on"]
    steps += ["14:45 start", "15:05 clock 09:05", "09:10 call off", "10:00 end"]
    script = Script.of({"settings": {"reminders": NO_WATER}, "timeline": steps})
    for side in (script, Computer(monkeypatch, home, SYSTEMS["x11"], script).play()):
        assert [each.names for each in side.seen if each.names] == [("tea",)]
