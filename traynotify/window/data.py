"""Taking the user's data out, bringing it back, and erasing it. Its card is on the History page."""

import tempfile
from pathlib import Path

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename

from traynotify.app import archive
from traynotify.app.client import open_files
from traynotify.app.commands.data import Erase, Import
from traynotify.app.importing import LARGEST_EXPORT
from traynotify.app.inventory import own_files
from traynotify.core.errors import UserError
from traynotify.i18n import _
from traynotify.store.files import write_file
from traynotify.window.labels import label_of
from traynotify.window.pages import attempt, files, go_to, page, run, tell
from traynotify.window.uploads import unpacked

routes = Blueprint("data", __name__, url_prefix="/history")


@routes.app_template_global()
def left_out_of_export() -> list[str]:
    """Said before the download, which has no page on which to say it."""
    return [*map(str, archive.gather(files())[1])]


@routes.get("/export.<any(json, csv):form>")
def export(form: str) -> Response:
    everything, left_out = archive.gather(files())
    if form == "csv":  # Excel takes it for UTF-8 only with a byte order mark
        response = Response(archive.as_csv(everything).encode("utf-8-sig"), mimetype="text/csv")
    else:
        response = Response(archive.as_json(everything), mimetype="application/json")
    name = f"traynotify-{files().today}{'-incomplete' if left_out else ''}.{form}"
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
    # The command takes a path, since the control channel carries only small requests.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, secure_filename(upload.filename or "")[-100:] or "backup.json")
        try:
            write_file(path, unpacked(upload, LARGEST_EXPORT))
            reply = run(Import(path=str(path)), quietly=True)
        except UserError as error:
            reason = str(error).replace(str(path), upload.filename or path.name)
            if path.suffix.lower() != ".json":
                reason = _("That is not a backup. Choose a file that Export as JSON has made.")
            return page("import.html", {"backup": reason})
    lines, settings = reply.text.splitlines()[:1], open_files().settings
    for sentence, keys in (
        (_("Settings taken: {keys}."), reply.data["settings_taken"]),
        (_("Settings skipped, as yours differ: {keys}."), reply.data["settings_skipped"]),
    ):
        if keys:
            lines.append(
                sentence.format(keys=", ".join(label_of(key, settings) or key for key in keys))
            )
    tell("\n".join(lines), "warning" if reply.data["settings_skipped"] else "good")
    return go_to("history.show")


@routes.get("/erase")
def ask_to_erase() -> ResponseReturnValue:
    return page("erase.html", paths=own_files(files().folders))


@routes.post("/erase")
def erase() -> ResponseReturnValue:
    attempt(Erase())
    return go_to("history.show")
