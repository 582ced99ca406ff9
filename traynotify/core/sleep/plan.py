"""Moves a bedtime in small stages. It moves on only when the user says so."""

from datetime import date, time, timedelta
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from traynotify.core.clock.localtime import DAY, HOUR, MINUTE, since_midnight, time_at
from traynotify.core.errors import UserError
from traynotify.core.language.parsing import write_time
from traynotify.i18n import _

NIGHTS_PER_STAGE = 2
STEPS = (15, 30)

Move = Literal["advance", "hold", "back", "pause", "resume", "cancel"]


@lru_cache(maxsize=4)
def stages(origin: time, target: time, step: int) -> tuple[time, ...]:
    """The shorter way round the clock, or the earlier one if both are as long."""
    if step not in STEPS:
        raise UserError(_("A step is 15 or 30 minutes. Choose one of them."))
    if origin == target:
        raise UserError(_("The two bedtimes are the same. Choose another target."))
    later = (since_midnight(target) - since_midnight(origin)) % DAY
    distance, stride = (
        (later, step * MINUTE) if later < 12 * HOUR else (DAY - later, -step * MINUTE)
    )
    count = -(-distance // abs(stride))
    return (*(time_at(since_midnight(origin) + n * stride) for n in range(1, count)), target)


class Plan(Struct, omit_defaults=True):
    origin: time
    target: time
    step: int
    first_night: date
    """Of the current stage, or of its latest hold."""
    stage: int = 0
    paused: bool = False
    asked_on: date | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.stage < len(self.stages):
            raise UserError(_("The plan has no stage {number}.").format(number=self.stage + 1))

    @property
    def stages(self) -> tuple[time, ...]:
        return stages(self.origin, self.target, self.step)

    @property
    def bedtime(self) -> time:
        return self.stages[self.stage]

    @property
    def is_at_target(self) -> bool:
        return self.bedtime == self.target

    @property
    def review_on(self) -> date | None:
        return None if self.paused else self.first_night + timedelta(days=NIGHTS_PER_STAGE)


def settings_after(plan: Plan, move: Move) -> dict[tuple[str, ...], object]:
    """The changes to make, if the move completes the plan. Its result holds at weekends, as it did."""
    if move == "advance" and plan.is_at_target and not plan.paused:
        return {("sleep", "bedtime"): write_time(plan.target), ("sleep", "weekend_bedtime"): None}
    return {}


def moved(plan: Plan, move: Move, tonight: date) -> Plan | None:
    """The plan after a move. None once it is cancelled, or its last stage is left behind."""
    if plan.paused and move in ("advance", "back", "hold"):
        raise UserError(_("The plan is paused."), "sleep shift resume")
    if move == "cancel" or (move == "advance" and plan.is_at_target):
        return None
    if move == "back" and plan.stage == 0:
        raise UserError(_("This is the first stage. You can leave the plan."), "sleep shift cancel")
    if move == "resume" and not plan.paused:
        return plan
    stage = plan.stage + {"advance": 1, "back": -1}.get(move, 0)
    return Plan(plan.origin, plan.target, plan.step, tonight, stage, paused=move == "pause")
