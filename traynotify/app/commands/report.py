"""A day or a week in counts. It gives no score."""

from collections import Counter
from collections.abc import Collection
from datetime import date
from typing import TypedDict

from traynotify.app.commands import Query, Reply
from traynotify.app.feature import Host, Section, features, with_sections
from traynotify.app.record import doses
from traynotify.app.service import Service
from traynotify.core.clock.localtime import DAY
from traynotify.core.events import Status
from traynotify.core.language import wording
from traynotify.core.user_day import lived_day
from traynotify.i18n import _


class ReportData(TypedDict):
    """And a key for each section."""

    first: str
    last: str


class Report(Query[ReportData], frozen=True, tag="report"):
    week: bool = False

    async def run(self, service: Service) -> Reply[ReportData]:
        reply = await sum_up(service, service.today - (6 if self.week else 0) * DAY, service.today)
        reply.warnings = [*reply.warnings, *service.past_problems()]
        return reply


async def sum_up(
    host: Host, first: date, last: date, *, only: Collection[str] | None = None
) -> Reply[ReportData]:
    sections: dict[str, Section] = {}
    for feature in reversed(features()):  # what ends the menu opens the report
        sections |= await feature.report(host, first, last)
    sections["doses"] = _doses(host, first, last)
    if only is not None:
        sections = {key: each for key, each in sections.items() if key in only}
    days = {"first": wording.calendar_day(first), "last": wording.calendar_day(last)}
    heading = days["last"] if first == last else _("{first} to {last}").format_map(days)
    return Reply(
        "\n".join([heading, *(line for each in sections.values() for line in each.lines)]),
        with_sections(ReportData(first=first.isoformat(), last=last.isoformat()), sections),
        [warning for each in sections.values() for warning in each.warnings],
    )


def _doses(host: Host, first: date, last: date) -> Section:
    """As in History, one that is due after midnight belongs to the day that was being lived."""
    around = doses.between(host.history, first - DAY, last + DAY, host.settings.reminders)
    own = (e for e in around if first <= lived_day(e.due, host.settings, host.zone) <= last)
    states = Counter(each.state for each in own)
    done = states[Status.DONE] + states[Status.LATE]
    data = {"done": done, "skipped": states[Status.SKIPPED], "missed": states[Status.MISSED]}
    line = _("Your reminders: {done} done, {skipped} skipped, {missed} missed").format_map(data)
    return Section(data, [line] if states else [])
