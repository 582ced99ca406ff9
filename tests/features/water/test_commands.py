"""The water log."""

import json

import pytest

pytestmark = pytest.mark.usefixtures("at")


def total(cli):
    return cli("status --json").json["water"]["today_ml"]


def listed(cli, day="today"):
    return cli(f"drinks --day {day} --json").json


def test_done_logs_a_glass_and_says_so(cli):
    cli("config set water.glass 0,3 l")
    assert cli("done water").out == "Logged 300 ml. Today: 300 ml.\n"
    cli("snooze water")
    cli("reset")
    assert total(cli) == 300


def test_amounts_add_up_and_undo_takes_the_last_back(cli):
    for amount in ("", "330", "0,5 l", "12 oz", "2 glasses"):
        cli(f"drink {amount}")
    assert total(cli) == 250 + 330 + 500 + 355 + 500
    assert "Took back 500 ml" in cli("drink --undo").out
    assert total(cli) == 1435


@pytest.mark.parametrize("amount", ["0", "2", "0.5", "50 l", "lots", "-250"])
def test_an_amount_that_cannot_be_meant_is_refused(cli, amount):
    assert cli(f"drink {amount}").refused("oz")
    assert cli("drink --undo").refused("no drink")


def test_ounces_and_a_goal(cli):
    cli("config set water.unit oz")
    cli("config set water.goal 64 oz")
    assert cli("drink 12").out == "Logged 12 oz. Today: 12 oz of 64 oz.\n"


def test_a_drink_after_midnight_counts_for_the_day_before_even_across_months(cli, at):
    at("2026-03-31 22:00")
    cli("drink 100")
    at("2026-04-01 00:30")
    assert cli("drink 200 --json").json == {
        "day": "2026-03-31",
        "today_ml": 300,
        "goal_ml": None,
        "unit": "ml",
    }
    at("2026-04-01 08:00")
    assert total(cli) == 0
    assert cli("drink --undo").refused("no drink")
    assert [each["ml"] for each in listed(cli, "2026-03-31")] == [100, 200]


def test_with_the_log_off_no_drink_is_stored(cli):
    cli("config set water.log false")
    cli("drink")
    cli("done water")
    assert cli("export").json["drinks"] == []
    assert cli("drink --at 9:00").refused("off")


def test_a_drink_is_added_for_an_earlier_time_and_listed_oldest_first(cli, home):
    cli("drink 100")
    timers = json.loads((home / "state.json").read_text())["intervals"]
    assert cli("drink 200 --at 9:30").out == "Logged 200 ml for 09:30. Today: 300 ml.\n"
    assert json.loads((home / "state.json").read_text())["intervals"] == timers
    assert [(each["at"], each["ml"]) for each in listed(cli)] == [
        ("2026-03-02T09:30:00+01:00", 200),
        ("2026-03-02T12:00:00+01:00", 100),
    ]
    assert cli("drink --at '2026-03-02 12:01'").refused("future")
    assert cli("drink --at soon").refused("2026-03-02 23:10")
    assert cli("drinks --day 2.3.").refused("not a date")


def test_undo_takes_back_what_was_logged_last_whenever_it_was_drunk(cli, at):
    for minute, words in enumerate(("100", "200 --at 9:30", "300 --at '2025-11-28 15:00'")):
        at(f"2026-03-02 12:0{minute}")
        cli(f"drink {words}")
    for ml in (300, 200, 100):
        assert f"Took back {ml} ml" in cli("drink --undo").out


def test_undo_after_flying_west_into_the_month_before(cli, at):
    at("2026-04-01 08:00", "Asia/Tokyo")
    cli("drink 100")
    at("2026-03-31 20:00", "Pacific/Honolulu")
    cli("drink 200")
    assert "Took back 200 ml" in cli("drink --undo").out


def test_a_done_goes_with_its_drink_and_with_no_other(cli, at):
    def dones():
        in_why = [each for each in cli("why --json").json if each["event"] == "done"]
        days = cli("export").json["answers"].values()
        return sum(each["water"]["done"] for each in days), len(in_why)

    cli("done water")
    at("2026-03-02 12:05")
    cli("done water")
    cli("drinks edit", listed(cli)[1]["id"], "--at", "2026-02-27 10:00")
    at("2026-03-02 12:10")
    cli("drink 100")
    cli("drink --undo")
    assert dones() == (2, 2)
    cli("drinks delete", listed(cli, "2026-02-27")[0]["id"])
    assert dones() == (1, 1)


def test_ids_serve_drinks_that_were_stored_without_one_and_outlast_every_change(cli, home):
    drink = {"at": "2026-03-01T10:00:00+01:00", "day": "2026-03-01", "ml": 250}
    (home / "history").mkdir(parents=True)
    (home / "history/2026-03.json").write_text(json.dumps({"version": 1, "drinks": [drink] * 3}))
    first, second, third = (each["id"] for each in listed(cli, "yesterday"))
    cli("drinks delete", first)
    assert cli("drinks delete", first).refused("no drink")
    (backup := home / "backup.json").write_text(cli("export").out)
    cli("drinks edit", second, "0,5", "l", "--at", "00:30")
    cli("import", backup)
    assert listed(cli, "yesterday") == [
        {"id": third, "at": drink["at"], "ml": 250},
        {"id": second, "at": "2026-03-02T00:30:00+01:00", "ml": 500},
    ]
    cli("drinks edit", third, "--at", "2026-02-28 15:00")
    assert [each["id"] for each in listed(cli, "2026-02-28")] == [third]
    assert len(listed(cli, "yesterday")) == 1
    assert cli("drinks edit", third).refused("what to change")


@pytest.mark.parametrize(
    ("hours", "first", "day"),
    [
        ("22:00-06:00", "2026-03-02 23:00", "2026-03-02"),
        ("22:00-02:00, 02:30-06:00", "2026-03-02 23:00", "2026-03-02"),
        ("22:00-03:45, 04:15-07:00", "2026-03-02 23:00", "2026-03-02"),
        ("00:00-08:00", "2026-03-03 00:30", "2026-03-03"),
    ],
)
def test_a_shift_counts_for_one_day_and_a_pause_until_tomorrow_outlasts_it(
    cli, at, hours, first, day
):
    cli("config set hours", hours)
    at(first)
    cli("drink 100")
    cli("pause tomorrow")
    at("2026-03-03 05:00")
    cli("drink 200")
    status = cli("status --json").json
    assert (status["water"]["day"], status["water"]["today_ml"]) == (day, 300)
    assert status["holds"] == ["paused"]
