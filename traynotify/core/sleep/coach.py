"""Which nights get reminders: the bedtime in force, skipped nights, and backing off."""

from datetime import date, datetime, time
from enum import StrEnum

from traynotify.core.clock.localtime import DAY, HOUR, MINUTE, NEVER, day_of, night_of, on_night
from traynotify.core.context import Context
from traynotify.core.events import Outcome, Record
from traynotify.core.holds.keeping import Holds
from traynotify.core.settings.schema import BEDTIME, SLEEP_REMINDERS, WIND_DOWN
from traynotify.core.state import Coaching

WEEKEND_NIGHTS = (4, 5)  # Friday and Saturday
STILL_UP_AFTER = 30 * MINUTE
BEDTIME_WAITS, INSISTS_FOR = 3 * HOUR, 4 * HOUR
IGNORED_TO_HALVE, IGNORED_TO_WEEKLY = 3, 6
SKIPS_REMEMBERED = 14


class Rate(StrEnum):
    FULL = "full"
    EVERY_OTHER_NIGHT = "every_other_night"
    WEEKLY = "weekly"


def bedtime_on(night: date, context: Context) -> datetime | None:
    at = bedtimes(context)[night.weekday()]
    return on_night(night, at, context.zone) if at else None


def bedtimes(context: Context) -> tuple[time | None, ...]:
    """Rule 9, for each night from Monday's on. A bedtime plan's stage holds for all of them."""
    sleep, plan = context.settings.sleep, context.state.bedtime_plan
    if plan or not sleep.bedtime:
        return (plan.bedtime if plan else None,) * 7
    usual, weekend = sleep.bedtime, sleep.weekend_bedtime or sleep.bedtime
    return usual, usual, usual, usual, weekend, weekend, usual


def coming_night(context: Context) -> date:
    """The night that "tonight" means: the first whose reminders are not all behind us."""
    latest, clock = night_of(context.now, context.zone), context.state.clocks.get(BEDTIME)
    for night in (latest - DAY, latest):  # a bedtime in the morning can go on past noon
        if not (bedtime := bedtime_on(night, context)):
            continue
        lasts = STILL_UP_AFTER
        if clock and (clock.day == night or night in context.state.coaching.skipped):
            lasts = INSISTS_FOR
        elif clock and night not in clock.settled:
            lasts = BEDTIME_WAITS
        if context.now < bedtime + lasts:
            return night
    return day_of(context.now, context.zone)


class Coach:
    def __init__(self, context: Context, holds: Holds) -> None:
        self._context = context
        self._holds = holds
        self.backs_off = True
        """False in a preview, whose user is not ignoring anything."""

    @property
    def _memory(self) -> Coaching:
        return self._context.state.coaching

    @property
    def rate(self) -> Rate:
        if self._memory.ignored >= IGNORED_TO_WEEKLY:
            return Rate.WEEKLY
        return Rate.EVERY_OTHER_NIGHT if self._memory.ignored >= IGNORED_TO_HALVE else Rate.FULL

    def reminds_on(self, night: date) -> bool:
        memory, last = self._memory, self._memory.last_shown
        if night in memory.skipped or night.weekday() not in self._context.settings.sleep.nights:
            return False
        # Every other night starts with a night that has its reminders, after the question.
        if last is None or night <= last or memory.ignored <= IGNORED_TO_HALVE:
            return True
        return night - last >= (7 if self.rate is Rate.WEEKLY else 2) * DAY

    def skips_tonight(self) -> bool:
        context, skipped = self._context, self._memory.skipped
        return bool(skipped and any(bedtimes(context))) and coming_night(context) in skipped

    def skip(self, night: date) -> None:
        skipped = self._memory.skipped
        self._memory.skipped = (
            [*skipped, night][-SKIPS_REMEMBERED:] if night not in skipped else skipped
        )
        self.restore()

    def unskip(self, night: date) -> None:
        self._memory.skipped = [each for each in self._memory.skipped if each != night]

    def forget_past_nights(self) -> None:
        """A goodnight skips its night too, and must leave no trail."""
        if skipped := self._memory.skipped:
            last_night = day_of(self._context.now, self._context.zone) - DAY
            self._memory.skipped = [each for each in skipped if each >= last_night]

    def restore(self) -> None:
        """Any answer brings the full rate back."""
        memory = self._memory
        memory.ignored, memory.unanswered, memory.ask_from, memory.asked_on = 0, False, None, None

    def observe(self, record: Record) -> None:
        memory = self._memory
        if record.event in (Outcome.DONE, Outcome.SNOOZED) and record.reminder in SLEEP_REMINDERS:
            self.restore()
        elif (
            record.event is Outcome.SHOWN
            and record.reminder in (WIND_DOWN, BEDTIME)
            and record.reason != "requested"
        ):
            night = self._context.state.clocks[record.reminder].day
            if night != memory.last_shown:
                memory.last_shown, memory.unanswered = night, self.backs_off
                memory.left_up = 0
            memory.left_up += 1

    def excuse(self, name: str) -> None:
        """A pop-up that a hold took away was not ignored."""
        if name in (WIND_DOWN, BEDTIME):
            self._memory.left_up = max(0, self._memory.left_up - 1)

    def wake_at(self) -> datetime:
        """For the verdict, or to see whether the user has dozed off in front of a film."""
        context, at = self._context, self.verdict_at()
        if at <= context.now and self._holds.signals.playing:
            at = self._holds.last_use + context.settings.away_after
        return at if at > context.now else NEVER

    def verdict_at(self) -> datetime:
        """When it will be known whether the latest night was ignored."""
        night = self._memory.last_shown
        bedtime = bedtime_on(night, self._context) if night and self._memory.unanswered else None
        if not bedtime:
            return NEVER
        clock = self._context.state.clocks.get(BEDTIME)
        shown_at = clock.shown_at if clock and clock.day == night and clock.times else None
        return max(bedtime, shown_at or bedtime) + STILL_UP_AFTER  # it may have come late

    def judge(self) -> None:
        """Only input after that time shows that the user stayed up. Leaving is going to bed."""
        if self._context.settings.sleep.insists:  # which never backs off
            self.restore()
        context, memory, verdict_at = self._context, self._memory, self.verdict_at()
        if verdict_at > context.now:
            return
        if context.state.absence or self._holds.only_watching or not self._holds.running:
            self.restore()
        elif not memory.left_up:
            memory.unanswered = False
        elif self._holds.last_use >= verdict_at:
            memory.unanswered = False
            memory.ignored += 1
            if memory.ignored == IGNORED_TO_HALVE:
                memory.ask_from = day_of(context.now, context.zone)
