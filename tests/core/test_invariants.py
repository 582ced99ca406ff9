"""Over random timelines: nothing outside hours or in a pause, no clock reminder twice, no burst,
no silence without a reason, one ending for each occurrence, and reminders under a signal that never
ends. `watched.py` holds the checks."""

from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.core.playing import BERLIN
from tests.core.random_use import SIGNALS, User, use_at_random
from tests.core.watched import Watched
from traynotify.core import events
from traynotify.core.outlook import outlook
from traynotify.core.simulation import playing
from traynotify.core.simulation.scenario import parse_step

few = settings(
    max_examples=max(settings().max_examples // 20, 1)
)  # tests/faults/years.py plays more
seeds = st.integers(0, 2**32)


@few
@given(seeds)
def test_random_use_keeps_the_invariants(seed):
    use_at_random(seed, days=6)  # it asserts at every step


@few
@given(seeds)
def test_a_save_and_reload_at_every_step_changes_nothing(seed):
    def appearances(player):
        return [each for each in player.happenings if each.event in ("shown", "asked")]

    # How long a pop-up has waited for a gap in the typing is not saved.
    plain, reloaded = (use_at_random(seed, 2, reloads=each, types=False) for each in (False, True))
    assert appearances(reloaded) == appearances(plain)


@few
@given(seeds)
def test_the_next_time_in_the_menu_is_what_then_happens(seed):
    player = use_at_random(seed, days=1, types=False)
    for verb in ("wake", "unlock", "start", *(f"{each} off" for each in SIGNALS)):
        player.take(parse_step(f"{player.now.astimezone(player.zone):%H:%M} {verb}"))
    promised = outlook(player.engine).next
    coming = playing.preview(player.engine, days=9, most=1, running=True)
    assert [each.at.astimezone(UTC) for each in coming] == ([promised.next] if promised else [])


@pytest.mark.parametrize("signal", [*SIGNALS, "meeting"])
def test_a_working_day_under_one_signal_has_reminders_only_because_it_becomes_standing(
    signal, monkeypatch
):
    def work():
        user = User(seed=0)
        user.player.send(events.Start())
        user.after(0, "set hold.limit 3h")
        user.work_under(signal)

    work()
    monkeypatch.setattr("traynotify.core.holds.standing.Counts.follow", lambda *_, **__: None)
    with pytest.raises(AssertionError, match="silent all day"):
        work()


def test_an_occurrence_that_leaves_no_trace_is_noticed(monkeypatch):
    monkeypatch.setattr(
        "traynotify.core.reminders.occurrences.Occurrences.change",
        lambda _, entry, status, at=None: setattr(entry, "status", status),
    )
    with pytest.raises(AssertionError, match="did not end once"):
        use_at_random(1, days=6)


def test_the_checks_can_fail(monkeypatch):
    monkeypatch.setattr("traynotify.core.holds.keeping.Holds.ready_at", lambda self, due, *_: due)
    player = Watched({}, BERLIN, datetime(2026, 3, 2, 9, tzinfo=UTC))
    player.send(events.Start())
    player.send(events.Pause())
    with pytest.raises(AssertionError, match="in a pause"):
        player.take(parse_step("12:00 end"))
