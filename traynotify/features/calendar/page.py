"""Calendar: the coming week's times, and the calendars that they come from."""

import os
import re
from pathlib import Path

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from traynotify.app.commands import Reply
from traynotify.core.errors import UserError
from traynotify.core.localtime import DAY, day_of
from traynotify.features.calendar import add_and_refresh, summaries
from traynotify.features.calendar.calendars import (
    MEETING_DAYS,
    Calendars,
    Source,
    checked_name,
    new_id,
)
from traynotify.features.calendar.commands import Leave, RemoveCalendar
from traynotify.features.calendar.model import MAX_BYTES
from traynotify.i18n import _
from traynotify.window import dates
from traynotify.window.pages import (
    Errors,
    attempt,
    files,
    go_to,
    moment,
    page,
    pass_on,
    status,
    tell,
)
from traynotify.window.turns import stepping_aside
from traynotify.window.uploads import unpacked

routes = Blueprint("calendar", __name__, url_prefix="/calendar", template_folder="templates")


@routes.get("")
def show(errors: Errors | None = None) -> ResponseReturnValue:
    host, ends = files(), status()["meeting_ends"]
    try:
        calendars = Calendars(host.folders)
    except UserError:  # a banner tells it
        return page("calendar.html", errors)
    listed = [
        {
            **each,
            "updated": summaries.updated_line(each, host),
            "warnings": calendars.known(calendars.by_name[each["name"]]).reading.warnings,
        }
        for each in summaries.described(calendars, host.zone)
    ]
    today, times = day_of(host.now, host.zone), summaries.by_day(calendars.reading(), host.zone)
    # Without the app, nothing moves the week on, and an unknown day must not look free.
    known = (calendars.known(each).worked_out.at for each in calendars.by_name.values())
    as_of = day_of(min([host.now, *known]), host.zone)
    days = dates.days_from(today, min(today + (MEETING_DAYS - 1) * DAY, as_of + MEETING_DAYS * DAY))
    week = [(dates.named_day(day), times.get(day, [])) for day in days]
    return page("calendar.html", errors, listed=listed, week=week, ends=ends and moment(ends))


@routes.post("/add")
def add() -> ResponseReturnValue:
    """The address is never drawn, not even beside its error. The page's script keeps it."""
    form, upload = request.form, request.files.get("file")
    typed, days_off = form.get("address", "").strip().strip("\"'"), "days_off" in form
    field = "name"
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
        reply = add_and_refresh.add(name, source, content, stepping_aside)
    except UserError as error:
        return show({field: str(error)})
    pass_on(reply)
    return go_to(".show")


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
