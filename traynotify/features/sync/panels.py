"""In the window: the card on Settings, the page behind it, and each computer's share in History."""

from collections import Counter
from pathlib import Path

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from traynotify.core.clock.localtime import MINUTE
from traynotify.core.errors import UserError
from traynotify.core.language import wording
from traynotify.features.sync import membership_path
from traynotify.features.sync.commands import Join, Leave, SyncStatus, located, require_free, terms
from traynotify.features.sync.folder import require_folder
from traynotify.features.sync.memory import membership, memory_file
from traynotify.i18n import _
from traynotify.store.paths import find_folders
from traynotify.window.forms.controls import Control, Switch
from traynotify.window.forms.form import Field, Form
from traynotify.window.pages.common import (
    attempt,
    files,
    go_to,
    not_in_a_banner,
    page,
    replies,
    run,
)

routes = Blueprint("sync", __name__, url_prefix="/sync", template_folder="templates")


def settings(*_data: object) -> str:
    return render_template("sync_card.html", is_on=membership_path(find_folders()).exists())


def history(by_month: dict[str, dict[str, int]], *_period: object) -> str:
    minutes = sum(map(Counter[str], by_month.values()), Counter[str]())
    if not minutes:
        return ""
    memory = memory_file(find_folders()).load_or_start_afresh()
    names = {each: known.name for each, known in (memory.former | memory.computers).items()}
    names[""] = _("This computer")
    shares = [
        (
            names.get(each, _("Another computer")),
            wording.duration(count * MINUTE),
            round(100 * count / minutes.total()),
        )
        for each, count in minutes.most_common()
    ]
    return render_template("sync_history.html", shares=shares)


@routes.route("", methods=["GET", "POST"])
def show() -> ResponseReturnValue:
    """Joining takes two steps, so that the yes is for the very folder and the very terms."""
    (reply,) = replies(SyncStatus())
    try:
        known = membership(find_folders())  # the app keeps what it read before any damage
        if reply.error:
            raise UserError(reply.error)
    except UserError as error:
        return page("sync.html", is_on=True, lines=[], problems=[error.problem])
    hint = _("One that Syncthing, Dropbox, iCloud, OneDrive or a network drive keeps the same.")
    missing, asked = _("Name a folder that you already sync."), None
    form = Form(
        [
            Field("folder", Control(), known and known.folder, _("Folder"), hint, missing=missing),
            Field("diary", Switch(), bool(known and known.diary), _("Share the sleep diary too")),
        ]
    )
    if form.is_ready:
        try:
            asked = _terms_for(chosen := located(form.values["folder"]), form.values["diary"])
            if request.form.get("agreed") == " ".join(asked):
                run(Join(str(chosen), bool(form.values["diary"])))
                return go_to(".show")
        except UserError as error:
            form.refuse("folder", str(error))
            asked = None
    return page(
        "sync.html",
        form.errors,
        form=form,
        is_on=bool(known),
        lines=reply.text.splitlines(),
        problems=not_in_a_banner(reply.warnings),
        terms=asked,
    )


def _terms_for(chosen: Path, diary: bool) -> list[str]:
    require_free(files(), chosen)
    require_folder(chosen)
    return terms(chosen, diary=diary)


@routes.post("/leave")
def leave() -> ResponseReturnValue:
    attempt(Leave())
    return go_to(".show")
