"""Calendar: the coming week's times, and the calendars that they come from."""

import os
import re
from datetime import date
from itertools import count
from pathlib import Path

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from traynotify.app.commands import Reply
from traynotify.core.errors import UserError
from traynotify.core.language import wording
from traynotify.core.language.text import matching_name
from traynotify.features.calendar import add_and_refresh, evolution
from traynotify.features.calendar.calendars import Source, checked_name, new_id
from traynotify.features.calendar.commands import Leave, Rejoin, RemoveCalendar, TickDays
from traynotify.features.calendar.model import LONGEST_MEETING, MAX_BYTES
from traynotify.features.calendar.view import CalendarPage, CalendarRow, CalendarView
from traynotify.i18n import _
from traynotify.window import dates
from traynotify.window.forms.controls import Control, Parts
from traynotify.window.forms.form import Field, Form
from traynotify.window.pages.common import (
    Errors,
    ask,
    attempt,
    go_to,
    moment,
    page,
    pass_on,
    status,
    tell,
    tell_of,
    too_late,
)
from traynotify.window.server.turns import stepping_aside
from traynotify.window.uploads import unpacked

routes = Blueprint("calendar", __name__, url_prefix="/calendar", template_folder="templates")


class _Dates(Control, frozen=True):
    look, size = "days", 0
    days: tuple[date, ...]

    @property
    def choices(self) -> dict[str, str]:
        return {day.isoformat(): dates.named_day(day) for day in self.days}

    def parts(self, value: frozenset[date]) -> Parts:
        return sorted(map(date.isoformat, value))

    def read(self, parts: Parts) -> frozenset[date]:
        return frozenset(day for day in self.days if day.isoformat() in parts)

    def words(self, value: frozenset[date]) -> str:
        return ", ".join(map(wording.calendar_day, sorted(value))) or "–"


def _days_form(row: CalendarRow) -> Form:
    days = row.tickable
    field = Field("days", _Dates(tuple(days)), frozenset(day for day in days if days[day]))
    return Form([field], is_sent=request.form.get("id") == row.id, prefix=f"{row.id}-")


@routes.get("")
def show(errors: Errors | None = None) -> ResponseReturnValue:
    view, ends = ask(CalendarPage(), CalendarView), status()["meeting_ends"]
    return page(
        "calendar.html",
        errors,
        listed=[(row, row.tickable and _days_form(row)) for row in view.listed],
        week=[(dates.named_day(day), *times) for day, *times in view.week],
        longest=wording.duration(LONGEST_MEETING),
        ends=ends and moment(ends),
        left_a_meeting=view.left_a_meeting,
        offers_system=view.lacks_system and evolution.is_installed(),
    )


@routes.post("/add")
def add() -> ResponseReturnValue:
    """The address is never drawn, not even beside its error. The page's script keeps it."""
    form, upload = request.form, request.files.get("file")
    typed, days_off = form.get("address", "").strip().strip("\"'"), "days_off" in form
    field, is_agreed = "name", form.get("replace") == form.get("name")  # to that name alone
    try:
        name = checked_name(form.get("name", ""))
        field = "file" if upload else "address"
        if bool(upload) == bool(typed):
            raise UserError(_("Give either an address or a file."))
        content = b""
        if upload:
            source, content = Source(new_id(), days_off=days_off), unpacked(upload, MAX_BYTES)
        elif re.match(r"/(?!/)|~|[A-Za-z]:[/\\]|\\\\", typed):
            source = add_and_refresh.in_file(Path(os.path.expanduser(typed)), days_off)
        else:
            source, warning = add_and_refresh.at_address(typed, days_off)
            if warning and "unencrypted" not in form:
                return show({"unencrypted": warning})
        if (warning := add_and_refresh.replacing(name, source)) and not is_agreed:
            return show({"replace": warning})
        reply = add_and_refresh.add(name, source, content, stepping_aside)
    except UserError as error:
        return show({field: str(error)})
    pass_on(reply)
    return go_to(".show", days=source.id if days_off else None)


@routes.post("/system")
def add_system() -> ResponseReturnValue:
    try:
        view = ask(CalendarPage(), CalendarView)
        if not view.lacks_system:
            return too_late(".show")
        taken = [row.name for row in view.listed]
        names = (f"system {number}".removesuffix(" 1") for number in count(1))
        name = next(each for each in names if not matching_name(each, taken))
        source = add_and_refresh.of_the_system(days_off=False)
        pass_on(add_and_refresh.add(name, source, waiting=stepping_aside))
    except UserError as error:
        tell_of(error.problem)
    return go_to(".show")


@routes.post("/days")
def tick() -> ResponseReturnValue:
    for row in ask(CalendarPage(), CalendarView).listed:
        if row.tickable and (form := _days_form(row)).is_sent:
            if not form.is_ready:
                return show(form.errors)
            old, new = form.fields["days"].value, form.values["days"]
            attempt(TickDays(row.name, tuple(sorted(new - old)), tuple(sorted(old - new))))
            return go_to(".show")
    return too_late(".show")


@routes.post("/refresh")
def refresh() -> ResponseReturnValue:
    try:
        reply = add_and_refresh.refresh(waiting=stepping_aside)
    except UserError as error:
        reply = Reply(error=str(error))
    tell(reply.text)  # each calendar's row has its warnings
    tell(str(reply.error), "bad")
    return go_to(".show")


@routes.post("/remove")
def remove() -> ResponseReturnValue:
    attempt(RemoveCalendar(request.form["name"]))
    return go_to(".show")


@routes.post("/leave")
def leave() -> ResponseReturnValue:
    attempt(Leave())
    return go_to("today.show" if "today" in request.form else ".show")


@routes.post("/rejoin")
def rejoin() -> ResponseReturnValue:
    attempt(Rejoin())
    return go_to("today.show" if "today" in request.form else ".show")
