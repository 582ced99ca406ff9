"""The water log's entries: adding, finding, changing and removing one."""

from datetime import date, datetime

from traynotify.app.feature import Host
from traynotify.core.clock.localtime import DAY, with_fixed_offset
from traynotify.core.errors import UserError
from traynotify.core.language.parsing import quoted
from traynotify.core.user_day import lived_day
from traynotify.i18n import _
from traynotify.store.history.facts import Drink, new_id


def log(host: Host, at: datetime, ml: float, *, is_done: bool = False) -> Drink:
    """`is_done` if it is counted as an answer to the water reminder."""
    logged_at = None if at == host.now else _local(host, host.now)
    day, history = lived_day(at, host.settings, host.zone), host.history
    drink = Drink(_local(host, at), day, ml, logged_at, history.computer, is_done, id=new_id(4))
    with history.writing():
        history.add(drink, made_on=host.today)  # where undo looks
    return drink


def of_day(host: Host, day: date) -> list[Drink]:
    """Oldest first."""
    return host.history.drinks(day, day)


def total(host: Host, day: date) -> float:
    return sum(each.ml for each in of_day(host, day))


def find(host: Host, wanted: str) -> Drink:
    for day in reversed(host.history.first_days()):
        if isinstance(drink := host.history.around(day).get(wanted.strip().lower()), Drink):
            return drink
    missing = _("There is no drink {id}.").format(id=quoted(wanted))
    raise UserError(" ".join([missing, *map(str, host.history.problems())]), "drinks")


def logged_last(host: Host) -> Drink | None:
    """Of those logged on this computer today. After a flight west, some carry tomorrow's date."""
    history, today = host.history, host.today
    near = {day.replace(day=1) for day in (today - DAY, today, today + DAY)}
    latest = []
    for first_day in near:
        own = [
            each
            for each in history.around(first_day).values()
            if isinstance(each, Drink) and each.computer in ("", history.computer)
            if each.day == today or lived_day(logged_at(each), host.settings, host.zone) >= today
        ]
        # A file has them in the order in which they were logged, whatever the clock did.
        latest += own[-1:] if own and own[-1].computer else own
    return max(reversed(latest), key=logged_at, default=None)


def change(host: Host, drink: Drink, at: datetime | None, ml: float | None) -> Drink:
    changes: dict[str, object] = {"ml": ml or drink.ml}
    if at:
        day = lived_day(at, host.settings, host.zone)
        changes |= {"at": _local(host, at), "day": day, "logged_at": logged_at(drink)}
    with host.history.writing():
        return host.history.correct(drink, **changes)


def logged_at(drink: Drink) -> datetime:
    return drink.logged_at or drink.at


def _local(host: Host, at: datetime) -> datetime:
    return with_fixed_offset(at.astimezone(host.zone))
