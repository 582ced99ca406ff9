"""Taking the user's data out, bringing it back, and erasing it. Its card is on the History page."""

from pathlib import Path

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from traynotify.app.client import open_files
from traynotify.app.commands.data import Erase
from traynotify.app.inventory import own_files
from traynotify.app.transfer import archive
from traynotify.app.transfer.bringing_back import bring_back, settings_sentences
from traynotify.app.transfer.importing import LARGEST_EXPORT, parse_import
from traynotify.app.transfer.table import as_csv
from traynotify.core.errors import Problem, UserError
from traynotify.core.language.text import plain
from traynotify.i18n import _
from traynotify.window.labels import label_of
from traynotify.window.pages.common import attempt, files, go_to, page, pass_on, tell, tell_of
from traynotify.window.uploads import unpacked

routes = Blueprint("data", __name__, url_prefix="/history")


@routes.get("/export.<any(json, csv):form>")
def export(form: str) -> Response:
    taken, source = archive.take()
    if form == "csv":  # Excel takes it for UTF-8 only with a byte order mark
        table = as_csv(taken.archive, source.zone)
        response = Response(table.encode("utf-8-sig"), mimetype="text/csv")
    else:
        response = Response(archive.as_json(taken.archive), mimetype="application/json")
    # A download has no page of its own, so the next one says it.
    for each in taken.missing:
        tell_of(Problem.of(each).after(_("The export is incomplete.")))
    for each in taken.left_out if form == "json" else ():
        tell_of(Problem.of(each), "warning")
    name = f"traynotify-{source.today}{'-incomplete' if taken.missing else ''}.{form}"
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response


@routes.get("/import")
def ask_for_a_backup() -> ResponseReturnValue:
    return page("import.html")


@routes.post("/import")
def restore() -> ResponseReturnValue:
    files()  # selects the language
    if not (upload := request.files.get("backup")):
        return page("import.html", {"backup": _("Choose a file first.")})
    path = Path(plain(upload.filename or "", 100) or "backup.json")
    try:
        if len(content := unpacked(upload, LARGEST_EXPORT)) > LARGEST_EXPORT:
            raise UserError(
                _(
                    "That file is too large to be a backup. Choose one that traynotify exported as JSON."
                )
            )
        reading = parse_import(content, path)
    except UserError as error:
        no_backup = _("That is not a backup. Choose a file that Export as JSON has made.")
        reason = str(error) if ".json" in path.name.lower() else no_backup
        return page("import.html", {"backup": reason})
    try:
        reply = bring_back(reading)
    except UserError as error:
        return page("import.html", {"backup": str(error)})
    pass_on(reply, quietly=True)
    lines, settings = reply.confirmation, open_files().settings
    for sentence, keys in settings_sentences(
        reply.data["settings_taken"], reply.data["settings_skipped"]
    ):
        labels = (label_of(key, settings) or key for key in keys)
        lines.append(sentence.format(keys=", ".join(labels)))
    tell("\n".join(lines), "warning" if reply.data["settings_skipped"] else "good")
    return go_to("history.show")


@routes.get("/erase")
def ask_to_erase() -> ResponseReturnValue:
    return page("erase.html", paths=own_files(files().folders), export=archive.gaps(files()))


@routes.post("/erase")
def erase() -> ResponseReturnValue:
    attempt(Erase())
    return go_to("history.show")
