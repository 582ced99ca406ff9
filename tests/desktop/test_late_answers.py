"""For how long a late answer is awaited, and for how long it is good."""

from types import SimpleNamespace

import pytest

from traynotify.desktop import sensor_reader
from traynotify.desktop.sensor_reader import LateAnswers


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(sensor_reader, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


def test_a_source_that_hangs_is_awaited_once_and_for_five_seconds(clock):
    late, awaited = LateAnswers(), []
    for clock.now in (0, 3, 5, 3600):
        awaited.append(late.expect("call"))
    assert awaited == [5, 2, 0, 0]
    assert late.arrived("call")


def test_an_answer_in_time_is_no_news_and_is_not_kept(clock):
    late = LateAnswers()
    assert not late.arrived("call")
    assert not late.is_fresh("call")


def test_a_late_answer_lasts_until_the_others_are_in_and_a_second_more(clock):
    late = LateAnswers()
    late.expect("call")
    late.expect("sharing")
    clock.now = 1
    late.arrived("call")
    clock.now = 3
    assert late.is_fresh("call")
    late.arrived("sharing")
    for clock.now, is_fresh in ((3.5, True), (4, False)):
        assert (late.is_fresh("call"), late.is_fresh("sharing")) == (is_fresh, is_fresh)
