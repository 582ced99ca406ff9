"""Reads the task folder, and changes its files without losing anyone else's edit."""

import os
import re
from collections import Counter
from collections.abc import Callable
from datetime import UTC, date, datetime
from functools import partial
from itertools import count
from pathlib import Path
from zlib import crc32

from msgspec import Struct

from traynotify.app.jobs import still_wanted
from traynotify.core.errors import UserError
from traynotify.core.language.text import plain
from traynotify.features.tasks import checklist, ongoing, upcoming
from traynotify.features.tasks.model import (
    DAILY,
    FILES,
    MAX_WARNINGS,
    ONGOING,
    UPCOMING,
    Parsed,
    Task,
)
from traynotify.i18n import _
from traynotify.store.copies import names_in, original_of
from traynotify.store.encoding import Decoded, Encodings, not_utf8
from traynotify.store.files import (
    MIB,
    CannotReadError,
    read_file,
    remove_file,
    stamp_of,
    write_file,
)

LARGEST_FILE = 4 * MIB
MAX_LINES = 100_000
MAX_ATTEMPTS = 5


class Contents(Struct):
    tasks: list[Task] = []
    saved_at: dict[str, datetime] = {}
    """When each file that could be read was last saved."""
    names: dict[str, str] = {}
    """How each of them is spelt in the folder."""
    daily_date: date | None = None
    problems: list[str] = []
    """Why a whole file is missing from `tasks`."""
    warnings: list[str] = []
    remarks: list[str] = []
    stamp: object = None
    """Of the files that were read. None if reading again might go better."""


class Change(Struct, frozen=True):
    text: str
    archive: str = ""
    """What must be safe in the archive before the file is written."""
    gain: int = 0
    """How many more tasks the file is meant to hold."""


def parse(file: str, text: str) -> Parsed:
    """Any of the four files, with an id for each task. Raises UserError."""
    if (nul := text.rstrip("\0").find("\0")) >= 0:
        message = _("{path}, line {line}: This is not text. Remove the NUL, or restore the file.")
        raise UserError(message.format(path=file, line=text.count("\n", 0, nul) + 1))
    if file == ONGOING:
        parsed = ongoing.parse(text)
    elif max(text.count("\n"), text.count("\r")) > MAX_LINES:
        message = _("{path} has more than {limit} lines. Move some to another file.")
        raise UserError(message.format(path=file, limit=MAX_LINES))
    else:
        parsed = upcoming.parse(text) if file == UPCOMING else checklist.parse(text, file)
    _name(parsed.tasks, FILES.index(file))
    return parsed


def _name(tasks: list[Task], file_number: int) -> None:
    """An id outlasts a tick and edits to other lines. Its first letter stands for the file."""
    twins, taken = Counter[str](), set[str]()
    for task in tasks:
        own = task.project.own_id if task.project else ""
        essence = f"{own} {task.title}" if task.project else f"{task.title} {task.day} {task.at}"
        task.id = own if re.fullmatch(r"(?![tdu][0-9a-f]{7}$)\w[\w.-]{0,39}", own) else ""
        while not task.id or task.id in taken:
            twins[essence] += 1
            digest = crc32(f"{twins[essence]} {essence}".encode()) >> 4
            task.id = f"{'tduo'[file_number]}{digest:07x}"
        taken.add(task.id)


class TaskFolder:
    def __init__(self, setting: str, encodings: Encodings) -> None:
        self._encodings = encodings
        self._known = Contents()
        self.path = Path(os.path.expanduser(setting))
        self.files: list[Path] = []
        """As they were spelt at the last reading, whether or not they are there."""
        self._latest: dict[str, tuple[str, Parsed]] = {}

    def parse(self, file: str, text: str) -> Parsed:
        """An edit meets the same text several times, and pays for it once."""
        latest = self._latest.get(file)
        if not latest or latest[0] != text:
            latest = self._latest[file] = text, parse(file, text)
        return latest[1]

    def read(self) -> Contents:
        """The same object as before, if no file has changed."""
        if not os.path.isdir(self.path):
            message = _(
                "The task folder {path} is not there. Create it, or choose another in the settings."
            )
            return Contents(problems=[message.format(path=self.path)])
        names = names_in(self.path)
        paths = {file: self.path / _spelling(file, names) for file in FILES}
        self.files = list(paths.values())
        ignored = [each for file in FILES for each in _ignored(paths[file], names)]
        contents = Contents(stamp=[*map(stamp_of, paths.values()), *ignored])
        if self._known.stamp == contents.stamp:
            return self._known
        for file in FILES:
            try:
                self._read_into(contents, file, paths[file])
            except UserError as error:
                contents.problems.append(str(error))
                if isinstance(error, CannotReadError):
                    contents.stamp = None
        contents.warnings += ignored[:MAX_WARNINGS]
        self._known = contents
        return contents

    def _read_into(self, contents: Contents, file: str, path: Path) -> None:
        if (content := read_file(path, LARGEST_FILE)) is None:
            return
        decoded = self._encodings.decode(path, content)
        parsed = self.parse(file, decoded.text)
        try:
            contents.saved_at[file] = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        except (OSError, ValueError, OverflowError):  # it is being replaced, or has no real time
            contents.saved_at[file] = datetime.now(UTC)
        contents.names[file] = path.name
        contents.tasks += parsed.tasks
        contents.warnings += parsed.warnings
        if file == DAILY:
            contents.daily_date = parsed.dated
        if decoded.guessed:
            contents.remarks.append(not_utf8(path))

    def change(
        self, file: str, edit: Callable[[Decoded, Parsed], Change], day: date
    ) -> Path | None:
        """Apply `edit` to the file as it is now. Returns the archive, named after `day`, if any."""
        path = self.path / _spelling(file, names_in(self.path))
        for _attempt in range(MAX_ATTEMPTS):
            before = read_file(path, LARGEST_FILE)
            decoded = self._encodings.decode(path, before or b"")
            parsed = self.parse(file, decoded.text)
            change = edit(decoded, parsed)
            if change.text == decoded.text:
                return None
            after = _encoded(decoded, before or b"", change.text, path)
            if len(self.parse(file, change.text).tasks) != len(parsed.tasks) + change.gain:
                raise _would_touch_others(path)
            archive = (
                self._archive(file, day, decoded.encode(change.archive)) if change.archive else None
            )
            is_written = False
            try:
                is_unchanged = partial(_still_holds, path, before)
                if is_written := write_file(path, after, mode=None, only_if=is_unchanged):
                    self._encodings.note(path, after, decoded.codec)
                    self._known = Contents()  # a quick edit may leave the stamp as it was
                    return archive
            finally:
                if archive and not is_written:  # all that it holds is still in the file
                    remove_file(archive)
        message = _("{path} keeps changing, so it was left as it is. Try again in a moment.")
        raise UserError(message.format(path=path))

    def _archive(self, file: str, day: date, content: bytes) -> Path:
        stem, suffix = os.path.splitext(file)
        names = (f"{day}-{stem}{f'-{n}' if n > 1 else ''}{suffix}" for n in count(1))
        paths = (self.path / "archive" / name for name in names)
        path = next(each for each in paths if not os.path.lexists(each))
        write_file(path, content)
        return path


def _spelling(file: str, names: list[str]) -> str:
    """TODO.md is the to-do file, unless todo.md is there too."""
    return file if file in names else next((each for each in names if each.lower() == file), file)


def _ignored(path: Path, names: list[str]) -> list[str]:
    """A warning for each file that could be taken for the one that is read."""
    file = path.name.lower()
    alike = [file] if path.name in names else [f"{file}.txt", f"{path.stem}.txt"]
    message = _("{other} is not read. Move its tasks to {path}, and remove or rename it.")
    return [
        message.format(other=plain(name), path=path)
        for name in names
        if name != path.name
        and name.lower().startswith(file[:4])
        and (name.lower() in alike or original_of(name).lower() == file)
    ]


def _would_touch_others(path: Path) -> UserError:
    """A task with `-->` in it ends a comment that was left open above it."""
    message = _(
        "That would hide other tasks, so {path} is left as it is. Close its open <!-- comment."
    )
    return UserError(message.format(path=path))


def _still_holds(path: Path, content: bytes | None) -> bool:
    return read_file(path, LARGEST_FILE) == content and still_wanted()


def _encoded(decoded: Decoded, before: bytes, text: str, path: Path) -> bytes:
    try:
        content, keeps_the_rest = decoded.encode(text), decoded.encode(decoded.text) == before
    except UnicodeEncodeError:
        keeps_the_rest = False
    if not keeps_the_rest:
        message = _("The encoding of {path} cannot hold that text. Save the file as UTF-8 first.")
        raise UserError(message.format(path=path))
    if len(content) > LARGEST_FILE:
        message = _("{path} is full.")
        raise UserError(message.format(path=path), "tasks archive")
    return content
