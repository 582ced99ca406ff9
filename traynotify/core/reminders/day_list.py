"""Did I take it? A day's occurrences of the user's own clock reminders."""

from datetime import date

from traynotify.core.engine import Engine
from traynotify.core.events import Occurrence
from traynotify.core.reminders.occurrences import described
from traynotify.core.reminders.own_clock import OwnClockReminder


def occurrences_on(day: date, engine: Engine) -> list[Occurrence]:
    """In order of time. The engine knows the last seven days, and every day ahead."""
    found: list[Occurrence] = []
    for name, memory in engine.context.state.own_clocks.items():
        if isinstance(reminder := engine.reminders.get(name), OwnClockReminder):
            found += reminder.coming_on(day)
        elif not memory.is_replaced:  # it is off or gone, and waits for nothing
            continue
        found += (described(name, e) for e in memory.entries if e.day == day and e.is_listed)
    return sorted(found, key=lambda each: (each.due, each.reminder, each.slot))
