"""What the running app shows, reads and writes as time passes."""

from datetime import date

import pytest

from tests.app.bench import Bench
from tests.running import own_month, write_settings
from traynotify.app.commands.config import SetConfig
from traynotify.app.commands.running import EndSetUp
from traynotify.core import events
from traynotify.desktop.protocols import Sensor, Shape


@pytest.fixture
def start(monkeypatch, home):
    def bench(at="14:00", **settings):
        write_settings(home, settings)
        return Bench(monkeypatch, at)

    return bench


def test_idle_it_wakes_twice_a_minute_reads_only_the_idle_counter_and_writes_nothing(start, home):
    bench = start(screen={"log": False})
    bench.move(2)
    bench.settle()
    bench.decline_the_greetings()
    bench.until("14:01")
    bench.reads.clear()
    written = {path: path.stat().st_mtime_ns for path in home.rglob("*")}
    assert bench.until("14:41") in range(81, 90)  # and for each rise of the icon
    assert all(read == {Sensor.IDLE} for read in bench.reads)
    assert {path: path.stat().st_mtime_ns for path in home.rglob("*")} == written


def test_the_menu_and_icon_follow_the_timer(start):
    bench = start()
    assert (bench.lines[0], bench.view.tooltip, bench.view.icon.level) == (
        "Water at 14:45",
        "Water at 14:45",
        0,
    )
    assert bench.inside("Pause") == [
        *("30 minutes (until 14:30)", "1 hour (until 15:00)", "2 hours (until 16:00)"),
        *(
            "Until tomorrow (08:00)",
            "Until resumed",
        ),
    ]
    bench.until("14:23")
    assert bench.view.icon.level == 4
    bench.until("14:45")
    assert (bench.lines[0], bench.view.icon.shape) == ("Due now: Water", Shape.DUE)
    assert bench.inside("Today")[0] == "Water again at 15:30"
    bench.click("Snooze", "30")
    assert bench.lines[0] == "Water at 15:15"
    bench.click("Pause", "1 hour")
    assert (bench.lines[0], bench.view.icon.shape) == ("Paused until 15:45", Shape.PAUSED)
    bench.click("Resume")
    bench.click("Water every", "20")
    bench.click("Reminders", "Stretch")
    assert bench.inside("Today")[:2] == ["Water at 15:05", "Stretch at 15:45"]


def test_quiet_and_outside_hours_say_until_when(start):
    bench = start("22:00")
    bench.click("Quiet mode")
    assert (bench.entry("Quiet mode").checked, bench.view.icon.shape) == (True, Shape.QUIET)
    bench.until("22:50")
    assert (bench.lines[:2], bench.reminders) == (
        ["Quiet until 08:00 tomorrow", "Due now: Water"],
        [],
    )
    bench.until("23:00")
    bench.click("Quiet mode")
    assert (bench.lines[0], bench.view.icon.shape) == (
        "Outside hours until 08:00 tomorrow",
        Shape.OUTSIDE_HOURS,
    )


def test_a_hold_with_no_signal_is_read_when_due_named_and_never_sticks(start):
    bench = start(sound=True)
    bench.sense(Sensor.CALL, True, app="Firefox", device="microphone", signalled=False)
    bench.until("14:50")
    assert (bench.lines[0], bench.reminders) == ("Waiting: Firefox is using the microphone", [])
    assert bench.wait <= 3
    bench.sense(Sensor.CALL, None, signalled=False)
    bench.until("14:52")
    assert [each.sound for each in bench.reminders] == [True]


def test_no_apps_name_is_stored(start, home):
    bench = start()
    bench.sense(Sensor.FULLSCREEN, True, app="Secret Game")
    bench.until("14:50")
    assert bench.lines[0] == "Waiting: Secret Game is fullscreen"
    assert not any(b"Secret" in path.read_bytes() for path in home.rglob("*.*"))


def test_a_film_with_no_signal_is_no_break(start):
    bench = start()
    bench.sense(Sensor.FULLSCREEN, True, signalled=False)
    bench.sense(Sensor.IDLE, 600.0, signalled=False)
    bench.until("14:01")
    assert bench.lines[0] == "Waiting: an app is fullscreen"


def test_a_suspend_that_nothing_announced_is_a_break(start):
    bench = start()
    bench.until("14:40")
    bench.move(3600)
    bench.settle()
    assert (bench.lines[0], bench.reminders) == ("Water at 16:25", [])


def test_a_second_click_on_done_logs_no_second_glass(start):
    bench = start()
    bench.until("14:45")
    bench.press("Done")
    bench.press("Done")
    assert "Today: 250 ml" in bench.lines
    assert bench.popups[-1].body == "Today: 250 ml."


def test_messages_take_turns_and_users_can_replace_them(start):
    bench = start(
        reminders={"tea": {"at": "14:10", "title": "<b>T</b>\0" + "a" * 10_000, "message": "Mine"}}
    )
    bench.until("15:30")
    tea, first, second = bench.reminders
    assert (tea.title[:10], len(tea.title), tea.body) == ("<b>T</b> a", 80, "Mine")
    assert first.body != second.body


def test_from_the_welcome_to_goodnight_and_morning(start, home):
    bench = start("21:50", reminders={"water": {"enabled": False}})
    bench.until("21:51")
    assert bench.lines[0] == "All reminders are off"
    bench.press("Yes, remind me to wind down", bench.popups[0])
    assert bench.lines[0] == "Wind-down at 22:00"
    bench.until("22:07")
    assert [each.label for each in bench.reminders[-1].buttons] == [
        "On my way",
        "Snooze",
        "Skip tonight",
    ]
    bench.click("Sleep", "Goodnight")
    assert (bench.lines[0], "reminder:wind_down" in bench.on_screen) == (
        "Quiet until 08:00 tomorrow",
        False,
    )
    bench.suspend(9 * 3600)
    bench.click("Good morning")
    assert (len(bench.reminders), bench.entry("Quiet mode").checked) == (1, False)
    assert not any(word in (home / "journal.json").read_text() for word in ("wind_down", "quiet"))


def test_backing_off_is_said_and_its_question_moves_the_time(start):
    bench = start("09:55", reminders={"water": {"enabled": False}}, sleep={"bedtime": "23:00"})
    coaching = bench.app.service.engine.context.state.coaching
    coaching.ignored, coaching.ask_from = 3, bench.now.date()
    bench.until("10:00")
    assert "Sleep reminders have backed off to every other night" in bench.inside("Today")
    assert [each.label for each in bench.reminders[-1].buttons] == [
        "Move to 23:30",
        "Be firmer",
        "Stop",
        "Keep it",
    ]
    bench.press("Move to 23:30")
    assert (bench.lines[0], coaching.ignored, "reminder:back_off" in bench.on_screen) == (
        "Wind-down at 22:30",
        0,
        False,
    )


def test_the_check_in_records_its_answer_and_no_time(start):
    bench = start("08:25", sleep={"diary": True, "check_in": True})
    bench.until("08:30")
    bench.press("Well rested (5)")
    (night,) = bench.app.service.history.nights(date.min, date.max).values()
    assert (night.rested, night.morning) == (5, None)


def test_a_bad_settings_file_shows_in_the_menu_with_a_way_to_it(start):
    bench = start(snooze="soon")
    assert bench.view.icon.attention
    assert "settings.json: snooze:" in " ".join(bench.inside("⚠ The settings file"))
    assert bench.entry("Edit the settings file").action


def test_under_a_hold_clicks_are_answered_at_once_and_a_problem_waits(start, home):
    bench = start()
    bench.until("14:01")
    bench.sense(Sensor.DND, True)
    for _ in range(6):
        bench.click("Log a drink", "A glass")
    write_settings(home, "{")
    bench.until("14:02")
    assert [each.key for each in bench.popups] == ["welcome", *["reply"] * 6]
    bench.sense(Sensor.DND, False)
    bench.until("14:05")
    assert [each.key for each in bench.popups[7:]] == ["problem"]


def test_a_notice_goes_when_its_watcher_is_no_longer_wanted(start):
    bench = start()
    bench.app.service.send(events.Post(events.Subject("task", "rent"), "Pay the rent", ""))
    bench.until("14:02")
    assert (bench.reminders, bench.app.service.engine.context.state.notices) == ([], {})


def test_what_done_does_not_mean_has_an_entry_of_its_own(start):
    bench = start(reminders={"pills": {"at": "14:30"}})
    bench.click("Quiet mode")
    bench.until("14:50")
    bench.click("Done: Pills")
    assert bench.lines[1] == "Due now: Water"


def test_the_wait_after_a_hold_is_named(start):
    bench = start()
    bench.sense(Sensor.DND, True)
    bench.until("14:50")
    assert "Water is waiting" not in bench.lines
    bench.sense(Sensor.DND, False)
    assert bench.inside("Today")[0] == "Water at 14:51, after a short wait"


def test_why_remembers_the_evening_after_midnight(start, cli, monkeypatch):
    bench = start("22:00")
    bench.serve_commands(monkeypatch)
    bench.until("00:10")
    assert cli("why").out.startswith("22:45  Water  shown")


def test_a_bug_is_survived_told_and_in_time_forgotten(start):
    bench = start()
    bench.app.take_turn([lambda: 1 / 0], 0)
    assert "Something went wrong" in " ".join(bench.lines)
    bench.move(601)
    bench.settle()
    assert not bench.view.icon.attention


@pytest.mark.parametrize("name", ["journal.json", "history"])
def test_a_file_that_could_not_be_read_for_a_while_is_used_again(start, home, name):
    name = own_month(home) if name == "history" else name
    (home / name).mkdir(parents=True)
    bench = start()
    bench.until("14:46")
    assert "Cannot read" in " ".join(map(str, bench.app.service.problems()))
    (home / name).rmdir()
    bench.until("14:47")
    assert bench.app.service.problems() + bench.app.service.warnings() == []
    assert "water" in (home / name).read_text()


def test_a_state_that_could_not_be_read_is_not_overwritten_and_asks_for_a_restart(start, home):
    (home / "state.json").mkdir(parents=True)
    bench = start()
    (home / "state.json").rmdir()
    (home / "state.json").write_text("{}")
    bench.until("14:46")
    assert "start it again" in " ".join(map(str, bench.app.service.problems()))
    assert (home / "state.json").read_text() == "{}"


def test_a_bug_in_working_out_the_next_wake_does_not_end_the_reminders(start, monkeypatch):
    bench = start()
    monkeypatch.setattr(bench.app.service.engine, "redraw_at", lambda: 1 / 0)
    assert 0 < bench.app.take_turn([], 0) < 30
    assert "went wrong" in bench.app.service.fault


def test_many_reminders_go_under_today_and_done_names_the_one_it_answers(start):
    bench = start(reminders={"eyes": {}, **{f"r{n}": {"at": f"{15 + n}:00"} for n in range(5)}})
    assert bench.lines[:2] == ["Eyes at 14:20", "Today: 0 ml"]
    assert bench.inside("Today")[4:7] == [
        "19:00 R4: still to come",
        "Eyes at 14:20",
        "Water at 14:45",
    ]
    bench.until("14:21")
    assert bench.entry("Done").label == "Done: Eyes"


def test_a_goodnight_is_confirmed_under_a_short_title_and_can_be_taken_back(start):
    bench = start("21:00", sleep={"bedtime": "23:00"})
    bench.click("Sleep", "Goodnight")
    assert bench.popups[-1].title == "Goodnight."
    assert bench.popups[-1].body == "Quiet until 08:00 tomorrow."
    bench.click("Take goodnight back")
    bench.until("22:00")
    assert "wind_down" in bench.reminders[-1].names


@pytest.mark.parametrize("command", [EndSetUp(), SetConfig({"sleep.bedtime": "22:00"})])
def test_the_welcome_leaves_once_it_is_answered_elsewhere(start, command):
    bench = start("10:00")
    bench.until("10:01")
    assert "welcome" in bench.on_screen
    bench.inbox.clicked(command)
    bench.settle()
    assert "welcome" not in bench.on_screen


def test_the_welcome_waits_until_the_screen_is_unlocked(start):
    bench = start()
    bench.sense(Sensor.LOCK, True)
    assert bench.until("14:02") < 10
    assert bench.popups == []
    bench.sense(Sensor.LOCK, False)
    assert [each.key for each in bench.popups] == ["welcome"]


def test_typing_costs_wakes_only_while_a_popup_waits_for_a_gap(start):
    bench = start()
    bench.sense(Sensor.IDLE, 0.0)
    bench.until("14:01")
    assert bench.until("14:41") in range(81, 90)  # and for each rise of the icon
    bench.until("14:45")
    assert (bench.reminders, bench.wait) == ([], 2.0)
    bench.move(2)
    bench.sense(Sensor.IDLE, 1.5)
    assert (bench.reminders, bench.wait) == ([], 0.5)
    bench.move(0.5)
    bench.sense(Sensor.IDLE, 2.0)
    assert len(bench.reminders) == 1
    assert bench.wait > 2


@pytest.mark.parametrize(("idle", "at"), [(0.0, "14:46"), (None, "14:45")])
def test_endless_typing_holds_for_a_minute_and_no_idle_counter_not_at_all(start, idle, at):
    bench = start()
    bench.sense(Sensor.IDLE, idle)
    bench.until("14:45")
    assert bool(bench.reminders) == (at == "14:45")
    bench.until("14:46")
    assert len(bench.reminders) == 1
