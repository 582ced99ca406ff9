"""Days of random use, by someone who is at the computer for most of each."""

import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from tests.core.watched import Watched
from traynotify.core import events
from traynotify.core.events import Status
from traynotify.core.hours import Span
from traynotify.core.reminders.day_list import occurrences_on
from traynotify.core.simulation.scenario import parse_step

# Half-hour and two-hour shifts, changes at midnight, and both ends of the date line.
ZONES = [
    "Europe/Berlin",
    "America/New_York",
    "Australia/Lord_Howe",
    "Antarctica/Troll",
    "America/Santiago",
    "America/Havana",
    "Africa/Casablanca",
    "Pacific/Chatham",
    "Pacific/Kiritimati",
    "Pacific/Pago_Pago",
    "Asia/Kathmandu",
]
HOURS = [
    "08:00-23:00",
    "00:00-24:00",
    "09:00-12:00, 13:00-18:00",
    "22:00-06:00",
    "mon-fri 09:00-18:00; sat 11:00-02:30",
]
SIGNALS = ["dnd", "call", "fullscreen", "sharing"]
ANSWERS = ["done", "done water", "done pills", "done drops", "drink"]
ANSWERS += ["snooze", "snooze water 20m", "snooze pills", "snooze drops 2h"]
ABSENCES = [
    ("quit", "start"),
    ("crash", "start"),
    ("idle", "active"),
    ("lock", "unlock"),
    ("suspend", "wake"),
]
HOLDS = [
    *((f"{each} on", f"{each} off") for each in (*SIGNALS, "quiet", "playing")),
    *((each, "resume") for each in ("pause", "pause 1h", "pause tomorrow")),
    ("goodnight", "morning"),
]
RARE = [
    *("reset", "skip", "snooze wind_down", "timer 20m tea", "meeting 10:00-11:30"),
    *("clock 02:30", "clock 09:15", "clock 22:50", "set reminders.water.every 100m"),
    *("set reminders.pills.at 10:00, 21:00", "set reminders.pills.at 07:00, 12:30"),
    *("set sleep.bedtime 00:30", "set sleep.bedtime 22:00"),
    *(f"zone {zone}" for zone in ZONES[:3]),
    *(f"set hours {hours}" for hours in HOURS[:2]),
]


def random_settings(dice):
    return {
        "hours": dice.choice(HOURS),
        "hold": {"delay": dice.choice(["1m", "5m"]), "limit": dice.choice(["30m", "3h"])},
        "reminders": {
            "water": {"every": dice.choice(["45m", "90m", "3h"])},
            "stretch": {"every": "50m", "enabled": dice.random() < 0.5},
            "pills": {
                "at": [dice.choice(["00:00", "02:30", "09:30"]), dice.choice(["11:00", "23:59"])]
            },
            "drops": {"at": "14:00", "important": True, "again": "45m"},
        },
        "water": {"stop_before_bed": dice.choice([None, "2h"])},
        "sleep": {
            "bedtime": dice.choice(["23:00", "02:15"]),
            "weekend_bedtime": dice.choice([None, "00:30"]),
        },
    }


class User:
    def __init__(self, seed, reloads=False, types=True):
        dice = self._dice = random.Random(seed)
        self.start = datetime(2026, dice.choice([3, 4, 9, 10]), dice.randint(1, 28), tzinfo=UTC)
        zone = ZoneInfo(dice.choice(ZONES))
        self.player = Watched(random_settings(dice), zone, self.start, reloads=reloads)
        self._holds = [*HOLDS, ("typing on", "typing off")] if types else HOLDS
        self._to_lift = []

    def after(self, minutes, verb):
        player = self.player
        at = (player.now + timedelta(minutes=minutes)).astimezone(player.zone)
        player.take(parse_step(f"{at:%Y-%m-%d %H:%M} {verb}"))

    def live_a_day(self):
        """Some 14 hours at the computer, a night, and now and then a few days away."""
        dice = self._dice
        if dice.random() < 0.15:
            self.work_under(dice.choice([*SIGNALS, "meeting"]))
        else:
            for _ in range(dice.randint(14, 22)):
                self._do_something(dice.choice([0, 1, 2, 5, 15, 45, 45, 120, 180]))
        self._leave(1, dice.randint(360, 600) if dice.random() < 0.95 else dice.randint(1440, 4320))

    def _do_something(self, minutes):
        dice, choice = self._dice, self._dice.random()
        if self._to_lift and dice.random() < 0.5:
            self.after(minutes, self._to_lift.pop(0))
        elif choice < 0.4:
            self.after(minutes, dice.choice(ANSWERS))
        elif choice < 0.5:
            self.after(minutes, "active")
            self._change_the_days_list()
        elif choice < 0.65:
            self._leave(minutes, dice.choice([1, 3, 10, 45]))
        elif choice < 0.85:
            begin, lift = dice.choice(self._holds)
            self.after(minutes, begin)
            self._to_lift.append(lift)
        else:
            self.after(minutes, dice.choice(RARE))

    def _leave(self, minutes, away_for):
        leave, back = self._dice.choice(ABSENCES)
        self.after(minutes, leave)
        self.after(away_for, back)

    def _change_the_days_list(self):
        player = self.player
        if listed := occurrences_on(player.now.astimezone(player.zone).date(), player.engine):
            each = self._dice.choice(listed)
            if each.state in (Status.DONE, Status.LATE, Status.SKIPPED):
                player.send(events.Unmark(each))
            else:
                player.send(events.Mark(each, self._dice.random() < 0.5))

    def work_under(self, signal):
        """Eight hours with breaks, under a signal that never ends, must bring a reminder."""
        player, dice = self.player, self._dice
        hours = ["set reminders.stretch.hours 00:00-24:00", "set reminders.stretch.enabled on"]
        while self._to_lift:
            self.after(0, self._to_lift.pop())
        for verb in hours:
            self.after(0, verb)
        began, seen = player.now, len(player.happenings)
        if signal == "meeting":
            player.send(events.CalendarChanged((Span(began, began + timedelta(hours=12)),)))
        else:
            self.after(0, f"{signal} on")
            self._to_lift.append(f"{signal} off")
        while player.now < began + timedelta(hours=8):
            self.after(dice.randint(50, 90), "lock")
            self.after(dice.choice([6, 10, 20]), "unlock")
        shown = {each.reminder for each in player.happenings[seen:] if each.event == "shown"}
        assert "stretch" in shown, f"silent all day under {signal}"


def use_at_random(seed, days, *, reloads=False, types=True):
    """Returns the player, having checked every step."""
    user = User(seed, reloads, types)
    user.player.send(events.Start())
    while user.player.now < user.start + timedelta(days=days):
        user.live_a_day()
    # Whatever the zone, these days began after the first launch, and are over.
    first, last = user.start + timedelta(days=2), user.player.now - timedelta(days=3)
    user.player.check_endings(first.date(), last.date())
    return user.player
