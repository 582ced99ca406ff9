"""sleep shift: moving a bedtime gradually."""

from collections.abc import Callable

import click

from traynotify.app.client import call
from traynotify.cli.common import confirm, has_terminal, json_option, show, time_option
from traynotify.core.errors import UserError
from traynotify.core.language.meaning import TO_BED
from traynotify.core.sleep.plan import Move
from traynotify.features.sleep.commands.plan import MovePlan, PlanStatus, PreviewPlan, StartPlan
from traynotify.i18n import _


def _plan_options(command: Callable[..., None]) -> Callable[..., None]:
    options = (
        json_option,
        click.option(
            "--step", type=int, default=15, metavar="15|30", help=_("Minutes in each stage.")
        ),
        time_option(
            "--to", "target", required=True, unlikely=TO_BED, help=_("The bedtime you want.")
        ),
        time_option("--from", "origin", unlikely=TO_BED, help=_("When you go to bed now.")),
    )
    for option in options:
        command = option(command)
    return command


@click.group(help=_("Move your bedtime in small stages, at your own pace."))
def shift() -> None:
    pass


@shift.command(help=_("Show the stages. It changes nothing."))
@_plan_options
def preview(as_json: bool, target: str, origin: str | None, step: int) -> None:
    show(call(PreviewPlan(target, origin, step)), as_json)


@shift.command(help=_("Start a plan. The reminders then follow its current stage."))
@_plan_options
@click.option(
    "--confirm", "confirmed", is_flag=True, help=_("Accept the times without being asked.")
)
def start(as_json: bool, confirmed: bool, target: str, origin: str | None, step: int) -> None:
    if not confirmed:
        show(call(PreviewPlan(target, origin, step)), as_json)
        if not (has_terminal() and confirm(_("Start this plan?"))):
            raise UserError(_("Nothing was changed. To start this plan, add --confirm."))
    show(call(StartPlan(target, origin, step)), as_json)


@shift.command(help=_("Show the current stage, and the day of its review."))
@json_option
def status(as_json: bool) -> None:
    show(call(PlanStatus()), as_json)


def _add_move(move: Move, help_text: str) -> None:
    @shift.command(move, help=help_text)
    @json_option
    def command(as_json: bool) -> None:
        show(call(MovePlan(move=move)), as_json)


_add_move("advance", _("Go on to the next stage. After the last, its time becomes your bedtime."))
_add_move("hold", _("Stay at this stage for two more nights."))
_add_move("back", _("Go back one stage."))
_add_move("pause", _("Stay at this stage, with no reviews."))
_add_move("resume", _("Go on with a paused plan."))
_add_move("cancel", _("End the plan, and return to your own bedtime."))
