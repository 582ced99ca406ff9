"""What happened to each of today's reminders."""

from datetime import datetime, tzinfo
from typing import NotRequired, TypedDict

from traynotify.app.commands import Query, Reply
from traynotify.app.commands.answering import summary
from traynotify.app.service import Service
from traynotify.app.words.headlines import full_label
from traynotify.core.clock.localtime import iso
from traynotify.core.events import Outcome, Record
from traynotify.core.language import wording
from traynotify.core.settings.schema import SLEEP_REMINDERS
from traynotify.core.user_day import whole_day
from traynotify.i18n import N_, _

_OUTCOMES = {
    Outcome.SHOWN: N_("shown"),
    Outcome.ASKED: N_("asked"),
    Outcome.HELD: N_("kept waiting"),
    Outcome.DROPPED: N_("left out"),
    Outcome.DONE: N_("answered with Done"),
    Outcome.SNOOZED: N_("snoozed"),
    Outcome.MISSED: N_("missed"),
    Outcome.BREAK_STARTED: N_("break started"),
    Outcome.BREAK_ENDED: N_("break ended"),
}
_REASONS = {
    "paused": N_("it was paused"),
    "quiet": N_("quiet mode was on"),
    "away": N_("you were away"),
    "dnd": N_("Do Not Disturb was on"),
    "call": N_("you were in a call"),
    "fullscreen": N_("an app was fullscreen"),
    "meeting": N_("you were in a meeting"),
    "sharing": N_("you were sharing your screen"),
    "important": N_("it is important"),
    "not_running": N_("the app was not running"),
    "no_notifications": N_("notifications could not be shown"),
    "break": N_("you took a break"),
    "outside_hours": N_("its hours ended"),
    "too_late": N_("it was too late for it"),
    "reset": N_("you reset the timer"),
    "requested": N_("you asked for it"),
    "hold_limit": N_("it had waited for as long as the settings allow"),
    "cleared": N_("it cleared by itself"),
    "back_off": N_("three nights went unanswered"),
    "shift_review": N_("a stage was up for review"),
    "water_question": N_("three days of water reminders went unanswered"),
    "finished": N_("you took all of it"),
    "skipped": N_("you skipped it"),
    "later": N_("you put it off"),
    "kept_working": N_("you kept working"),
    "locked": N_("the screen was locked"),
    "nothing_due": N_("nothing was due"),
}


class RecordData(TypedDict):
    at: str
    event: str
    reminder: str
    reason: NotRequired[str]
    due: NotRequired[str]


def describe(event: str, reason: str) -> str:
    outcome = _(_OUTCOMES[Outcome(event)]) if event in _OUTCOMES else event
    return (
        f"{outcome}: {_(_REASONS[reason]) if reason in _REASONS else reason}" if reason else outcome
    )


def was_due(due: datetime | None, noticed_at: datetime, zone: tzinfo) -> str:
    """The end of a line about something missed. Empty for any other."""
    if not due:
        return ""
    return ": " + _("it was due at {time}").format(time=wording.moment(due, noticed_at, zone))


def todays_records(service: Service) -> list[Record]:
    today = whole_day(service.today, service.settings, service.zone)
    records = [
        each for each in service.journal.entries.records if today.start <= each.at < today.end
    ]
    return sorted(records, key=lambda each: each.at)


class Why(Query[list[RecordData]], frozen=True, tag="why"):
    async def run(self, service: Service) -> Reply[list[RecordData]]:
        records, zone = todays_records(service), service.zone
        lines = [
            f"{wording.clock(each.at.astimezone(zone))}  "
            f"{full_label(each.reminder, service)}  {describe(each.event, each.reason)}"
            + was_due(each.due, each.at, zone)
            for each in records
        ] or [_("Nothing is on record for today.")]
        if not service.settings.sleep.diary and service.engine.reminders.keys() & set(
            SLEEP_REMINDERS
        ):
            lines.append(_("Sleep reminders are listed only until the app quits."))
        data: list[RecordData] = []
        for each in records:
            data.append(
                {"at": str(iso(each.at, zone)), "event": each.event, "reminder": each.reminder}
            )
            if each.reason:
                data[-1]["reason"] = each.reason
            if each.due:
                data[-1]["due"] = str(iso(each.due, zone))
        return Reply(
            "\n".join([*lines, _("Now: {summary}").format(summary=summary(service))]), data
        )
