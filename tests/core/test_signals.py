"""What a scenario cannot show of rules 11, 12, 20 and 22: apps, sound, words and the screen."""

import pytest
from msgspec.structs import replace

from tests.core.playing import BERLIN, MONDAY, NO_WATER, shown
from traynotify.core.events import BecameStanding, Hold, Show, Withdraw
from traynotify.core.simulation.scenario import Player, parse_step


class Desk(Player):
    """From 13:00. Keeps the effects that reach the desktop."""

    def __init__(self, **settings):
        self.seen = []
        super().__init__(settings, BERLIN, MONDAY)
        self.play("13:00 start")

    def _carry_out(self, effects):
        self.seen += ((f"{self.now.astimezone(BERLIN):%H:%M}", each) for each in effects)
        super()._carry_out(effects)

    def play(self, timeline):
        for step in timeline.split("; "):
            self.take(parse_step(step))
        return self

    def fill_the_screen(self, at, app):
        self.play(f"{at} active")
        self.signals = replace(self.signals, fullscreen=True, apps={Hold.FULLSCREEN: app})
        self.sense()

    def times(self, kind):
        return [at for at, each in self.seen if isinstance(each, kind)]


def test_a_standing_editor_does_not_unmute_a_presentation_and_stands_again_after_it():
    desk = Desk(hold={"limit": "1h"})
    desk.fill_the_screen("13:00", "editor")
    desk.fill_the_screen("15:00", "slides")
    desk.fill_the_screen("16:00", "editor")
    desk.play("17:00 end")
    assert desk.times(Show) == ["14:45", "16:00", "16:45"]
    assert (desk.times(BecameStanding), desk.times(Withdraw)) == (["14:45"], ["15:00"])


def test_two_apps_that_take_turns_do_not_keep_the_day_silent():
    desk = Desk(hold={"limit": "1h"})
    for hour in range(13, 20):
        desk.fill_the_screen(f"{hour}:00", "editor")
        desk.fill_the_screen(f"{hour}:25", "terminal")
        desk.play(f"{hour}:50 lock; {hour}:59 unlock")
    assert desk.times(Show)[0] == desk.times(BecameStanding)[0] == "16:44"


@pytest.mark.parametrize(
    ("step", "important", "discreet"),
    [
        ("dnd on", False, False),
        ("fullscreen on", False, False),
        ("call on", False, True),
        ("sharing on", False, True),
        ("meeting 13:00-18:00", False, True),
        ("dnd on", True, True),
        ("fullscreen on", True, True),
    ],
)
def test_under_a_signal_it_is_silent_and_may_leave_its_words_out(step, important, discreet):
    pills = {"at": "13:30", "important": important}
    desk = Desk(hold={"limit": "1h"}, reminders=NO_WATER | {"pills": pills})
    (show,) = (e for _at, e in desk.play(f"13:00 {step}; 15:00 end").seen if isinstance(e, Show))
    assert (show.silent, show.discreet) == (True, discreet)


@pytest.mark.parametrize(
    "step",
    ["call on", "fullscreen on", "sharing on", "meeting 13:50-14:00", "quiet on", "pause", "quit"],
)
def test_a_popup_leaves_the_screen_at_once(step):
    assert Desk().play(f"13:50 {step}; 13:55 end").times(Withdraw) == ["13:50"]


def test_one_notice_tells_of_all_that_never_appeared():
    desk = Desk(reminders=NO_WATER | {"pills": {"at": "13:10, 14:00, 15:00", "late": "30m"}})
    desk.play("13:45 timer 1m tea; 13:45 suspend; 19:00 wake; 20:00 end")
    (notice,) = (each for _at, each in desk.seen if isinstance(each, Show) and each.missed)
    told = [f"{each.due.astimezone(BERLIN):%H:%M} {each.reminder}" for each in notice.missed]
    assert told == ["13:46 tea", "14:00 pills", "15:00 pills"]


@pytest.mark.parametrize(
    ("evening", "ignored"),
    [
        ("21:00 active", 1),
        ("21:00 playing on; 21:01 idle", 0),
        ("21:00 playing on; 21:01 idle; 23:40 active", 0),
        ("21:00 playing on", 1),
        ("22:01 call on; 22:02 call off; 23:01 call on", 0),
        ("22:01 call on; 22:02 call off", 1),
    ],
)
def test_a_film_alone_and_a_popup_taken_away_are_not_ignoring_bedtime(evening, ignored):
    desk = Desk(sleep={"bedtime": "23:00"}, reminders=NO_WATER).play(f"{evening}; 23:50 end")
    assert desk.engine.context.state.coaching.ignored == ignored


def test_a_signal_counts_nothing_while_quiet_mode_keeps_the_reminder_back():
    timeline = "09:00 start; 09:00 quiet on; 09:00 call on; 11:00 quiet off; 12:30 end"
    assert shown(timeline, hold={"limit": "1h"}) == "11:01 water"
