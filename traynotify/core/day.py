"""Did I take it? A day's occurrences of the user's own clock reminders."""

from datetime import date

from traynotify.core.engine import Engine
from traynotify.core.events import Occurrence, Status
from traynotify.core.reminders.occurrences import described
from traynotify.core.reminders.own_clock import OwnClockReminder


def occurrences_on(day: date, engine: Engine) -> list[Occurrence]:
    """In order of time. The engine knows the last seven days, and every day ahead."""
    found: list[Occurrence] = []
    for name, memory in engine.context.state.own_clocks.items():
        entries = [each for each in memory.entries if each.day == day and each.is_listed]
        if isinstance(reminder := engine.reminders.get(name), OwnClockReminder):
            found += reminder.coming_on(day)
        else:  # it is off or gone, and waits for nothing
            entries = [each for each in entries if each.status is not Status.OPEN]
        found += (described(name, each) for each in entries)
    return sorted(found, key=lambda each: (each.due, each.reminder))
