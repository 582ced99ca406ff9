"""What comes next, and why there is silence."""

from datetime import datetime, tzinfo

from traynotify.app.commands import Reply, water
from traynotify.app.service import Service
from traynotify.app.words import headlines, names
from traynotify.core.events import Hold
from traynotify.core.outlook import Outlook
from traynotify.core.settings.schema import CHECK
from traynotify.core.text import plain
from traynotify.i18n import _


def iso(at: datetime | None, zone: tzinfo) -> str | None:
    return at.astimezone(zone).isoformat(timespec="seconds") if at else None


def status(service: Service) -> Reply:
    if service.app:
        service.app.read_sensors()
    outlook, settings = service.outlook(), service.settings
    lines = headlines.headlines(outlook, settings, service.readings)
    if not service.app:
        stopped = headlines.hold_line(Hold.NOT_RUNNING, outlook, {})
        lines = [stopped, *(headlines.hold_line(hold, outlook, {}) for hold in _holds(outlook))]
    problems, warnings = service.problems(with_desktop=True), service.warnings()
    notices = service.state.notices if service.app else {}
    alerts = [
        {"name": name.removeprefix(CHECK), "text": each.title}  # the rest may quote a secret
        for name, each in notices.items()
        if name.startswith(CHECK)
    ]
    data = {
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
        "outside_hours": outlook.outside_hours,
        "hours_start": iso(outlook.hours_start, outlook.zone),
        "reminders": _reminders(service, outlook),
        "water": water.describe(service),
        "sleep": {"rate": outlook.sleep_rate},
        "alerts": alerts,
        "problems": problems,
        "warnings": warnings,
    }
    if service.app:
        lines += headlines.coming_lines(outlook, settings)
    lines += headlines.side_lines(service, outlook)
    lines += (plain(each["text"]) for each in alerts)
    lines += (_("Problem: {text}").format(text=each) for each in problems)
    lines += (_("Warning: {text}").format(text=each) for each in warnings)
    return Reply("\n".join(dict.fromkeys(lines)), data)


def _holds(outlook: Outlook) -> list[Hold]:
    return [hold for hold in outlook.holds if hold is not Hold.NOT_RUNNING]


def _reminders(service: Service, outlook: Outlook) -> dict[str, object]:
    coming = {each.name: each for each in outlook.reminders}
    described: dict[str, object] = {}
    for name in {**coming, **service.settings.reminders}:
        each = coming.get(name) if service.app else None
        described[name] = {
            "title": names.label(name, service.settings),
            "enabled": name in coming,
            "next": iso(each.next, outlook.zone) if each else None,
            "due": bool(each and each.due),
        }
    return described
