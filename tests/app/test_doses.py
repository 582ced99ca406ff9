"""No dose or timer is lost, guessed at or read by others, in the running app."""

import pytest

from tests.app.bench import Bench
from tests.running import write_settings
from traynotify.desktop.protocols import Sensor

NO_WATER = {"water": {"enabled": False}}


@pytest.fixture
def start(monkeypatch, home):
    def bench(pills=None, **settings):
        write_settings(
            home, {"reminders": NO_WATER | ({"pills": pills} if pills else {})} | settings
        )
        started = Bench(monkeypatch, "07:50")
        started.serve_commands(monkeypatch)
        return started

    return bench


def readable(bench):
    return " ".join(f"{e.title} {e.body}" for e in bench.on_screen.values() if e.names).lower()


def test_a_dose_returns_after_a_do_not_disturb_whose_end_nothing_announces(start):
    bench = start({"at": "08:00", "important": True})
    bench.sense(Sensor.DND, True)
    bench.until("08:31")
    bench.sense(Sensor.DND, False, signalled=False)
    bench.until("08:33")
    assert [(each.title, each.urgent) for each in bench.reminders] == [
        ("A reminder is due", True),
        ("Pills", True),
    ]


def test_a_dose_whose_limit_comes_under_do_not_disturb_is_told_of_after_it(start):
    bench = start({"at": "08:00", "important": True, "late": "30m"}, hold={"limit": "20m"})
    bench.sense(Sensor.DND, True)
    bench.until("10:00")  # by now the notice has been handed over unseen as well
    bench.sense(Sensor.DND, False)
    before = len(bench.reminders)
    bench.until("11:00")
    assert [each.body for each in bench.reminders[before:]] == [
        "This could not be shown in time: Pills at 08:00."
    ]


@pytest.mark.parametrize(
    ("pills", "timer"), [({"at": "08:00"}, ""), ({"every": "3h"}, ""), (None, "3h")]
)
def test_a_popup_that_the_desktop_lost_returns_once(start, cli, pills, timer):
    bench = start(pills)
    if timer:
        cli(f"timer {timer} pills")
    bench.until("11:00")
    (popup,) = bench.reminders
    bench.inbox.popups_lost([popup.key, "reply"])
    bench.settle()
    bench.until("11:30")
    assert bench.reminders == [popup, popup]


def test_done_names_both_doses_and_a_way_to_choose(start, cli):
    bench = start({"at": "08:00"})
    bench.until("07:00")
    refused = cli("done pills")
    assert refused.code == 1
    assert "missed at 08:00 on Mon 2026-03-02, and comes at 08:00" in refused.err
    assert "day [DATE] --done pills --at TIME" in refused.err
    for_missed, for_coming = (f"day {day} --done pills --at 08:00" for day in ("2026-03-02", ""))
    assert cli(for_missed).out.startswith("Mon 2026-03-02 08:00 Pills: done late")
    assert cli(for_coming).out.startswith("08:00 Pills: done")


def test_done_names_the_dose_that_it_answered(start, cli):
    bench = start({"at": "08:00, 22:00"})
    bench.until("08:05")
    assert cli("done").out.startswith("Done: Pills at 08:00.")
    assert "It was due at 08:00." in cli("done pills").err
    bench.until("03:00")
    assert cli("done pills").out.startswith("Done: Pills at 22:00 on Mon 2026-03-02.")


def test_a_missed_dose_stays_in_sight_until_it_is_answered(start, cli):
    bench = start({"at": "08:00, 10:00", "late": "1h"})
    bench.until("08:59")
    assert not bench.view.icon.attention
    bench.until("11:00")
    assert bench.view.icon.attention
    assert "Missed: Pills at 08:00, Pills at 10:00" in cli("status").out
    bench.click("Missed", "08:00", "Skip")
    assert [each["due"][11:16] for each in cli("status --json").json["missed"]] == ["10:00"]
    bench.click("Missed: Pills at 10:00", "Done")
    assert (bench.view.icon.attention, len(bench.reminders)) == (False, 2)


@pytest.mark.parametrize(("at", "last_seen"), [("08:00", ["03:59"]), ("02:00", ["07:00", "03:59"])])
def test_a_missed_dose_stays_in_sight_for_the_day_in_which_it_was_missed(start, at, last_seen):
    bench = start({"at": at, "until": "2026-03-03"})
    for reading in last_seen:
        bench.until(reading)
    assert bench.view.icon.attention
    bench.until("04:00")
    assert not bench.view.icon.attention
    assert not any(each.startswith("Missed") for each in bench.lines)


@pytest.mark.parametrize(
    ("sensor", "title", "sound"),
    [
        (Sensor.PLAYING, "Tea", True),
        (Sensor.DND, "Tea", True),
        (Sensor.FULLSCREEN, "Timer", True),
        (Sensor.LOCK, "Timer", True),
        (Sensor.CALL, "Timer", False),
        (Sensor.SHARING, "Timer", False),
    ],
)
def test_a_timer_is_on_time_and_minds_who_may_see_and_hear_it(start, cli, sensor, title, sound):
    bench = start()
    cli("quiet on")
    cli("timer 10m tea")
    bench.sense(sensor, True)
    bench.until("08:00")
    assert [(e.title, e.sound, e.urgent) for e in bench.reminders] == [(title, sound, True)]


def test_a_timer_follows_its_own_sound_setting(start, cli):
    bench = start(sound=True, timer={"sound": False})
    cli("timer 10m tea")
    bench.until("08:00")
    assert bench.reminders[-1].sound is False


def test_a_timer_that_is_up_loses_its_name_when_sharing_begins(start, cli):
    bench = start()
    cli("timer 10m tea")
    bench.until("08:01")
    bench.sense(Sensor.SHARING, True)
    assert readable(bench) == "timer time is up: 10 minutes."


@pytest.mark.parametrize(
    "settings",
    [
        {"pills": {"at": "08:00", "message": ["Secret", "Other"]}},
        {"pills": {"at": "08:00", "title": "Secret", "important": True}},
        {"pills": {"every": "10m", "message": "Secret"}, "hours": "07:00-09:00"},
        {"reminders": {"water": {"every": "10m", "message": "Secret"}}, "hours": "07:00-09:00"},
        {"sleep": {"bedtime": "08:00", "wind_down": "0m", "bedtime_message": "Secret"}},
    ],
)
def test_the_users_words_are_hidden_for_as_long_as_the_screen_is_locked(start, settings):
    bench = start(**settings)
    bench.until("08:01")
    words = readable(bench)
    assert "secret" in words
    bench.sense(Sensor.LOCK, True)
    assert readable(bench) == "a reminder is due the menu says which."
    bench.until("08:03")
    bench.sense(Sensor.LOCK, False)
    assert (readable(bench), len(bench.reminders)) == (words, 1)


def test_the_notice_of_what_was_missed_names_nothing_on_a_locked_screen(start, cli):
    bench = start({"at": "08:00", "late": "5m"})
    cli("pause 20m")
    bench.until("08:15")
    assert "pills" in readable(bench)
    bench.sense(Sensor.LOCK, True)
    assert readable(bench) == "1 reminder was missed the menu says which."
