"""Office days with the default settings: who reads is reminded much as who types."""

import random

import pytest

from tests.core.playing import happenings

START, END = 9 * 60, 17 * 60


def clock(minutes):
    return f"{minutes // 60:02}:{minutes % 60:02}"


def reminders(gaps):
    steps = [f"{clock(start)} idle; {clock(end)} active" for start, end in gaps]
    played = happenings("; ".join([f"{clock(START)} start", *steps, f"{clock(END)} end"]))
    return [each.at.hour * 60 + each.at.minute for each in played if each.event == "shown"]


def pages(chance, start, end):
    while start + (gap := chance.randint(2, 11)) < end:
        yield start, start + gap
        start += gap + chance.choice((0, 0, 0, 1))


@pytest.mark.parametrize("seed", range(20))
def test_a_reader_gets_most_of_a_typists_reminders(seed):
    chance = random.Random(seed)
    lunch = (noon := chance.randint(12 * 60, 13 * 60)), noon + chance.randint(30, 60)
    reading = [*pages(chance, START, lunch[0]), lunch, *pages(chance, lunch[1], END)]
    assert len(reminders(reading)) >= 0.7 * len(reminders([lunch])) > 5


@pytest.mark.parametrize("minutes", [6, 10, 20])
def test_a_coffee_break_still_counts(minutes):
    back = START + 30 + minutes
    assert reminders([(START + 30, back)])[0] == back + 45
