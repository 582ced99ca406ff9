"""Moving a bedtime gradually."""

from datetime import date, time
from typing import TypedDict

from traynotify.app.commands import Query, Reply, StateChange
from traynotify.app.service import Service
from traynotify.app.words.headlines import plan_line
from traynotify.core import events
from traynotify.core.clock.localtime import day_of, since_midnight, time_at
from traynotify.core.errors import UserError
from traynotify.core.language import wording
from traynotify.core.language.parsing import parse_time, write_time
from traynotify.core.sleep.coach import coming_night
from traynotify.core.sleep.plan import NIGHTS_PER_STAGE, Move, Plan, settings_after
from traynotify.i18n import _


class StageData(TypedDict):
    bedtime: str
    wind_down: str


_Ends = TypedDict("_Ends", {"from": str, "to": str}, total=False)


class PlanData(_Ends, total=False):
    """A preview has no state, and with the state "none" there is nothing else."""

    state: str
    stage: int
    bedtime: str
    wind_down: str
    review_on: str | None
    step_minutes: int
    stages: list[StageData]
    minimum_days: int


def terms(plan: PlanData, zone: str) -> str:
    return _(
        "Each stage lasts two nights or more, weekends too, so this takes at least {days} days. "
        "You decide when to move on. Times are in {zone}."
    ).format(days=plan["minimum_days"], zone=zone)


def _plan(service: Service, origin: str | None, target: str, step: int) -> Plan:
    start = parse_time(origin) if origin else service.settings.sleep.bedtime
    if start is None:
        raise UserError(_("Say when you go to bed now, with --from."))
    return Plan(start, parse_time(target), step, coming_night(service.context))


def _wind_down(service: Service, bedtime: time) -> time:
    return time_at(since_midnight(bedtime) - service.settings.sleep.wind_down)


def _outline(service: Service, plan: Plan) -> PlanData:
    return {
        "from": write_time(plan.origin),
        "to": write_time(plan.target),
        "step_minutes": plan.step,
        "stages": [
            {"bedtime": write_time(each), "wind_down": write_time(_wind_down(service, each))}
            for each in plan.stages
        ],
        "minimum_days": len(plan.stages) * NIGHTS_PER_STAGE,
    }


class PreviewPlan(Query[PlanData], frozen=True, tag="sleep.plan.preview"):
    target: str
    origin: str | None = None
    step: int = 15

    async def run(self, service: Service) -> Reply[PlanData]:
        plan = _plan(service, self.origin, self.target, self.step)
        data = _outline(service, plan)
        stage = _("{number:>2}. Wind down at {wind_down}, bed at {bedtime}")
        lines = [
            stage.format(
                number=number,
                wind_down=wording.clock(_wind_down(service, each)),
                bedtime=wording.clock(each),
            )
            for number, each in enumerate(plan.stages, start=1)
        ]
        return Reply("\n".join([*lines, terms(data, str(service.zone))]), data)


class StartPlan(StateChange[PlanData], frozen=True, tag="sleep.plan.start"):
    target: str
    origin: str | None = None
    step: int = 15

    async def run(self, service: Service) -> Reply[PlanData]:
        service.send(events.StartPlan(_plan(service, self.origin, self.target, self.step)))
        return plan_status(service)


class PlanStatus(Query[PlanData], frozen=True, tag="sleep.plan.status"):
    async def run(self, service: Service) -> Reply[PlanData]:
        return plan_status(service)


def plan_status(service: Service) -> Reply[PlanData]:
    if not (plan := service.state.bedtime_plan):
        return Reply(_("There is no plan."), {"state": "none"}, remedy="sleep shift preview")
    review = plan.review_on
    if review is None:
        outlook = _("The plan is paused, and the reminders stay at this stage.")
    elif review > day_of(service.now, service.zone):
        outlook = _("The review is on {day}.").format(day=wording.calendar_day(review))
    else:
        outlook = _("It holds here until you advance, hold or go back.")
    data: PlanData = {
        "state": "paused" if plan.paused else "active",
        "stage": plan.stage + 1,
        "bedtime": write_time(plan.bedtime),
        "wind_down": write_time(_wind_down(service, plan.bedtime)),
        "review_on": review.isoformat() if review else None,
        **_outline(service, plan),
    }
    return Reply(f"{wording.sentence(plan_line(plan))} {outlook}", data)


class MovePlan(StateChange[PlanData], frozen=True, tag="sleep.plan.move"):
    move: Move

    async def run(self, service: Service) -> Reply[PlanData]:
        plan = service.engine.bedtime_plan()
        reached = settings_after(plan, self.move)
        is_early = self.move == "advance" and day_of(service.now, service.zone) < (
            plan.review_on or date.min
        )
        weekend = service.settings.sleep.weekend_bedtime
        if reached:
            service.change_settings(reached)
        service.send(events.MovePlan(self.move))
        reply, bedtime = plan_status(service), service.settings.sleep.bedtime
        if not service.state.bedtime_plan:
            ending = _("The plan is complete.") if reached else _("The plan is cancelled.")
            usual = (
                _("Your bedtime is {time}.").format(time=wording.clock(bedtime))
                if bedtime
                else _("No bedtime is set.")
            )
            reply.text = f"{ending} {usual}"
            if reached and weekend:
                replaced = _("It holds at weekends too, instead of {time}.")
                reply.text += " " + replaced.format(time=wording.clock(weekend))
        if is_early:
            reply.warnings = [_("That stage had not had its two nights.")]
        reply.confirmation = [_("Bedtime plan"), reply.text]
        return reply
