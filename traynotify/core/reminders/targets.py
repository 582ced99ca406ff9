"""Which reminders a name, or an answer without one, is meant for."""

import shlex
from collections.abc import Mapping

from traynotify.core.context import Context
from traynotify.core.errors import UserError
from traynotify.core.language.text import matching_name, nearest
from traynotify.core.reminders.base import Reminder
from traynotify.core.reminders.interval import Interval
from traynotify.core.reminders.notice import NoticeReminder
from traynotify.core.settings.editing import no_such_reminder
from traynotify.core.settings.schema import SLEEP_REMINDERS, WATER
from traynotify.i18n import _

Reminders = Mapping[str, Reminder]


def named(name: str, reminders: Reminders, context: Context) -> Reminder:
    # `disk` finds `check:disk`, unless a reminder has that name.
    by_key = {
        each.subject.key: each
        for each in reminders.values()
        if isinstance(each, NoticeReminder) and each.subject
    }
    for known in (reminders, by_key):
        if found := matching_name(name, known):
            return known[found]
    is_off = _("{name} is switched off.").format(name=name)
    if name in SLEEP_REMINDERS:
        raise UserError(is_off, "config get sleep")
    if name in context.settings.reminders:
        raise UserError(is_off, f"reminder enable {shlex.quote(name)}")
    raise UserError(no_such_reminder(name, nearest(name, reminders)))


def unnamed(reminders: Reminders, context: Context) -> list[Reminder]:
    """An answer with no name is for one pop-up, so that it settles no more."""
    intervals = [each for each in reminders.values() if isinstance(each, Interval)]
    due = [each for each in reminders.values() if each.is_listed() and each.wants_answer()]
    groups: tuple[list[Reminder], ...] = (
        [each for each in due if each.name in context.state.last_popup and each.is_open()],
        [each for each in due if isinstance(each, Interval)],
        due[:1],
        [each for each in intervals if each.is_open()],
    )
    if group := next(filter(None, groups), None):
        return group
    if not intervals:
        raise UserError(_("Nothing is due."), "status")
    return [min(intervals, key=lambda each: (each.runs_out_at(), each.name))]


def for_remind(reminders: Reminders) -> str:
    """Whom `remind` shows when it is given no name."""
    listed = (name for name, each in reminders.items() if each.is_listed())
    return WATER if WATER in reminders else next(listed, WATER)
