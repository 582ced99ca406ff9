"""Scenarios written in a line or two, in Berlin, from Monday 2 March 2026 unless they say otherwise."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from traynotify.core.simulation.scenario import play

BERLIN = ZoneInfo("Europe/Berlin")
MONDAY = datetime(2026, 3, 2, 12, tzinfo=UTC)
NO_WATER = {"water": {"enabled": False}}


def happenings(timeline, **settings):
    scenario = {"settings": settings, "timeline": timeline.split("; ")}
    return play(scenario, BERLIN, MONDAY)[0]


def shown(timeline, event="shown", **settings):
    """Such as "09:45 water; 10:30 water"; a day after the first is written "+1 08:45 water"."""
    found = [each for each in happenings(timeline, **settings) if each.event == event]
    first = datetime.fromisoformat(timeline[:10]) if timeline[4] == "-" else MONDAY
    days = [(each.at.date() - first.date()).days for each in found]
    return "; ".join(
        f"{f'+{day} ' if day else ''}{each.at:%H:%M} {each.reminder}"
        + (f" ({each.reason})" if event in ("held", "dropped") else "")
        for day, each in zip(days, found, strict=True)
    )
