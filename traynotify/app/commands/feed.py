"""How `traynotify events` asks. The channel's own threads answer, and not the scheduler."""

from typing import Any

from msgspec import Struct

from traynotify.app.feature import features
from traynotify.app.service import Service
from traynotify.app.words import headlines
from traynotify.core.clock.localtime import iso
from traynotify.core.events import Hold
from traynotify.desktop.advice import in_full

EVENTS = "events"


class Cursor(Struct, frozen=True):
    run: str = ""
    """Which launch of the app. With none it reads from now on, and with another, from the start."""
    seen: int = 0


class Batch(Struct, frozen=True):
    cursor: Cursor
    lines: list[dict[str, Any]]
    lost: int


def status_line(service: Service) -> dict[str, Any]:
    """What a status bar needs of `status --json`."""
    outlook = service.outlook()
    summary = (
        headlines.headlines(outlook, service.settings, service.readings)[0]
        if service.app
        else headlines.hold_line(Hold.NOT_RUNNING, outlook, {})
    )
    return {
        "at": iso(service.now, service.zone),
        "event": "status",
        "reminder": None,
        "running": service.engine.holds.running,
        "summary": summary,
        "holds": [hold for hold in outlook.holds if hold is not Hold.NOT_RUNNING],
        "due": [each.name for each in outlook.due if service.app],
        "problems": [*map(in_full, service.problems(with_desktop=True))],
        **{key: part.data for each in features() for key, part in each.status(service).items()},
    }
