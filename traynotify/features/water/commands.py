"""The water log."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import TypedDict

from traynotify.app.commands import FileChange, Query, Reply
from traynotify.app.record import drinks
from traynotify.app.record.forgetting import forget
from traynotify.app.service import Service
from traynotify.app.words.water import WaterData, describe, logged, total_line
from traynotify.core import events
from traynotify.core.clock.localtime import DAY, SECOND
from traynotify.core.errors import UserError
from traynotify.core.language import wording
from traynotify.core.language.amounts import show_amount
from traynotify.core.language.parsing import normalise, parse_date, parse_moment
from traynotify.core.requests import event_for
from traynotify.core.settings.schema import WATER
from traynotify.core.sleep.diary import as_recorded
from traynotify.core.user_day import day_starts_at
from traynotify.i18n import _
from traynotify.store.history import facts


class DrinkData(TypedDict):
    id: str
    at: str
    ml: int


class Drink(FileChange[WaterData], frozen=True, tag="drink"):
    words: Sequence[str] = ()

    async def run(self, service: Service) -> Reply[WaterData]:
        service.send(event := events.Drink(read_ml(service, self.words)))
        if not service.settings.water.log:
            return Reply(
                _("The interval starts afresh. Nothing is stored, as the drink log is off."),
                describe(service),
            )
        lines = logged(service, event.ml)
        return Reply(" ".join(lines), describe(service), confirmation=lines)


class AddDrink(FileChange[WaterData], frozen=True, tag="drink.add"):
    """A drink at an earlier time, which leaves the interval alone."""

    at: str
    words: Sequence[str] = ()
    day: date | None = None

    async def run(self, service: Service) -> Reply[WaterData]:
        if not service.settings.water.log:
            raise UserError(_("The water log is off."))
        at = read_moment(service, self.at, self.day)
        drink = drinks.log(service, at, read_ml(service, self.words))
        return _reply(service, _("Logged {amount} for {time}."), drink)


class UndoDrink(FileChange[WaterData], frozen=True, tag="drink.undo"):
    async def run(self, service: Service) -> Reply[WaterData]:
        if not (last := drinks.logged_last(service)):
            nothing = _("There is no drink to take back today.")
            raise UserError(" ".join([nothing, *map(str, service.history.problems())]))
        return await DeleteDrink(last.id).run(service)


class DeleteDrink(FileChange[WaterData], frozen=True, tag="drink.delete"):
    id: str

    async def run(self, service: Service) -> Reply[WaterData]:
        drink = drinks.find(service, self.id)
        remains = forget(service, [drink])
        service.journal.remove_done(WATER, drinks.logged_at(drink))
        reply = _reply(service, _("Took back {amount}, logged at {time}."), drink)
        reply.warnings = remains
        return reply


class EditDrink(FileChange[WaterData], frozen=True, tag="drink.edit"):
    id: str
    words: Sequence[str] = ()
    at: str | None = None

    async def run(self, service: Service) -> Reply[WaterData]:
        drink = drinks.find(service, self.id)
        if not (self.words or self.at):
            raise UserError(_("Say what to change, such as 330 ml or --at 15:00."))
        at = read_moment(service, self.at, drink.day) if self.at else None
        ml = read_ml(service, self.words) if self.words else None
        changed = drinks.change(service, drink, at, ml)
        return _reply(service, _("That drink is now {amount} at {time}."), changed)


class ListDrinks(Query[list[DrinkData]], frozen=True, tag="drink.list"):
    day: str = "today"

    async def run(self, service: Service) -> Reply[list[DrinkData]]:
        named = {"today": service.today, "yesterday": service.today - DAY}
        day = named.get(normalise(self.day)) or parse_date(self.day)
        listed, unit = drinks.of_day(service, day), service.settings.water.unit
        lines = [
            f"{each.id}  {wording.clock(each.at)}  {show_amount(each.ml, unit)}" for each in listed
        ]
        data: list[DrinkData] = [
            {"id": each.id, "at": each.at.isoformat(timespec="seconds"), "ml": round(each.ml)}
            for each in listed
        ]
        return Reply("\n".join([*lines, total_line(service, day)]), data, service.past_problems())


def read_ml(service: Service, words: Sequence[str]) -> float:
    event = event_for("drink", words, service.context)
    assert isinstance(event, events.Drink)
    return event.ml


def read_moment(service: Service, text: str, day: date | None = None) -> datetime:
    """A bare time belongs to the user's `day`, or else is its latest passing."""
    last_moment = service.now
    if day:
        last_moment = day_starts_at(day + DAY, service.settings, service.zone) - SECOND
    return as_recorded(parse_moment(text, last_moment, service.zone), service.now)


def _reply(service: Service, message: str, drink: facts.Drink) -> Reply[WaterData]:
    text = message.format(
        amount=show_amount(drink.ml, service.settings.water.unit),
        time=wording.moment(drink.at, service.now, service.zone),
    )
    lines = [text, total_line(service, drink.day)]
    return Reply(" ".join(lines), describe(service), confirmation=lines)
