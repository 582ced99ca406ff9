"""A Done that is taken back leaves the day's counts and the journal too."""

from datetime import date, datetime

from traynotify.core.events import Outcome, Record
from traynotify.store.history import History, Month
from traynotify.store.journal import Journal


def is_that_done(record: Record, reminder: str, at: datetime) -> bool:
    return (record.event, record.reminder, record.at) == (Outcome.DONE, reminder, at)


def uncount_done(
    history: History, journal: Journal, reminder: str, at: datetime, day: date
) -> None:
    def one_less(month: Month) -> None:
        if tally := month.answers.get(day, {}).get(reminder):
            tally.done = max(tally.done - 1, 0)

    journal.remove(lambda record: is_that_done(record, reminder, at))
    history.change(day, one_less)
