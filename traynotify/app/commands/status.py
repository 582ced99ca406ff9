"""What comes next, and why there is silence."""

from collections.abc import Sequence
from typing import TypedDict

from traynotify.app.commands import Query, Reply, day
from traynotify.app.feature import features, with_sections
from traynotify.app.remedies import on_offer
from traynotify.app.service import Service
from traynotify.app.words import headlines, names, water
from traynotify.core.clock.localtime import iso
from traynotify.core.errors import Problem
from traynotify.core.events import Hold
from traynotify.core.language import wording
from traynotify.core.outlook import Outlook
from traynotify.desktop.advice import in_full
from traynotify.i18n import _


class ReasonData(TypedDict):
    hold: str
    until: str | None
    text: str


class StandingData(TypedDict):
    hold: str
    app: str | None
    text: str


class ComingData(TypedDict):
    title: str
    enabled: bool
    next: str | None
    due: bool


class StatusData(TypedDict):
    """Features add keys of their own."""

    running: bool
    summary: str
    holds: Sequence[str]
    reasons: list[ReasonData]
    standing: list[StandingData]
    outside_hours: bool
    hours_start: str | None
    meeting_ends: str | None
    day_off: bool
    reminders: dict[str, ComingData]
    missed: list[day.OccurrenceData]
    water: water.WaterData
    sleep: dict[str, str]
    problems: list[str]
    warnings: list[str]
    remedies: list[str]


class Status(Query[StatusData], frozen=True, tag="status"):
    async def run(self, service: Service) -> Reply[StatusData]:
        return described(service, look_out(service))


def look_out(service: Service) -> Outlook:
    if service.app:
        service.app.read_sensors()
    return service.outlook()


def top_lines(service: Service, outlook: Outlook) -> list[str]:
    if service.app:
        return headlines.headlines(outlook, service.settings, service.readings)
    holds = (
        headlines.hold_line(each, outlook, {}) for each in (Hold.NOT_RUNNING, *_holds(outlook))
    )
    return [*holds, *headlines.calendar_lines(outlook)]


def described(service: Service, outlook: Outlook) -> Reply[StatusData]:
    settings, lines = service.settings, top_lines(service, outlook)
    problems, warnings = service.problems(with_desktop=True), service.warnings()
    parts = {key: part for each in features() for key, part in each.status(service).items()}
    warnings += (Problem.of(warning) for part in parts.values() for warning in part.warnings)
    data: StatusData = {
        "running": service.app is not None,
        "summary": lines[0],
        "holds": _holds(outlook),
        "reasons": [
            {
                "hold": hold,
                "until": iso(outlook.holds[hold], outlook.zone),
                "text": headlines.hold_line(hold, outlook, service.readings),
            }
            for hold in _holds(outlook)
        ],
        "standing": [
            {"hold": hold, "app": app or None, "text": headlines.standing_line(hold, app)}
            for hold, app in outlook.standing.items()
        ],
        "outside_hours": outlook.outside_hours,
        "hours_start": iso(outlook.hours_start, outlook.zone),
        "meeting_ends": iso(outlook.meeting_ends, outlook.zone),
        "day_off": outlook.day_off,
        "reminders": _reminders(service, outlook),
        "missed": [day.described(each, service) for each in outlook.missed],
        "water": water.describe(service),
        "sleep": {"rate": outlook.sleep_rate},
        "problems": [*map(in_full, problems)],
        "warnings": [*map(in_full, warnings)],
        "remedies": on_offer(service),
    }
    lines += (
        f"{wording.sentence(headlines.standing_line(hold, app))} {headlines.standing_advice(hold)}"
        for hold, app in outlook.standing.items()
    )
    lines += headlines.missed_lines(outlook, service)
    if service.app:
        lines += headlines.coming_lines(outlook, settings)
    if Hold.AWAY not in outlook.holds:
        lines += headlines.playing_lines(service.readings)
    lines += headlines.side_lines(service, outlook)
    lines += (line for part in parts.values() for line in part.lines)
    lines += (_("Problem: {text}").format(text=each) for each in data["problems"])
    lines += (_("Warning: {text}").format(text=each) for each in data["warnings"])
    text = "\n".join(dict.fromkeys(lines))
    return Reply(text, with_sections(data, parts), warnings, problems=problems)


def _holds(outlook: Outlook) -> list[Hold]:
    return [hold for hold in outlook.holds if hold is not Hold.NOT_RUNNING]


def _reminders(service: Service, outlook: Outlook) -> dict[str, ComingData]:
    coming = {each.name: each for each in outlook.reminders}
    described: dict[str, ComingData] = {}
    for name in {**coming, **service.settings.reminders}:
        each = coming.get(name) if service.app else None
        described[name] = {
            "title": names.label(name, service.settings),
            "enabled": name in coming,
            "next": iso(each.next, outlook.zone) if each else None,
            "due": bool(each and each.due),
        }
    return described
