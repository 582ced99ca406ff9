"""A year of made-up use, for tests and screenshots."""

import json
import random
from datetime import UTC, datetime, time, timedelta

from tests.records import add_to
from traynotify.app.service import Service
from traynotify.core.clock.localtime import DAY, HOUR, MINUTE, with_fixed_offset
from traynotify.core.events import Hold, HoldChanged, Outcome, Record, Start, Tick
from traynotify.core.sleep.diary import Night
from traynotify.store.history.facts import ScreenDay, Tally
from traynotify.store.history.plain import Plain, PlainDrink
from traynotify.store.history.record import History
from traynotify.store.journal import Journal
from traynotify.store.paths import Folders

SETTINGS = {
    "hours": {"mon-fri": "08:00-12:30, 13:30-19:00", "sat,sun": "10:00-18:00"},
    "reminders": {"stretch": {"every": "90m"}, "Vitamins": {"at": "18:30"}},
    "water": {"goal": "2 l"},
    "sleep": {"bedtime": "23:30", "diary": True},
}
CHECKS = """\
health:
  - {name: disk, command: "echo 86", warn: "> 80", summary: "The disk is {{output}}% full"}
  - {name: backup, command: "echo fresh", alert: "!= fresh"}
"""


def fill(home, now, **settings):
    """`now` is in the user's zone."""
    (tasks := home / "tasks").mkdir(parents=True)
    today = now.date()
    (tasks / "todo.md").write_text(
        f"- [ ] Renew the passport @due:{today - DAY}\n- [ ] Book the dentist @due:{today} 23:45\n"
    )
    (home / "heartbeat.yaml").write_text(CHECKS)
    chosen = SETTINGS | {"tasks": {"folder": str(tasks)}} | settings
    (home / "settings.json").write_text(json.dumps(chosen))
    _history(home, with_fixed_offset(now))
    _start_timers(home, now - 28 * MINUTE, now)
    _journal(home, now)


def _history(home, now):
    dice, month = random.Random(7), Plain(drinks=[])
    for back in range(365, -1, -1):
        day = now.date() - back * DAY
        midnight = datetime.combine(day, time(), now.tzinfo)
        glasses = dice.randint(5, 9) if back else 5
        month.drinks += [PlainDrink(midnight + (8 + n) * HOUR, day, 250) for n in range(glasses)]
        month.answers[day] = {
            "water": Tally(glasses + dice.randint(1, 3), glasses, dice.randint(0, 2)),
            "stretch": Tally(5, dice.randint(2, 5), 0),
        }
        hours = 3 + (back * 7) % 6
        month.screen[day] = ScreenDay(
            hours * 3600 + back * 97 % 3000, 3000 + back * 911 % 4000, hours + back % 3
        )
        if back and back % 9 != 4:
            goodnight = midnight + 23 * HOUR + timedelta(minutes=dice.randint(-20, 80))
            morning = goodnight + dice.randint(410, 500) * MINUTE if back % 11 != 9 else None
            answers = dice.randint(5, 30), dice.randint(0, 25), dice.randint(2, 5)
            month.nights[day] = Night(goodnight, morning, *answers)
    add_to(History(Folders(*[home] * 5), may_write=True), month)


def _start_timers(home, since, now):
    service = Service(Folders(*[home] * 5), since.astimezone(UTC), now.tzinfo, may_write=True)
    service.send(Start())
    service.now = now.astimezone(UTC)
    service.send(Tick())
    service.save()


def _journal(home, now):
    journal = Journal(home)
    for minutes, outcome in (
        (330, "done"),
        (285, "done"),
        (195, "snoozed"),
        (150, "done"),
        (29, "done"),
    ):
        journal.add(Record(now - minutes * MINUTE, Outcome.SHOWN, "water"))
        journal.add(Record(now - (minutes - 1) * MINUTE, Outcome(outcome), "water"))
    for hold, start, end in ((Hold.CALL, 255, 200), (Hold.AWAY, 125, 80), (Hold.AWAY, 312, 300)):
        journal.add(HoldChanged(now - start * MINUTE, hold, True))
        journal.add(HoldChanged(now - end * MINUTE, hold, False))
    journal.save(now)
