"""Random edits, switches, refused saves and changes from elsewhere: what is stored is what was shown.

Each form has a table of what its fields can hold, beside what is then stored.
"""

# ruff: noqa: RUF012

import os
import random
from datetime import date

import pytest

from tests.window.browsing import enter
from tests.window.visitor import choose, setting
from traynotify.app.client import call, open_files
from traynotify.app.record import drinks
from traynotify.core.clock.localtime import time_at
from traynotify.core.hours import parse_hours
from traynotify.features.sleep.commands.diary import EditNight
from traynotify.features.water.commands import AddDrink, EditDrink

SEED = int(os.environ.get("FORMS_SEED", "2"))
STEPS = 30
WRONG = "(wrong)"
SWITCH = {("on",): True, (): False}
AGAIN = {("", "minute"): None, ("5", "minute"): "5m", ("90", "second"): "1m30s"}
AGAIN |= {("soon", "minute"): WRONG}
TIMES = {("08:00",): "08:00", ("08:30", "20:30"): "08:30, 20:30", ("08:30", "08:30"): WRONG}
RANGES = {
    ("09:00", "17:00"): "09:00-17:00",
    ("13:00", "18:00", "10:00", "11:30"): "10:00-11:30, 13:00-18:00",
    ("22:00", "04:00"): "22:00-04:00",
    (): None,
    ("09:00", ""): WRONG,
}
SHOWN = """names => Object.fromEntries(names.map(name => {
  const inputs = [...document.querySelectorAll(`[name="${name}"]`)];
  const anchor = document.querySelector(`[data-rows="${name}"]`) ?? inputs[0];
  const form = anchor.closest("form");
  const held = inputs.filter(each => each.form === form && each.checkVisibility())
    .filter(each => each.checked || !["checkbox", "radio"].includes(each.type));
  return [name, anchor.checkVisibility() ? held.map(each => each.value) : null];
}))"""
ERRORS = """() => [...document.querySelectorAll(".error")].map(each =>
  [each.id.replace(/^error-(\\w+-)?/, ""), each.checkVisibility()])"""


class Settings:
    path, button, prefix = "/settings", "Save", ""
    fields = {
        "snooze": {("10", "minute"): "10m", ("1,5", "hour"): "1h30m", ("", "minute"): WRONG},
        "sleep.bedtime": {("",): None, ("23:00",): "23:00", ("00:30",): "00:30"},
        "water.goal": {("", "ml"): None, ("8", "glasses"): "8 glasses", ("2", "ml"): WRONG},
        "hold.dnd": SWITCH,
        "sleep.nights": {("mon", "sun"): "mon,sun", ("fri",): "fri", (): WRONG},
        "days_off": {
            ("2031-12-27", "2032-01-03"): ["2031-12-27..2032-01-03"],
            ("2031-05-01", "", "2031-06-01", ""): ["2031-05-01", "2031-06-01"],
            ("2031-12-27", "2031-01-03"): WRONG,
        },
        "hours.sat": RANGES,
        "hours.sun": RANGES,
    }

    def start(self):
        for name, table in self.fields.items():
            self.write(name, next(iter(table.values())))

    def write(self, name, value):
        if name.startswith("hours."):
            days = {day: self.read(f"hours.{day}") for day in ("sat", "sun")} | {name[6:]: value}
            choose({"hours": {"mon": "09:00-18:00"} | days})
        else:
            choose({self.prefix + name: value})

    def read(self, name):
        if not name.startswith("hours."):
            return setting(self.prefix + name)
        day = frozenset({5 if name == "hours.sat" else 6})
        ranges = parse_hours(setting("hours")).only_on(day).ranges
        return ", ".join(f"{time_at(a):%H:%M}-{time_at(b):%H:%M}" for a, b in ranges) or None


class SetUpHours(Settings):
    path, button = "/welcome/hours", "Next"
    fields = {"hours.sat": RANGES, "hours.sun": RANGES}


class Reminder(Settings):
    path, prefix = "/settings/reminder?name=pills", "reminders.pills."
    fields = {
        "at": TIMES,
        "when": {("at",): "at", ("every",): "every"},
        "every": {("2", "hour"): "2h", ("45", "minute"): "45m", ("1", "second"): WRONG},
        "repeat": {
            ("",): None,
            ("period", "1", "day"): "1 day",
            ("weekday", "-1", "4"): "last fri",
            ("period", "0", "week"): WRONG,
        },
        "until": {("",): None, ("2031-01-01",): "2031-01-01"},
        "again": AGAIN,
        "important": SWITCH,
    }

    def start(self):
        choose({"reminders.pills.at": "08:00"})

    def write(self, name, value):
        if name == "when" and value != self.read(name):
            name, value = value, next(iter(self.fields[value].values()))
        if name != "when" and (name not in ("repeat", "until") or self.read("at")):
            super().write(name, value)

    def read(self, name):
        return ("at" if self.read("at") else "every") if name == "when" else super().read(name)


class SetUpPills(Settings):
    path, button, prefix = "/welcome", "Next", "reminders."
    fields = {"pills.at": TIMES, "pills": SWITCH, "pills.again": AGAIN, "water": SWITCH}

    def write(self, name, value):
        super().write(name if "." in name else f"{name}.enabled", value)

    def read(self, name):
        return super().read(name if "." in name else f"{name}.enabled")


class Night(Settings):
    path, day = "/sleep/night/2026-02-28", date(2026, 2, 28)
    fields = {
        "goodnight": {("23:00",): "23:00", ("00:30",): "00:30"},
        "morning": {("07:00",): "07:00", ("11:15",): "11:15", ("",): None},
        "latency": {("20", "minute"): "20", ("1", "hour"): "60", ("x", "minute"): WRONG},
        "rested": {("4",): "4", ("2",): "2", ("",): None},
    }

    def write(self, name, value):
        choose({"sleep.diary": True})
        call(EditNight(str(self.day), **{name: value or ""}))

    def read(self, name):
        night = open_files().history.night(self.day)
        value = getattr(night, name.replace("latency", "latency_minutes"))
        return value and (str(value) if isinstance(value, int) else f"{value:%H:%M}")


class Drink(Settings):
    path, day = "/history/day/2026-03-01", date(2026, 3, 1)
    fields = {
        "at": {("09:00",): "09:00", ("15:20",): "15:20", ("",): WRONG},
        "amount": {("330", "ml"): "330", ("0.5", "l"): "500", ("2", "ml"): WRONG},
    }

    def start(self):
        call(AddDrink(f"{self.day} 09:00", ["330"]))

    def write(self, name, value):
        [drink] = drinks.of_day(open_files(), self.day)
        call(EditDrink(drink.id, *(([], f"{self.day} {value}") if name == "at" else ([value],))))

    def read(self, name):
        [drink] = drinks.of_day(open_files(), self.day)
        return f"{drink.at:%H:%M}" if name == "at" else f"{drink.ml:g}"


# A page may lay a stored value out in another way than it was entered.
ALSO_SHOWN_AS = {
    ("90", "minute"): "1h30m",
    ("10:00", "11:30", "13:00", "18:00"): "10:00-11:30, 13:00-18:00",
    ("500", "ml"): "500",
    ("",): WRONG,
    ("", "minute"): WRONG,
}


class Session:
    def __init__(self, tab, form):
        self.tab, self.form = tab, form
        form.start()
        self.open()

    def open(self):
        self.tab.goto(self.form.path)
        self.unfold()
        self.known = self.stored()
        """What was stored when the user last saw each field."""
        assert self.shown().items() <= self.known.items()

    def unfold(self):
        self.tab.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")

    def stored(self):
        return {name: self.form.read(name) for name in self.form.fields}

    def shown(self):
        held = self.tab.evaluate(SHOWN, [*self.form.fields]).items()
        return {
            name: (ALSO_SHOWN_AS | self.form.fields[name])[tuple(parts)]
            for name, parts in held
            if parts is not None
        }

    def save(self):
        shown, before = self.shown(), self.stored()
        edited = {name for name in shown if shown[name] != self.known[name]}
        moved = {name for name in before if before[name] != self.known[name]}
        wrong = {name for name in edited if shown[name] == WRONG}
        conflicts = {name for name in edited & moved if shown[name] != before[name]}
        self.tab.evaluate("document.querySelector('#main').dataset.old = ''")
        self.tab.locator("body").dispatch_event("input")  # or it could be a double press
        self.tab.get_by_role("button", name=self.form.button).first.click()
        self.tab.locator("#main:not([data-old])").wait_for()
        errors, after = dict(self.tab.evaluate(ERRORS)), self.stored()
        if errors:
            assert after == before, "a refused form saves nothing"
            assert all(errors.values()), "every error can be seen"
            again = self.shown()
            hidden_now = shown.keys() - again.keys()
            assert errors.keys() >= (wrong | conflicts) - hidden_now, "all errors come at once"
            assert wrong or moved or WRONG in again.values(), "a refusal has a cause"
            for name in again.keys() & shown.keys():
                kept = shown[name] if name in edited or name in errors else after[name]
                assert again[name] == kept or (after[name], again[name]) == (None, WRONG), name
            self.known |= {name: after[name] for name in after if name in again or name in moved}
            return False
        for name in after:
            if name in edited and shown[name] != WRONG:
                assert name not in conflicts, "no change from elsewhere is lost unasked"
                assert after[name] == shown[name], name
            elif "when" not in edited:
                assert after[name] == before[name], name
            else:
                assert after[name] in (before[name], None if name not in shown else before[name])
        assert not wrong - moved, "nothing wrong is passed over"
        self.open()
        return True


@pytest.mark.parametrize("form", [Settings, Reminder, SetUpPills, SetUpHours, Night, Drink])
def test_what_is_stored_is_what_was_shown(tab, at, form):
    dice, session, outcomes = random.Random(SEED), Session(tab, form()), set()
    for step in range(4 * STEPS):
        if step >= STEPS and outcomes == {True, False}:
            return
        act = dice.choices(("edit", "elsewhere", "save"), (5, 2, 2))[0]
        name = dice.choice([*(session.shown() if act == "edit" else form.fields)])
        parts, value = dice.choice([*form.fields[name].items()])
        print(act, name, parts)  # the story of a failure
        if act == "edit":
            enter(tab, name, *parts)
        elif act == "save":
            outcomes.add(session.save())
        elif value != WRONG:
            session.form.write(name, value)
    pytest.fail("The form was not both saved and refused. Choose another seed.")
