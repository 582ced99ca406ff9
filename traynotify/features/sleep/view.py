"""What the Sleep page shows."""

from datetime import date, datetime
from typing import Annotated

from msgspec import Meta, Struct

from traynotify.app.commands import Reply
from traynotify.app.commands.page import FURTHEST_BACK, Page
from traynotify.app.service import Service
from traynotify.app.words.headlines import rate_line
from traynotify.core.clock.localtime import DAY
from traynotify.core.language import wording
from traynotify.core.outlook import Outlook
from traynotify.core.sleep.diary import Night, Sleep
from traynotify.features.sleep.commands.diary import latest_sleep, noted_goodnight
from traynotify.features.sleep.commands.plan import PlanData, plan_status
from traynotify.features.sleep.commands.reminders import schedule_lines
from traynotify.features.sleep.nights import last_week
from traynotify.i18n import _

NIGHTS_SHOWN = 14


class SleepView(Struct, frozen=True):
    first: date
    last: date
    has_earlier: bool
    nights: dict[date, Night]
    week: list[Night]
    is_night: bool
    take_backs: dict[str, str]
    schedule: list[str]
    leaves_nights_out: bool
    plan: Reply[PlanData]
    zone: str


class SleepPage(Page[SleepView], frozen=True, tag="page.sleep"):
    back: Annotated[int, Meta(ge=0, le=FURTHEST_BACK)] = 0

    def view(self, service: Service, _outlook: Outlook) -> SleepView:
        week_days, week = last_week(service)
        last = week_days[-1] - self.back * NIGHTS_SHOWN * DAY
        first = last - (NIGHTS_SHOWN - 1) * DAY
        return SleepView(
            first,
            last,
            min(service.history.first_days(), default=last) < first,
            service.history.nights(first, last),
            list(week.values()),
            service.state.is_night,
            _take_backs(service),
            schedule_lines(service),
            bool(rate_line(service.engine.coach.rate) or service.state.coaching.skipped),
            plan_status(service),
            str(service.zone),
        )


def _take_backs(service: Service) -> dict[str, str]:
    """The last of the two that was said, and its button's label."""
    night = latest_sleep(service)[1] if service.settings.sleep.diary else Sleep()

    def when(at: datetime) -> str:
        return wording.moment(at, service.now, service.zone)

    if (
        night.goodnight
        and night == noted_goodnight(service)[1]
        and (not night.morning or night.is_a_slip)
    ):
        return {"goodnight": _("Take back Goodnight at {time}").format(time=when(night.goodnight))}
    if service.state.is_night:
        return {"goodnight": _("Take goodnight back")}
    if night.morning and service.now - night.morning < DAY / 2:
        return {"morning": _("Take back Good morning at {time}").format(time=when(night.morning))}
    return {}
