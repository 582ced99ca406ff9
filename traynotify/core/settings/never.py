"""A file may hold a reminder that can never come. In a command or a form, that is a slip."""

from datetime import datetime, tzinfo

from traynotify.core.clock.localtime import day_of
from traynotify.core.language import wording
from traynotify.core.settings.reading import SettingError
from traynotify.core.settings.schema import ReminderSettings, Settings
from traynotify.core.settings.warnings import why_never
from traynotify.i18n import _


def refuse_what_never_comes(before: Settings, after: Settings, now: datetime, zone: tzinfo) -> None:
    """Raises SettingError for a reminder that is on, and whose own timing has changed to that."""
    for name, reminder in after.reminders.items():
        old = before.reminders.get(name)
        if not reminder.enabled or (old and _timing(old) == _timing(reminder)):
            continue
        if fault := why_never(reminder, after) or _why_over(reminder, now, after.zone or zone):
            raise SettingError(("reminders", name, fault[0]), fault[1])


def _timing(reminder: ReminderSettings) -> object:
    return reminder.enabled, reminder.every, reminder.at, reminder.schedule, reminder.hours


def _why_over(reminder: ReminderSettings, now: datetime, zone: tzinfo) -> tuple[str, str] | None:
    """The key to change, and the reason."""
    schedule, today = reminder.schedule, day_of(now, zone)
    if not reminder.at or schedule.next_turn(reminder.at, now, zone):
        return None
    if schedule.next_day(today):
        message = _("{time} has passed, so it would never come. Choose a later time or day.")
        return "at", message.format(time=wording.clock(reminder.at[-1]))
    is_once = reminder.date and not reminder.repeat
    key, last = ("date", reminder.date) if is_once else ("until", reminder.until)
    if last and last < today:
        message = _("{day} has passed, so it would never come. Choose today or a later day.")
        return key, message.format(day=wording.calendar_day(last))
    return key, _("None of its days is left by then, so it would never come. Choose a later day.")
