"""The water log."""

from collections.abc import Sequence
from typing import TypedDict

from traynotify.app.commands import FileChange, Reply
from traynotify.app.service import Service
from traynotify.app.words.headlines import water_line
from traynotify.core import events, wording
from traynotify.core.amounts import show_amount
from traynotify.core.errors import UserError
from traynotify.core.requests import event_for
from traynotify.i18n import _


class WaterData(TypedDict):
    day: str
    today_ml: int
    goal_ml: int | None
    unit: str


class Drink(FileChange[WaterData], frozen=True, tag="drink"):
    words: Sequence[str] = ()

    async def run(self, service: Service) -> Reply[WaterData]:
        event = event_for("drink", self.words, service.context)
        assert isinstance(event, events.Drink)
        service.send(event)
        if not service.settings.water.log:
            return Reply(
                _("The interval starts afresh. Nothing is stored, as water.log is off."),
                describe(service),
            )
        lines = logged(service, event.ml)
        return Reply(" ".join(lines), describe(service), confirmation=lines)


def logged(service: Service, ml: int) -> list[str]:
    amount = show_amount(ml, service.settings.water.unit)
    return [_("Logged {amount}.").format(amount=amount), _total(service)]


def _total(service: Service) -> str:
    return wording.sentence(water_line(service.drunk_today(), service.settings))


class UndoDrink(FileChange[WaterData], frozen=True, tag="drink.undo"):
    async def run(self, service: Service) -> Reply[WaterData]:
        history = service.history
        months = history.latest_first()
        if (last := next((month.drinks[-1] for month in months if month.drinks), None)) is None:
            raise UserError(_("There is no drink to take back."))
        history.change(last.day, lambda month: month.drinks.pop())
        service.count_drinks()
        text = _("Took back {amount}, logged at {time}.").format(
            amount=show_amount(last.ml, service.settings.water.unit),
            time=wording.moment(last.at, service.now, service.zone),
        )
        lines = [text, _total(service)]
        return Reply(" ".join(lines), describe(service), confirmation=lines)


def describe(service: Service) -> WaterData:
    water = service.settings.water
    return {
        "day": service.today.isoformat(),
        "today_ml": service.drunk_today(),
        "goal_ml": water.goal_ml,
        "unit": water.unit,
    }
