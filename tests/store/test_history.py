"""Three computers add, correct, delete and exchange files in any order, with wrong clocks."""

import random
import shutil
from datetime import UTC, date, datetime, time, timedelta

import pytest

from traynotify.app.record import doses
from traynotify.core.events import Occurrence, OccurrenceChanged, Outcome, Status
from traynotify.core.sleep.diary import Night
from traynotify.store.history import facts
from traynotify.store.history.facts import Dose, Drink, ScreenDay, new_id
from traynotify.store.history.record import History
from traynotify.store.paths import Folders

DAYS = [date(2026, 2, 27) + timedelta(n) for n in range(4)]
EVER = date.min, date.max


class Computer:
    def __init__(self, home):
        self.folders = Folders(*[home] * 5)
        self.relaunch()

    def relaunch(self):
        self.history = History(self.folders, may_write=True)

    def send(self, other, dice=None):
        """Its own files, or with `dice` one of them, perhaps as a conflict copy."""
        own = sorted(self.history.folder.glob(f"*.{self.history.computer}.json"))
        other.history.folder.mkdir(parents=True, exist_ok=True)
        for path in dice.sample(own, min(1, len(own))) if dice else own:
            mark = dice.choice(["", "", f".sync-conflict-{dice.random()}"]) if dice else ""
            shutil.copy(path, other.history.folder / f"{path.stem}{mark}.json")
        other.history.refresh()

    def view(self):
        history = self.history
        kinds = history.drinks, history.doses, history.nights, history.answers, history.screen
        return [each(*EVER) for each in kinds]

    def stored(self):
        return "".join(path.read_text() for path in self.history.folder.iterdir())


class Users:
    """They remember what they made and what they deleted."""

    def __init__(self, dice):
        self.dice, self.made, self.deleted, self.seconds, self.shown = dice, set(), set(), 0, 0

    def act(self, history):
        dice, day = self.dice, self.dice.choice(DAYS)
        at = datetime.combine(day, time(dice.randrange(24), dice.randrange(60)), UTC)
        before, drinks = {e.id for e in history.facts()}, history.drinks(*EVER)
        match dice.choice(
            ["add", "add", "correct", "delete", "dose", "dose", "undo", "night", "unnight", "count"]
        ):
            case "add":
                history.add(Drink(at, day, 250, id=new_id()), made_on=dice.choice(DAYS))
            case "correct" if drinks:
                history.correct(dice.choice(drinks), at=at, day=day, ml=dice.randrange(1, 999))
            case "delete" if drinks:
                history.delete(dice.choice(drinks))
            case "dose":
                self._dose(history, day, dice.choice([Status.MISSED, Status.DONE]), at)
            case "undo":
                self._dose(history, day, Status.MISSED, at, is_taken_back=True)
            case "night":
                history.set_night(day, Night(rested=dice.randint(1, 5)))
            case "unnight":
                history.set_night(day, Night())
            case "count":
                history.count(day, "water", Outcome.SHOWN)
                history.add_screen_time(day, ScreenDay(60))
                self.seconds, self.shown = self.seconds + 60, self.shown + 1
        history.save()
        after = {each.id for each in history.facts()}
        self.made |= after - before
        self.deleted |= before - after

    def _dose(self, history, day, state, at, is_taken_back=False):
        def answers():
            return {e.id for e in history.facts() if isinstance(e, Dose) and e.answered_at}

        before, due = answers(), datetime.combine(day, time(8), UTC)
        dose = Occurrence("pills", day, time(8), due, state, at if state is Status.DONE else None)
        doses.note(history, OccurrenceChanged(dose, is_taken_back=is_taken_back), UTC, ["pills"])
        assert is_taken_back or dose.answered_at or answers() == before, "missed replaced an answer"


@pytest.mark.parametrize("seed", range(25))
def test_they_end_equal_with_nothing_lost_and_nothing_back(seed, tmp_path, monkeypatch):
    dice = random.Random(seed)
    monkeypatch.setattr("os.fsync", lambda _: None)
    monkeypatch.setattr("os.urandom", dice.randbytes)
    monkeypatch.setattr(facts.time, "time", lambda: dice.choice([0, 1.7e9, 4e9]) + dice.random())
    computers, users = [Computer(tmp_path / name) for name in "abc"], Users(dice)
    for _step in range(120):
        one, other = dice.sample(computers, 2)
        if (throw := dice.random()) < 0.3:
            one.send(other, dice)
        elif throw < 0.35:
            one.relaunch()
        else:
            users.act(one.history)
    for one in computers:
        for other in set(computers) - {one}:
            one.send(other)
    assert computers[0].view() == computers[1].view() == computers[2].view()
    for each in computers:
        alive = list(each.history.facts())
        assert sorted(fact.id for fact in alive) == sorted(users.made - users.deleted)
        answered = {fact.day for fact in alive if isinstance(fact, Dose) and fact.answered_at}
        assert {dose.day for dose in each.history.doses(*EVER) if dose.answered_at} == answered
        assert sum(day.seconds for day in each.history.screen(*EVER).values()) == users.seconds
        tallies = each.history.answers(*EVER).values()
        assert sum(day["water"].shown for day in tallies if "water" in day) == users.shown
        lines = [line for line in each.stored().splitlines() if '"deleted"' not in line]
        assert not [name for name in users.deleted if any(name in line for line in lines)]
