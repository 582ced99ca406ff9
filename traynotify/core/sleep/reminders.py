"""The sleep coach's reminders and questions, each a clock reminder with its own calendar."""

from collections.abc import Callable, Iterator
from datetime import date, time, timedelta

from traynotify.core.clock.localtime import DAY, HOUR, MINUTE, NEVER, on_day
from traynotify.core.context import Context
from traynotify.core.reminders.base import Appearance
from traynotify.core.settings import schema
from traynotify.core.sleep.coach import BEDTIME_WAITS, INSISTS_FOR, Coach, bedtime_on
from traynotify.core.sleep.daily import Calendar, SleepReminder, Slot
from traynotify.core.sleep.evening import EveningReminder, InsistentBedtime
from traynotify.core.sleep.plan import Plan
from traynotify.core.state import Coaching

WEEKEND_DAYS = SATURDAY, SUNDAY = 5, 6
BEDTIME_LATE = 30 * MINUTE
WAKE_LATE = HOUR
CHECK_IN_AFTER_WAKING, CHECK_IN_LATE = 30 * MINUTE, 4 * HOUR
SUMMARY_AT = time(18)
DAYTIME_FROM, DAYTIME_FOR = time(10), 10 * HOUR


class Question(SleepReminder):
    """Asked once, in the daytime, on the first day from some date on that allows it."""

    is_question = True

    def __init__(
        self,
        name: str,
        context: Context,
        subject: Callable[[], tuple[Plan | Coaching | None, date | None]],
    ) -> None:
        super().__init__(name, context, self._daytime)
        self._subject = subject

    def _daytime(self, day: date) -> Slot | None:
        (subject, first_day), context = self._subject(), self._context
        if not subject or not first_day or day < first_day or subject.asked_on not in (None, day):
            return None
        due, bedtime = on_day(day, DAYTIME_FROM, context.zone), bedtime_on(day, context)
        evening = bedtime - context.settings.sleep.wind_down if bedtime else NEVER
        return Slot(day, due, DAYTIME_FOR, evening if evening > due else NEVER)

    def _unsettled(self, days_ahead: int) -> Iterator[Slot]:
        return super()._unsettled(days_ahead) if self._subject()[1] else iter(())

    def is_open(self) -> bool:
        subject = self._subject()[0]
        return bool(subject and subject.asked_on) and super().is_open()

    def mark_shown(self, how: Appearance) -> None:
        super().mark_shown(how)
        if subject := self._subject()[0]:
            subject.asked_on = self._context.state.clocks[self.name].day


def sleep_reminders(context: Context, coach: Coach) -> list[SleepReminder]:
    return [*_evening(context, coach), *_morning(context), *_questions(context)]


def _evening(context: Context, coach: Coach) -> list[SleepReminder]:
    sleep = context.settings.sleep

    def before_bed(offset: timedelta) -> Calendar:
        def calendar(night: date) -> Slot | None:
            bedtime = bedtime_on(night, context)
            if not bedtime or not coach.reminds_on(night):
                return None
            if not offset:
                return Slot(
                    night,
                    bedtime,
                    BEDTIME_LATE,
                    bedtime + INSISTS_FOR if sleep.insists else NEVER,
                    BEDTIME_WAITS,
                )
            return Slot(night, bedtime - offset, offset, latest=bedtime)

        return calendar

    if not (sleep.bedtime or context.state.bedtime_plan):
        return []
    return [
        (EveningReminder if offset or not sleep.insists else InsistentBedtime)(
            name, context, before_bed(offset), coach
        )
        for name, offset in sleep.before_bedtime().items()
    ]


def _morning(context: Context) -> list[SleepReminder]:
    sleep = context.settings.sleep

    def wake(day: date) -> Slot | None:
        at = (day.weekday() in WEEKEND_DAYS and sleep.weekend_wake_time) or sleep.wake_time
        return Slot(day, on_day(day, at, context.zone), WAKE_LATE) if at else None

    def check_in(day: date) -> Slot:
        waking = wake(day)
        up = waking.due if waking else context.settings.hours.morning(day, context.zone)
        return Slot(day, up + CHECK_IN_AFTER_WAKING, CHECK_IN_LATE)

    def summary(day: date) -> Slot | None:
        at = on_day(day, SUMMARY_AT, context.zone)
        return Slot(day, at, DAY) if day.weekday() == SUNDAY else None

    reminders = []
    if sleep.wake_time or sleep.weekend_wake_time:
        reminders.append(SleepReminder(schema.WAKE, context, wake, through_goodnight=True))
    if sleep.check_in:
        reminders.append(SleepReminder(schema.CHECK_IN, context, check_in, through_goodnight=True))
    if sleep.weekly_summary:
        reminders.append(SleepReminder(schema.WEEKLY_SUMMARY, context, summary))
    return reminders


def _questions(context: Context) -> list[SleepReminder]:
    state = context.state
    questions: list[SleepReminder] = []
    if context.settings.sleep.bedtime or state.bedtime_plan:
        questions.append(
            Question(schema.BACK_OFF, context, lambda: (state.coaching, state.coaching.ask_from))
        )
    if plan := state.bedtime_plan:
        questions.append(Question(schema.PLAN_REVIEW, context, lambda: (plan, plan.review_on)))
    return questions
