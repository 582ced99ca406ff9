"""Writes down what the engine did, in the history and the journal, and tells it what they hold."""

from datetime import date, datetime, timedelta

from msgspec.structs import replace

from traynotify.app.feature import Host, todo_of
from traynotify.app.record import doses, drinks
from traynotify.core import events
from traynotify.core.clock.localtime import DAY, with_fixed_offset
from traynotify.core.events import Effect, Hold, HoldChanged, OccurrenceChanged, Outcome, Record
from traynotify.core.reminders.occurrences import LOOKS_BACK, MARKS_AHEAD
from traynotify.core.reminders.water_question import ignored_days
from traynotify.core.settings.schema import APP_REMINDERS, SLEEP_REMINDERS, WATER
from traynotify.core.sleep import diary
from traynotify.core.sleep.diary import Night, Sleep
from traynotify.core.user_day import lived_day
from traynotify.store.history.facts import Drink, Totals
from traynotify.store.journal import Journal

_TALLIED = (Outcome.SHOWN, Outcome.DONE, Outcome.SNOOZED)


class Scribe:
    def __init__(self, host: Host, journal: Journal) -> None:
        self._host = host
        self._journal = journal
        self._recalled: object = None
        self._renamed_in_full: tuple[str, str] | None = None
        """The latest rename, if every month could be read for it. It only waits to be saved."""

    def recall(self) -> events.Recorded | None:
        """What the rules need of the history. None if they have that already."""
        host, history, today = self._host, self._host.history, self._host.today
        own, set_back = host.settings.reminders, host.state.set_back
        for old, new in host.state.renaming:  # a month could not be read or written at the time
            # Unless it would take the answers of a new reminder of that name.
            if old not in own and (old, new) != self._renamed_in_full:
                self._rename(old, new)
        news = history.changes, history.is_saved, today, set_back, list(host.state.own_clocks), own
        if news == self._recalled:
            return None
        self._recalled = news
        doses.put_back(history, host.state.own_clocks, today - LOOKS_BACK, host.zone)
        longest = max([LOOKS_BACK, *(each.every + DAY for each in own.values() if each.every)])
        first, last = today - longest, today + MARKS_AHEAD
        known = doses.between(history, first, last, own) if _has_doses(host) else []
        days = {today, *ignored_days(host.state.ignored_water)}
        drunk = {day: drinks.total(host, day) for day in days}
        is_whole = not history.problems()
        return events.Recorded(host.now, known, drunk, history.is_saved, is_whole)

    def _rename(self, old: str, new: str) -> None:
        history = self._host.history
        doses.rename(history, old, new, self._host.settings.reminders)
        self._renamed_in_full = None if history.problems() else (old, new)

    def note(self, effects: list[Effect], *, is_night: bool) -> None:
        """Raises UserError if a drink among them could not be logged. The rest is not lost by that."""
        host = self._host
        changes = (each.occurrence for each in effects if isinstance(each, OccurrenceChanged))
        answered = {each.reminder for each in changes if each.answered_at}
        done = {e.reminder for e in effects if isinstance(e, Record) and e.event is Outcome.DONE}
        drunk = [each for each in effects if isinstance(each, events.Drank)]
        with_own_facts = answered | ({WATER} if drunk else set())
        for effect in effects:
            match effect:
                case HoldChanged():
                    is_private = is_night and effect.hold is Hold.QUIET
                    self._journal.add(replace(effect, private=is_private))
                case Record():
                    self._note_record(effect, is_night)
                    if not (effect.event is Outcome.DONE and effect.reminder in with_own_facts):
                        self._count(effect)
                case OccurrenceChanged():
                    self._note_dose(effect)
                case events.Renamed(old, new):
                    self._journal.rename(old, new)
                    self._rename(old, new)
                case events.ClockInDoubt():
                    self._journal.begin_stretch()
                    host.history.begin_stretch()
                case events.ClockWasWrong():
                    self._redate(effect)
        for each in drunk:
            drinks.log(host, each.at, each.ml, is_done=WATER in done - answered)

    def _note_record(self, record: Record, is_night: bool) -> None:
        """Goodnight and morning have one home, the diary. Elsewhere nothing may give them away."""
        is_private = (is_night and record.reason == Hold.QUIET) or (
            record.reminder in SLEEP_REMINDERS and not self._host.settings.sleep.diary
        )
        self._journal.add(replace(record, private=is_private, subject=None))

    def _count(self, record: Record) -> None:
        if record.event in _TALLIED and record.reminder not in APP_REMINDERS:
            name, subject = record.reminder, record.subject
            if subject and todo_of(self._host, subject):
                name = replace(subject, key="").name
            self._host.history.count(self._host.today, name, record.event)

    def _note_dose(self, change: OccurrenceChanged) -> None:
        host, dose = self._host, change.occurrence
        doses.note(host.history, change, host.zone, host.settings.reminders)
        if dose.state not in (events.Status.MISSED, events.Status.LATE):  # not missed after all
            self._journal.remove(lambda e: (e.reminder, e.due) == (dose.reminder, dose.due))

    def _redate(self, error: events.ClockWasWrong) -> None:
        """The engine has seen to the doses."""
        host, history, by = self._host, self._host.history, error.by
        self._journal.move_stretch(by)
        for fact in history.made_in_stretch():
            if isinstance(fact, Drink):
                at = with_fixed_offset((fact.at + by).astimezone(host.zone))
                day, logged_at = lived_day(at, host.settings, host.zone), fact.logged_at
                history.correct(fact, at=at, day=day, logged_at=logged_at and logged_at + by)
            elif isinstance(fact, Totals) and fact.day != host.today:
                history.correct(fact, day=host.today)
        self._redate_nights(error)

    def _redate_nights(self, error: events.ClockWasWrong) -> None:
        history, until, day = self._host.history, self._host.now - error.by, error.since.date()
        since = error.since.replace(microsecond=0)
        nights = history.nights(day - 2 * DAY, day + DAY)
        for evening, sleep in [(key, each) for key in nights for each in nights[key].sleeps]:
            times = {"goodnight": sleep.goodnight, "morning": sleep.morning}
            wrong = {key: at for key, at in times.items() if at and since <= at <= until}
            if wrong:
                moved = {key: at + error.by for key, at in wrong.items()}
                self._move_sleep(sleep, moved, evening, _moved(evening, error.by))

    def _move_sleep(self, sleep: Sleep, times: dict[str, datetime], day: date, true: date) -> None:
        history = self._host.history
        left = replace(sleep, **(times if true == day else dict.fromkeys(times)))
        history.set_night(day, diary.with_changed(day, history.night(day) or Night(), sleep, left))
        if true != day:
            night = history.night(true) or Night()
            for end, with_it in (
                ("goodnight", diary.with_goodnight),
                ("morning", diary.with_morning),
            ):
                if end in times:
                    night, _sleep = with_it(true, night, times[end], corrects=True)
            history.set_night(true, night)


def _moved(day: date, by: timedelta) -> date:
    return day + round(by / DAY) * DAY


def _has_doses(host: Host) -> bool:
    """Without any, no month but today's is read."""
    own = host.settings.reminders.values()
    return bool(host.state.own_clocks) or any(each.is_long for each in own)
