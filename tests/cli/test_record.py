"""One record: an answer outlasts the state, a second computer, a rename and a moved time."""

import json
import shutil
from itertools import pairwise

import pytest

from tests.running import own_month, write_settings

PILLS = {"at": "08:00, 20:00", "message": "With food"}


@pytest.fixture
def on(home, tmp_path, monkeypatch):
    """Goes to a computer of that name. Each has its own files until `sync`."""

    def go(name, reminders=None):
        monkeypatch.setenv("TRAYNOTIFY_HOME", str(folder := tmp_path / name))
        if reminders or not folder.exists():
            write_settings(folder, {"reminders": reminders or {"pills": PILLS}})
        return folder

    return go


def sync(*homes):
    for one in homes:
        for path in one.glob("history/*"):
            for other in set(homes) - {one} if path == own_month(one, path.name[:7]) else ():
                (other / "history").mkdir(exist_ok=True)
                shutil.copy(path, other / "history")


def states(cli, day=""):
    return [f"{each['reminder']} {each['state']}" for each in cli(f"day {day} --json").json]


def coming(cli):
    shown = cli("preview --json").json
    return [
        f"{each['reminder']} {each['at'][11:16]}" for each in shown if each["reminder"] != "water"
    ]


@pytest.fixture
def taken(cli, at, on):
    """At 08:10, with the morning's dose done on the desk."""
    at("2026-03-02 08:05")
    desk = on("desk")
    assert cli("done pills").code == 0
    at("2026-03-02 08:10")
    return desk


@pytest.mark.parametrize("content", [None, "{"])
def test_an_answer_outlasts_the_state(cli, taken, content):
    (taken / "state.json").unlink()
    if content:
        (taken / "state.json").write_text(content)
    assert (states(cli), coming(cli)[0]) == (["pills done", "pills coming"], "pills 20:00")
    assert cli("done pills").refused("already")


@pytest.mark.parametrize("left", [None, 40])
def test_an_answer_outlasts_its_month(cli, taken, left):
    (month := own_month(taken)).write_bytes(month.read_bytes()[:left])
    if not left:
        month.unlink()
    for line in ("quiet off", "merge", "quiet off"):
        assert (cli(line).code, states(cli)) == (0, ["pills done", "pills coming"])
    (taken / "state.json").unlink()
    assert states(cli) == ["pills done", "pills coming"]


def test_an_answer_that_was_put_back_still_yields_to_a_taking_back(cli, taken, on):
    sync(taken, laptop := on("laptop"))
    cli("day --undo pills")
    own_month(on("desk")).unlink()
    cli("quiet off")
    sync(taken, laptop)
    on("desk")
    assert states(cli) == ["pills open", "pills coming"]


def test_the_state_carries_an_answer_until_the_history_can_be_written(cli, at, on):
    at("2026-03-02 08:05")
    (blocked := own_month(on("desk"))).mkdir(parents=True)
    assert "Cannot" in cli("done pills").err
    blocked.rmdir()
    cli("quiet off")
    (blocked.parents[1] / "state.json").unlink()
    assert states(cli)[0] == "pills done"


def test_the_second_computer_neither_asks_nor_misses(cli, taken, on, at):
    laptop = on("laptop")
    cli("quiet off")
    sync(taken, laptop)
    assert coming(cli)[0] == "pills 20:00"
    at("2026-03-03 07:00")
    cli("quiet off")
    assert states(cli, "2026-03-02")[0] == "pills done"


def test_missed_on_one_never_replaces_done_on_the_other(cli, taken, on, at):
    laptop = on("laptop")
    state = json.loads((taken / "state.json").read_text())
    state["own_clocks"]["pills"]["entries"] = []
    state["own_clocks"]["pills"]["looked_at"], state["running"] = "07:00:00", True
    (laptop / "state.json").write_text(json.dumps(state))
    at("2026-03-02 13:00")
    cli("quiet off")
    assert states(cli)[0] == "pills missed"
    sync(taken, laptop)
    cli("quiet off")
    assert [each for each in cli("why --json").json if each["event"] == "missed"] == []
    for name in ("laptop", "desk"):
        sync(taken, laptop)
        on(name)
        assert states(cli)[0] == "pills done"


def test_an_answer_that_is_taken_back_on_one_is_open_on_the_other(cli, taken, on):
    sync(taken, laptop := on("laptop"))
    assert cli("day --undo pills").code == 0
    sync(taken, laptop)
    on("desk")
    assert states(cli)[0] == "pills open"


def test_drinks_are_corrected_and_deleted_anywhere_and_undo_keeps_to_its_computer(cli, at, on):
    desk = on("desk")
    for amount in (2000, 880, 250):
        cli("drink", amount)
    ids = {each["ml"]: each["id"] for each in cli("drinks --json").json}
    sync(desk, laptop := on("laptop"))
    assert cli("drink --undo").refused("no drink")
    assert "other computers" in cli("drinks delete", ids[2000]).err
    cli("drinks edit", ids[880], "330")
    assert "2000" not in "".join(path.read_text() for path in laptop.glob("history/*"))
    sync(laptop, desk)
    on("desk")
    assert cli("drink 10 --json").json["today_ml"] == 590
    assert "2000" not in "".join(path.read_text() for path in desk.glob("history/*"))


def test_a_copied_home_is_another_computer(cli, taken, on, tmp_path):
    shutil.copytree(taken, tmp_path / "copy")
    before = own_month(taken).read_bytes()
    copy = on("copy")
    cli("drink")
    assert (copy / "history" / own_month(taken).name).read_bytes() == before


def test_import_brings_back_what_was_deleted_after_the_backup(cli, taken, tmp_path):
    cli("drink 111")
    cli("export -o", backup := tmp_path / "backup.json")
    cli("drink --undo")
    cli("day --undo pills")
    assert cli("import --json", backup).json["drinks"] == 1
    assert (cli("drinks --json").json[0]["ml"], states(cli)[0]) == (111, "pills done")


def test_a_rename_in_the_file_keeps_the_answer_and_is_told(cli, taken, on):
    on("desk", {"tablets": PILLS})
    assert "pills is now called tablets" in cli("quiet off").err
    assert (states(cli), coming(cli)[0]) == (["tablets done", "tablets coming"], "tablets 20:00")
    assert cli("quiet off").err == ""
    (taken / "state.json").unlink()
    assert states(cli)[0] == "tablets done"


@pytest.mark.parametrize("names", ["tablets", "tablets meds", "tablets pills"])
def test_a_rename_here_does_not_make_the_other_computer_ask(cli, taken, on, names):
    for old, new in pairwise(["pills", *names.split()]):
        cli("reminder rename", old, new)
    sync(taken, on("laptop"))
    assert states(cli) == ["pills done", "pills coming"]


def test_two_computers_that_rename_it_differently_do_not_ask(cli, taken, on):
    cli("reminder rename pills tablets")
    sync(taken, laptop := on("laptop"))
    cli("reminder rename pills meds")
    assert states(cli) == ["meds done", "meds coming"]
    sync(on("desk"), laptop)
    assert states(cli) == ["tablets done", "tablets coming"]


@pytest.mark.parametrize(("answering", "asking"), [("desk", "laptop"), ("laptop", "desk")])
def test_answers_after_a_rename_hold_under_both_names(cli, taken, on, at, answering, asking):
    cli("reminder rename pills tablets")
    sync(taken, laptop := on("laptop"))
    cli("drink")  # so the folder is known to be shared
    sync(taken, laptop)
    names = {"desk": "tablets", "laptop": "pills"}
    for day in (7, 12, 17):
        at(f"2026-03-{day:02} 08:05")
        on(answering)
        assert cli("done", names[answering]).code == 0
        sync(taken, laptop)
        on(asking)
        assert states(cli) == [f"{names[asking]} done", f"{names[asking]} coming"]


def test_a_rename_holds_in_a_report_and_through_a_backup(cli, taken, on, at, tmp_path):
    cli("reminder rename pills tablets")
    at("2026-03-02 07:00")
    laptop = on("laptop")
    cli("config set reminders.pills.at 08:00")
    cli("pause")
    for line in (f"export -o {tmp_path}/backup.json", "erase --yes"):
        on("desk")
        cli(line)
    cli("import", tmp_path / "backup.json")
    at("2026-03-02 09:00")
    on("laptop")
    assert (cli("day --skip pills").code, states(cli)) == (0, ["pills skipped"])
    sync(taken, laptop)
    assert states(cli) == ["pills done"]
    assert cli("report --json").json["doses"] == {"done": 1, "skipped": 0, "missed": 0}


def test_a_long_intervals_last_done_is_told_under_its_other_name(cli, at, on):
    desk = on("desk", plants := {"plants": {"every": "3d"}})
    cli("done plants")
    cli("reminder rename plants ferns")
    sync(desk, on("laptop", plants))
    at("2026-03-02 15:00")
    assert "last done: 12:00" in cli("done plants").out


def test_a_long_intervals_done_is_added_afterwards(cli, at, on):
    on("desk", {"plants": {"every": "3d"}})
    cli("done plants")
    at("2026-03-05 15:00")
    assert "future" in cli("day --done plants --taken '2026-03-06 09:00'").err
    for _again in range(2):
        assert cli("day 2026-03-04 --done plants --taken 18:00").code == 0
    assert (states(cli, "2026-03-04"), coming(cli)) == (["plants done"], [])
    at("2026-03-07 17:00")
    assert coming(cli) == ["plants 18:00"]


def test_a_rename_that_a_damaged_file_keeps_open_takes_no_new_reminders_answer(cli, taken):
    (taken / "history/2026-03.0123abcd.json").write_text("{")
    cli("reminder rename pills tablets")
    cli("reminder add pills --at 08:10")
    cli("done pills")
    assert states(cli) == ["tablets done", "pills done", "tablets coming"]


def test_a_second_click_on_a_long_interval_is_no_second_dose(cli, at, on):
    on("desk", {"plants": {"every": "3d"}})
    for second in (10, 12):
        at(f"2026-03-02 10:00:{second}")
        cli("done plants")
    assert states(cli) == ["plants done"]
    assert (cli("day --undo plants").code, states(cli)) == (0, [])


@pytest.mark.parametrize("is_entered", [True, False])
def test_a_reminder_that_differs_is_new_and_the_open_dose_stays_listed(
    cli, taken, on, at, is_entered
):
    state = json.loads((taken / "state.json").read_text())
    (taken / "state.json").write_text(json.dumps(state | {"running": True}))  # no first launch
    at("2026-03-02 20:05")
    if is_entered:
        cli("quiet off")
    on("desk", {"tablets": PILLS | {"message": "With water"}})
    assert "now called" not in cli("quiet off").err
    assert states(cli) == ["pills done", "pills open"]
    assert cli("day --done pills").code == 0
    at("2026-03-03 07:00")
    assert states(cli, "2026-03-02") == ["pills done", "pills done"]


def test_an_answer_follows_a_moved_time_in_the_history_too(cli, taken):
    cli("reminder edit pills --at 09:00,20:00")
    (taken / "state.json").unlink()
    assert (states(cli), coming(cli)[0]) == (["pills done", "pills coming"], "pills 20:00")


def test_two_times_in_the_spring_gap_are_two_doses(cli, at, on):
    at("2026-03-29 03:05")
    on("desk", {"pills": {"at": "02:15, 02:45"}})
    assert states(cli, "2026-03-29") == ["pills open", "pills open"]
    cli("day 2026-03-29 --done pills --at 02:15")
    cli("day 2026-03-29 --skip pills --at 02:45")
    assert [each["state"] for each in cli("export").json["occurrences"]] == ["done", "skipped"]


def test_a_dose_has_its_real_time_on_any_day(cli, taken, at):
    def morning():
        dose = cli("day 2026-03-02 --json").json[0]
        return dose["state"], dose["answered_at"] and dose["answered_at"][5:16]

    assert cli("day --done pills --taken 7:40").code == 0
    assert morning() == ("done", "03-02T07:40")
    assert cli("day --done pills --taken 8:30").refused("future")
    at("2026-06-01 12:00")
    cli("day 2026-03-02 --done pills --at 08:00 --taken 13:15")
    assert morning() == ("late", "03-02T13:15")
    cli("day 2026-03-02 --undo pills --at 08:00")
    assert morning() == ("missed", None)
    cli("day 2026-03-02 --done pills --at 08:00 --taken '2026-03-02 08:20'")
    assert morning() == ("done", "03-02T08:20")
    assert cli("export").json["answers"]["2026-03-02"]["pills"]["done"] == 1


def test_a_dose_in_a_month_that_cannot_be_read_is_not_called_unknown(cli, taken, at):
    (taken / "history/2026-01.0123abcd.json").write_text('{"version": 99, "facts": []}')
    assert "2026-01.0123abcd.json" in cli("day 2026-01-05 --done pills").err
    assert "no such time" in cli("day 2025-11-05 --done pills").err


def test_a_long_interval_has_its_answers_and_counts_from_the_last(cli, at, on):
    desk = on("desk", {"plants": {"every": "3d"}})
    assert "last done" not in cli("done plants").out
    at("2026-03-04 09:00")
    assert "last done: 12:00 on Mon 2026-03-02" in cli("done plants").out
    assert states(cli) == ["plants done"]
    (desk / "state.json").unlink()
    at("2026-03-06 10:00")
    assert coming(cli) == ["plants 09:00"]
    cli("day 2026-03-04 --undo plants")
    assert (states(cli, "2026-03-04"), coming(cli)[0]) == ([], "plants 10:01")


def test_ounces_add_up(cli, at, home):
    water = {"unit": "oz", "glass": "20 oz", "goal": "100 oz", "stop_at_goal": True}
    write_settings(home, {"water": water})
    replies = [cli("drink").out for _ in range(5)]
    assert "100 oz of 100 oz" in replies[-1]
    assert cli("preview --json").json[0]["at"] > "2026-03-03"
    assert cli("drinks --json").json[0]["ml"] == cli("export").json["drinks"][0]["ml"] == 591
