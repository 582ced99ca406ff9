"""A clock that is wrong for a minute, with the real scheduler and its files."""

from datetime import timedelta

import pytest

from tests.app.bench import Bench
from tests.running import write_settings
from traynotify.app.client import call
from traynotify.desktop.protocols import Sensor
from traynotify.features.sleep.commands.diary import Goodnight, Morning

DAY, YEAR = timedelta(days=1), timedelta(days=365)
ERRORS = {
    "1970": -56 * YEAR,
    "2020": -6 * YEAR,
    "a day behind": -DAY,
    "a day ahead": DAY,
    "2036": 10 * YEAR,
}
wrong_by = pytest.mark.parametrize("error", ERRORS.values(), ids=ERRORS)


class Computer:
    """Pills at 08:00, 09:30 and 20:00, from Monday 2 March at 07:59."""

    def __init__(self, monkeypatch, home):
        reminders = {"water": {"enabled": False}, "pills": {"at": "08:00, 09:30, 20:00"}}
        write_settings(home, {"reminders": reminders})
        self._monkeypatch = monkeypatch
        self.bench = Bench(monkeypatch, "07:59")

    def set_clock(self, by):
        self.bench.now += by
        self.bench.settle()

    def restart(self, later):
        """After a kill."""
        self.bench = Bench(self._monkeypatch, self.bench.now + later)

    def wait(self, **length):
        """Returns when the pills appeared."""
        bench, end, shown = self.bench, self.bench.now + timedelta(**length), []
        bench.sense(Sensor.IDLE, None)  # with no idle counter, fewer wakes are needed
        while bench.now < end:
            count = len(bench.reminders)
            until_due = bench.app.service.engine.wake_at() - bench.now
            bench.wait = max(min(until_due, end - bench.now).total_seconds(), 0.001)
            bench.move(bench.wait)
            bench.settle()
            if any("pills" in each.names for each in bench.reminders[count:]):
                shown.append(f"{bench.now:%d %H:%M}")
        return shown

    def history(self):
        today = self.bench.now.date()
        known = self.bench.app.service.history.doses(today - 60 * YEAR, today + 20 * YEAR)
        return [f"{each.due:%Y-%m-%d %H:%M} {each.state}" for each in known]


@pytest.fixture
def computer(monkeypatch, home):
    """At 10:00, with the first dose taken and the second open."""
    computer = Computer(monkeypatch, home)
    computer.wait(minutes=2)
    computer.bench.press("Done")
    computer.wait(minutes=119)
    return computer


def assert_unharmed(computer):
    assert computer.history() == ["2026-03-02 08:00 done"]
    assert len(computer.wait(minutes=3)) <= 1
    assert [each.names for each in computer.bench.on_screen.values() if each.names] == [("pills",)]
    assert computer.wait(hours=24) == ["02 20:00", "03 08:00", "03 09:30"]
    assert computer.history()[1:] == [
        "2026-03-02 09:30 missed",
        "2026-03-02 20:00 missed",
        "2026-03-03 08:00 missed",
    ]


@wrong_by
def test_while_the_app_runs(computer, error):
    computer.set_clock(error)
    computer.wait(minutes=1)
    computer.set_clock(-error)
    assert_unharmed(computer)


@wrong_by
def test_at_boot(computer, error):
    computer.restart(error)
    computer.wait(minutes=1)
    computer.set_clock(-error + timedelta(minutes=20))
    assert_unharmed(computer)


@wrong_by
def test_for_one_whole_run(computer, error):
    computer.restart(error)
    computer.wait(minutes=1)
    computer.restart(-error + timedelta(minutes=20))
    assert_unharmed(computer)


def test_a_night_with_the_app_off_is_no_return_of_a_clock_that_was_ahead(computer):
    computer.restart(DAY)
    computer.wait(minutes=5)
    computer.bench.press("Done", computer.bench.on_screen["reminder:pills"])
    computer.restart(-DAY)
    computer.wait(hours=8)
    computer.restart(timedelta(hours=17))
    assert computer.wait(minutes=5) == ["03 11:06"]


def test_done_on_tomorrows_popup_is_for_todays_dose(computer):
    computer.set_clock(DAY)
    computer.wait(minutes=1)
    computer.bench.press(
        "Done", next(e for e in computer.bench.on_screen.values() if e.names == ("pills",))
    )
    computer.set_clock(-DAY)
    assert computer.history() == ["2026-03-02 08:00 done", "2026-03-02 09:30 done"]
    assert computer.wait(hours=24) == ["02 20:00", "03 08:00", "03 09:30"]


def test_the_time_before_a_boot_in_2020_has_still_passed(computer, cli, monkeypatch):
    computer.bench.serve_commands(monkeypatch)
    assert cli("pause 2h").code == 0
    computer.restart(-6 * YEAR)
    computer.wait(minutes=1)
    computer.set_clock(6 * YEAR + timedelta(hours=9))
    assert computer.history() == ["2026-03-02 08:00 done", "2026-03-02 09:30 missed"]
    assert computer.wait(hours=1) == ["02 20:00"]


def test_a_first_launch_in_2020_misses_no_week(monkeypatch, home):
    computer = Computer(monkeypatch, home)
    computer.set_clock(6 * YEAR - timedelta(hours=1))
    assert computer.history() == []
    assert [each[3:] for each in computer.wait(hours=2)] == ["08:00"]


def test_why_forgets_what_was_not_missed_after_all(computer, cli, monkeypatch):
    computer.set_clock(DAY)
    computer.bench.serve_commands(monkeypatch)
    missed = [each["due"] for each in cli("why --json").json if each["event"] == "missed"]
    assert missed == [f"2026-03-{at}:00+00:00" for at in ("02T09:30", "02T20:00", "03T08:00")]
    computer.set_clock(-DAY)
    computer.wait(hours=22)
    missed = [each["due"] for each in cli("why --json").json if each["event"] == "missed"]
    assert missed == []


def test_an_evening_a_day_ahead_leaves_tomorrow_its_wind_down(monkeypatch, home):
    computer = Computer(monkeypatch, home)
    write_settings(home, {"sleep": {"bedtime": "23:00"}, "hours": "09:00-10:00"})
    computer.wait(hours=14, minutes=10)
    computer.set_clock(DAY)
    computer.wait(minutes=2)
    computer.set_clock(-DAY)
    computer.bench.popups.clear()
    computer.wait(hours=24)
    assert [each.names for each in computer.bench.reminders][-1] == ("wind_down",)


def test_a_goodnight_said_a_day_ahead_joins_its_night_beside_the_nap(monkeypatch, home):
    computer = Computer(monkeypatch, home)
    write_settings(home, {"sleep": {"diary": True}, "hours": "09:00-10:00"})
    computer.wait(hours=14, minutes=1)
    computer.bench.serve_commands(monkeypatch)
    call(Goodnight("14:00"))
    call(Morning("15:00"))
    computer.set_clock(DAY)
    call(Goodnight())
    computer.wait(minutes=2)
    computer.set_clock(-DAY)
    today = computer.bench.now.date()
    nights = computer.bench.app.service.history.nights(today - DAY, today + DAY)
    assert [f"{each.goodnight:%d %H:%M}" for each in nights.pop(today).sleeps] == [
        "02 14:00",
        "02 22:00",
    ]
    assert nights == {}
