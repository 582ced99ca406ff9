"""Reads an export, a month's file or another program's diary. All of it is checked here."""

import re
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, astuple

from traynotify.app import clock
from traynotify.app.jobs import Jobs, on_drive
from traynotify.app.transfer import brought_along
from traynotify.app.transfer.archive import VERSION, Archive
from traynotify.app.transfer.backup_part import parts
from traynotify.core import restoring
from traynotify.core.errors import UserError, why_unfit
from traynotify.core.settings import upgrading
from traynotify.core.settings.reading import read_settings
from traynotify.core.sleep import diary
from traynotify.i18n import _
from traynotify.store import state_file
from traynotify.store.encoding import decode
from traynotify.store.files import MIB, read_file
from traynotify.store.history import layout
from traynotify.store.history.facts import union
from traynotify.store.history.format_1 import read_month
from traynotify.store.history.month import partly_read
from traynotify.store.history.plain import Plain, plain_of
from traynotify.store.loose_json import parse_value
from traynotify.store.versioned import NewerVersionError, check_version

LARGEST_EXPORT = 64 * MIB
LARGEST_EDITED = 4 * MIB


class Unpacked(Struct):
    archive: Archive
    left_out: list[str] = []
    """A sentence for each part of the file that is not in `archive`."""


def read_import(path: Path) -> Unpacked:
    """Checks all of it, so that a bad file changes nothing."""

    async def read() -> bytes | None:
        return await on_drive(path, lambda: read_file(path, LARGEST_EXPORT))

    if (content := Jobs().finish(read())) is None:
        raise UserError(_("There is no file {path}. Check the name.").format(path=path))
    return parse_import(content, path)


def parse_import(content: bytes, path: Path) -> Unpacked:
    is_plain = content.isascii() and b"\0" not in content  # the detector would read all ten years
    text = decode(content, "ascii" if is_plain else None).text.encode(errors="replace").decode()
    # A month's file that was set aside may have been renamed since.
    has_facts = '"facts"' in text[:100] or re.match(r"\d{4}-\d\d\.[0-9a-f]{8}\b", path.name)
    is_a_month = re.match(r"\d{4}-\d\d(?!-\d)", path.name) or '"drinks"' in text[:100]
    if has_facts or (is_a_month and not re.search(r'"settings"\s*:', text)):
        month, is_whole = _read_facts(text, path) if has_facts else read_month(path, text)
        if not is_whole and not any(astuple(month)):
            raise _refusal(path, _("It is damaged, and no record in it is whole."))
        return Unpacked(Archive.of(month), [] if is_whole else [partly_read(path)])
    document = _decoded(text.rstrip("\0"), path)
    if foreign := brought_along.read(document, path):
        return Unpacked(Archive.of(foreign[0]), foreign[1])
    if not isinstance(document, dict) or not document.keys() & {"version", "drinks"}:
        raise _refusal(path, _("It holds no history that traynotify knows."))
    check_version(document, path, VERSION)
    try:
        archive = _checked(document, path)
    except NewerVersionError:
        raise
    except (msgspec.ValidationError, RecursionError, UserError, ValueError, OverflowError) as error:
        raise _refusal(path, why_unfit(error)) from None
    known = {*Archive.__struct_fields__, *archive.parts} - {"parts"}
    return Unpacked(archive, brought_along.without_a_place(e for e in document if e not in known))


def _checked(document: dict[str, Any], path: Path) -> Archive:
    archive = msgspec.convert(document | {"parts": {}}, Archive, strict=False)
    if archive.settings.pop("version", 1) != upgrading.VERSION:
        upgrading.upgrade(archive.settings)
    read_settings(archive.settings)
    for sleep in (each for night in archive.nights.values() for each in night.sleeps):
        diary.checked(sleep)
    if any(
        each.at.tzinfo is None for some in (archive.recent, archive.recent_holds) for each in some
    ):
        raise UserError(_("One of its times has no time zone."))
    if archive.state is not None:
        state = state_file.from_document(archive.state, path, clock.utc_now())
        archive.state = msgspec.to_builtins(restoring.kept(state), str_keys=True)
    shapes = [(part.key, part.shape) for part in parts() if part.key in document]
    archive.parts = asdict(
        msgspec.convert(document, msgspec.defstruct("Parts", shapes), strict=False)
    )
    return archive


def _read_facts(text: str, path: Path) -> tuple[Plain, bool]:
    facts, is_whole = layout.decode(text.encode(), path)
    return plain_of(list(union(facts).values()), {}), is_whole


def _decoded(text: str, path: Path) -> object:
    try:
        return msgspec.json.decode(text)
    except (msgspec.MsgspecError, RecursionError, ValueError):
        if len(text) <= LARGEST_EDITED and "}" in text:
            return parse_value(text, path)  # reads what an editor left, or names the line
        raise _refusal(path, _("It is not JSON, or is cut short.")) from None


def _refusal(path: Path, reason: str) -> UserError:
    message = _("{path} cannot be imported. {reason} Use a file that was exported as JSON.")
    return UserError(message.format(path=path, reason=reason[:200]))
