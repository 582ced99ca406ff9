"""The rules' memory: that of format 1 carries on after an upgrade, and later ones open whole."""

import json
import shutil
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import pytest

from tests.formats.test_formats import V1, assert_holds
from traynotify.store.state_file import StateFile

V2, V3 = (Path(__file__).with_name(f"state_v{number}") for number in (2, 3))


@pytest.fixture
def upgrade(home):
    """The files of format 1, with pills at 13:30, as they were left at 14:45 on 2 March."""

    def restore(**pills):
        home.mkdir(exist_ok=True)
        state = json.loads((V1 / "home/state.json").read_bytes())
        state["clocks"]["pills"] |= pills
        state |= {"pause": None, "quiet": None}
        (home / "state.json").write_text(json.dumps(state))
        (home / "settings.json").write_text('{"reminders": {"pills": {"at": "13:30"}}}')

    return restore


def pills_in(result):
    return [each["at"][5:16] for each in result.json if each["reminder"] == "pills"]


def states(cli, day):
    return [each["state"] for each in cli(f"day 2026-03-{day:02} --json").json]


def test_the_days_before_the_upgrade_are_not_missed_and_later_ones_are(upgrade, cli, at):
    upgrade()
    at("2026-03-06 19:00")
    assert cli("quiet off").code == 0  # the first to write
    at("2026-03-08 09:00")
    assert [states(cli, day) for day in range(2, 9)] == [*[[]] * 5, ["missed"], ["coming"]]


def test_a_dose_that_was_answered_is_not_asked_for_again(upgrade, cli, at):
    upgrade()
    at("2026-03-02 15:00")
    assert pills_in(cli("preview --json")) == ["03-03T13:30"]


def test_one_that_was_open_can_still_be_answered(upgrade, cli, at):
    upgrade(day="2026-03-02", shown_at="2026-03-02T12:30:00Z")
    at("2026-03-02 15:00")
    assert (cli("done pills").code, states(cli, 2)) == (0, ["done"])


def test_one_that_was_snoozed_still_comes(upgrade, cli, at):
    upgrade(day="2026-03-02", snoozed_until="2026-03-02T14:30:00Z")
    at("2026-03-02 15:00")
    assert pills_in(cli("preview --json")) == ["03-02T15:30", "03-03T13:30"]


@pytest.mark.parametrize("year", [2026, 2020, 1970])
def test_format_2_opens_whole_whatever_the_clock_says(year):
    before = json.loads((V2 / "state.json").read_bytes())
    del before["version"], before["saved_at"], before["set_backs"]
    before["intervals"], before["timers"] = before["timers"], before.pop("countdowns")
    state, _saved_at = StateFile(V2).load(datetime(year, 3, 2, 14, tzinfo=UTC), may_write=False)
    assert_holds(json.loads(msgspec.json.encode(state)), before)


def test_format_3_opens_whole():
    before = json.loads((V3 / "state.json").read_bytes())
    del before["version"], before["saved_at"]
    state, _saved_at = StateFile(V3).load(datetime(2026, 3, 2, 14, tzinfo=UTC), may_write=False)
    assert_holds(json.loads(msgspec.json.encode(state)), before)


@pytest.mark.parametrize("sample", [V2, V3], ids=["2", "3"])
def test_a_later_format_carries_on(home, cli, at, sample):
    shutil.copytree(V2, home)
    shutil.copy(sample / "state.json", home)
    at("2026-03-02 15:00")
    assert states(cli, 2) == ["done", "missed", "open", "coming"]
    coming = [(each["at"][11:16], each["reminder"]) for each in cli("preview --json").json]
    assert coming[:2] == [("15:10", "tea"), ("15:11", "pills")]
