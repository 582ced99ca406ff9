"""Users' own reminders and timers, as the menu, the pop-ups and the commands show them."""

import json
from datetime import datetime

import pytest

from tests.app.bench import Bench
from tests.running import write_settings
from traynotify.desktop.protocols import Sensor, Shape

NO_WATER = {"water": {"enabled": False}}
PILLS = {**NO_WATER, "pills": {"at": "08:00, 20:00", "message": "Two of the blue"}}


@pytest.fixture
def start(monkeypatch, home):
    def bench(at="07:50", **settings):
        write_settings(home, settings)
        started = Bench(monkeypatch, at)
        started.serve_commands(monkeypatch)
        return started

    return bench


def states(cli, day=""):
    return [each["state"] for each in cli(f"day {day} --json").json]


def test_the_day_follows_each_answer(start, cli):
    bench = start(reminders=PILLS)
    assert states(cli) == ["coming", "coming"]
    bench.until("08:05")
    assert (states(cli), bench.reminders[-1].icon) == (["open", "coming"], "pill")
    bench.press("Done")
    first = cli("day 2026-03-02 --json").json[0]
    assert (first["reminder"], first["due"], first["state"], first["answered_at"][:16]) == (
        *("pills", "2026-03-02T08:00:00+00:00", "done", "2026-03-02T08:05"),
    )
    bench.click("Today", "20:00 Pills: still to come", "Skip")
    assert states(cli) == ["done", "skipped"]
    bench.click("Today", "20:00 Pills: skipped", "Take back")
    bench.until("20:00")
    assert len(bench.reminders) == 2


def test_a_second_click_on_a_stale_menu_answers_no_other_time(start, cli):
    bench = start(reminders=PILLS)
    done = bench.entry("Today", "08:00", "Done").action
    for _ in range(2):
        bench.inbox.clicked(done)
        bench.settle()
    assert states(cli) == ["done", "coming"]


def test_the_command_never_guesses_between_two_times(start, cli):
    start(reminders=PILLS)
    refused = cli("day --skip pills")
    assert (refused.code, "--at" in refused.err) == (1, True)
    assert cli("day --skip pills --at 8pm").code == 0
    assert states(cli) == ["coming", "skipped"]


def test_one_that_never_appeared_is_told_of_and_can_be_done_late(start, cli):
    bench = start(reminders={**NO_WATER, "pills": {"at": "08:00", "late": "1h"}})
    cli("pause 2h")
    bench.until("10:00")
    told = bench.popups[-1]
    assert (told.title, "Pills at 08:00" in told.body) == ("1 reminder was missed", True)
    assert states(cli) == ["missed"]
    assert cli("done pills").code == 0
    again = cli("done pills")
    assert (states(cli), again.code, "10:00" in again.err) == (["late"], 1, True)


def test_the_history_outlasts_the_reminder_and_goes_with_erase(start, cli):
    bench = start(reminders=PILLS)
    cli("day --done pills --at 08:00")
    cli("reminder remove pills")
    bench.move(40 * 86400)
    bench.settle()
    assert states(cli, "2026-03-02") == ["done"]
    assert cli("erase --yes").code == 0
    assert states(cli, "2026-03-02") == []


@pytest.mark.parametrize("change", ["rename pills Vitamins", "edit pills --at 08:30,20:00"])
def test_a_dose_is_not_asked_for_twice(start, cli, change):
    bench = start(reminders=PILLS)
    bench.until("08:01")
    bench.press("Done")
    assert cli(f"reminder {change}").code == 0
    bench.until("12:00")
    assert (len(bench.reminders), states(cli)) == (1, ["done", "coming"])


def test_a_done_from_before_a_rename_can_be_taken_back_whole(start, cli):
    bench = start(reminders=PILLS)
    bench.until("08:01")
    for command in ("done pills", "reminder rename pills Vitamins", "day --undo Vitamins"):
        assert cli(command).code == 0
    counts = cli("export").json["answers"]["2026-03-02"]
    assert counts == {"Vitamins": {"shown": 1, "done": 0, "snoozed": 0}}
    assert [(e["reminder"], e["event"]) for e in cli("why --json").json] == [("Vitamins", "shown")]


def test_an_answer_after_midnight_is_not_said_to_be_tomorrow(start, cli):
    bench = start("23:50", reminders={**NO_WATER, "pills": {"at": "23:55"}})
    bench.until("00:05")
    assert cli("day --done pills").out == "Mon 2026-03-02 23:55 Pills: done at 00:05.\n"


def test_undoing_a_rename_takes_the_answers_back_with_it(start, cli):
    bench = start(reminders=PILLS)
    for command in ("done pills", "reminder rename pills Vitamins", "config undo"):
        assert cli(command).code == 0
    bench.until("09:00")
    assert (bench.reminders, states(cli)) == ([], ["done", "coming"])


@pytest.mark.parametrize(
    "slip", ["disable pills", "remove pills", "edit pills --at 20:00", "edit pills --days sun"]
)
@pytest.mark.parametrize(("undone_at", "expected"), [("08:05", ["missed"]), ("12:05", [])])
def test_an_open_dose_outlasts_a_slip_that_is_undone_in_time(start, cli, slip, undone_at, expected):
    bench = start(reminders=PILLS)
    bench.until("08:01")
    assert cli(f"reminder {slip}").code == 0
    for at in (undone_at, "12:10"):
        bench.move((datetime.fromisoformat(f"2026-03-02 {at}Z") - bench.now).total_seconds())
        bench.settle()
        assert at != undone_at or cli("config undo").code == 0
    assert states(cli) == [*expected, "coming"]


def test_imported_answers_are_not_asked_for_again(start, cli, tmp_path):
    bench = start(reminders=PILLS)
    cli("day --done pills --at 8am")
    cli("day --skip pills --at 8pm")
    (tmp_path / "all.json").write_text(cli("export").out, encoding="utf-8")
    assert cli("erase --yes").code == 0
    bench.until("09:00")
    assert cli(f"import '{tmp_path / 'all.json'}'").code == 0
    bench.until("00:30")
    assert (states(cli, "2026-03-02"), "pills" in str(bench.reminders)) == (
        ["done", "skipped"],
        False,
    )


def test_a_renamed_reminder_that_was_open_can_still_be_answered(start, cli):
    bench = start(reminders=PILLS)
    bench.until("08:01")
    cli("reminder rename pills Vitamins")
    bench.click("Done: Vitamins")
    assert states(cli) == ["done", "coming"]
    assert [key for key in bench.on_screen if key.startswith("reminder:")] == []


def test_a_timer_from_the_menu_comes_through_quiet_mode(start, cli):
    bench = start(reminders=NO_WATER)
    cli("quiet on")
    bench.click("Start a timer", "10")
    cli("timer 20m tea")
    assert [each["ends_at"][11:16] for each in cli("timer list --json").json] == ["08:00", "08:10"]
    assert cli("timer cancel").code == 1
    bench.click("Start a timer", "Timer runs out", "Cancel")
    bench.until("08:10")
    assert [(each.title, each.icon) for each in bench.reminders] == [("Tea", "timer")]
    bench.press("Done")
    assert cli("timer --json").json == []


def test_to_close_a_timer_answers_it_unless_it_was_just_snoozed(start, cli):
    bench = start(reminders={**NO_WATER, **PILLS})
    cli("timer 5m tea")
    bench.until("07:55")
    (tea,) = bench.reminders
    bench.press("Snooze")
    bench.inbox.clicked(tea.on_dismiss)
    bench.until("08:05")
    pills, tea = bench.reminders[1:]
    assert (tea.title, pills.on_dismiss) == ("Tea", None)
    bench.inbox.clicked(tea.on_dismiss)
    bench.settle()
    assert cli("timer --json").json == []
    assert [each.name for each in bench.app.service.outlook().due] == ["pills"]


def test_under_a_signal_an_important_one_shows_none_of_its_words(start):
    pills = {**PILLS["pills"], "important": True, "sound": True}
    bench = start(reminders={**NO_WATER, "pills": pills})
    bench.sense(Sensor.FULLSCREEN, True)
    bench.until("08:00")
    (popup,) = bench.reminders
    assert (popup.title, popup.body, popup.icon, popup.sound) == (
        *("A reminder is due", "The menu says which.", "bell", False),
    )
    assert "Due now: Pills" in bench.lines


def test_under_a_signal_the_news_of_a_missed_important_one_does_not_name_it(start, cli):
    reminders = {**NO_WATER, "pills": {"at": "08:00", "late": "5m", "important": True}}
    bench = start(reminders=reminders, hold={"limit": "10m"})
    bench.sense(Sensor.LOCK, True)
    bench.until("08:10")
    bench.sense(Sensor.FULLSCREEN, True)
    bench.sense(Sensor.LOCK, False)
    bench.until("08:30")
    told = [(each.title, each.body) for each in bench.reminders]
    assert told == [("1 reminder was missed", "The menu says which.")]
    assert cli("done").out == "Done: Missed.\n"


def test_each_has_its_own_sound(start):
    own = {"a": {"at": "08:00", "sound": False}, "b": {"at": "09:00", "sound": "/gong.wav"}}
    bench = start(sound=True, reminders={**NO_WATER, **own, "c": {"at": "10:00"}})
    bench.until("10:00")
    assert [each.sound for each in bench.reminders] == [False, "/gong.wav", True]


def test_a_standing_signal_is_said_and_its_app_can_be_ignored(start, cli, home):
    bench = start("09:00", hold={"limit": "30m"})
    bench.sense(Sensor.FULLSCREEN, True, app="Editor")
    bench.until("10:20")
    assert "No longer waiting for Editor" in bench.lines
    assert [each["app"] for each in cli("status --json").json["standing"]] == ["Editor"]
    assert not any(b"Editor" in path.read_bytes() for path in home.rglob("*.*"))
    bench.sense(Sensor.FULLSCREEN, False)
    bench.until("10:25")
    bench.sense(Sensor.FULLSCREEN, True, app="Editor")
    bench.until("12:00")
    offer = bench.on_screen["standing"]  # unanswered, it left for the second time, and came back
    bench.press("Never wait for Editor", offer)
    assert json.loads((home / "settings.json").read_text())["hold"]["ignore"] == ["Editor"]


def test_under_standing_do_not_disturb_the_icon_stays_due_and_the_menu_says_why(start):
    bench = start("09:00", hold={"limit": "30m"})
    bench.sense(Sensor.DND, True)
    bench.until("10:50")
    assert bench.view.icon.shape is Shape.DUE
    assert "may still hide" in " ".join(bench.inside("No longer waiting for Do Not Disturb"))


@pytest.mark.parametrize(("button", "ml"), [("Done (250 ml)", 250), ("Done (no glass)", 0)])
def test_a_shared_pop_up_logs_what_its_button_says(start, button, ml):
    bench = start("09:00", reminders={"eyes": {"every": "45m"}})
    bench.until("09:45")
    bench.press(button)
    assert f"Today: {ml} ml" in bench.lines


def test_the_menu_never_has_more_than_twelve_rows(start, cli):
    many = {f"r{n}": {"at": "08:00"} for n in range(9)}
    bench = start(reminders={"eyes": {}, **many}, sleep={"bedtime": "23:00"}, colour="blue")
    for step in ("status", "timer 5m", "quiet on", "pause"):
        cli(step)
        bench.move(600)
        bench.settle()
        rows = [each for each in bench.lines if each]
        assert (len(rows) <= 12, rows[-1]) == (True, "Quit"), rows
    assert bench.entry("More", "Done: R").action


def test_the_menus_reset_leaves_a_long_interval_alone(start, cli):
    bench = start("09:00", reminders={"plants": {"every": "3d"}})
    bench.until("09:30")
    bench.click("Reset timer")
    coming = cli("status --json").json["reminders"]
    assert [coming[name]["next"][8:16] for name in ("water", "plants")] == ["02T10:15", "05T09:00"]
