"""settings.json, which the user may edit at any time, and its snapshots for `config undo`."""

import json
import logging
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from traynotify.core.errors import Problem, Problems, UserError
from traynotify.core.reminders.schedule import Schedule
from traynotify.core.settings import reading, upgrading
from traynotify.core.settings.editing import edited
from traynotify.core.settings.reading import Document, SettingError, read_settings
from traynotify.core.settings.schema import Settings
from traynotify.core.settings.upgrading import VERSION
from traynotify.i18n import _, use_language
from traynotify.store.copies import conflict_copies
from traynotify.store.drives import NoAnswerError, hanging_at, promptly, refuse_if_hanging
from traynotify.store.encoding import Decoded, Encodings, not_utf8
from traynotify.store.files import (
    MIB,
    CannotReadError,
    read_file,
    remove_file,
    set_aside,
    stamp_of,
    write_file,
)
from traynotify.store.loose_json import parse_object
from traynotify.store.paths import Folders
from traynotify.store.versioned import NewerVersionError, check_version

log = logging.getLogger(__name__)

SNAPSHOTS_KEPT = 20
SNAPSHOT_FILES = "[0-9]" * 8 + ".json"
DEFAULTS = b"{}\n"


def speak(document: Mapping[str, object]) -> None:
    use_language(str(document.get("language") or "auto"), str(document.get("clock") or "auto"))


def speak_as_chosen(folders: Folders) -> None:
    """Set the language from the file alone, for a process that needs no other setting yet."""
    try:
        path = folders.settings_file
        decoded = Encodings(folders.state).decode(path, _read(path))
        speak(parse_object(decoded.text, path))
    except UserError:
        speak({})  # whoever loads the settings reports what is wrong with them


def _read(path: Path, limit: int = MIB) -> bytes:
    return promptly(path, lambda: read_file(path, limit)) or b""


def _is_blank(content: bytes) -> bool:
    """In any encoding. NULs alone are damage."""
    return set(content) != {0} and not content.strip(b" \t\r\n\0\xef\xbb\xbf\xfe\xff")


def _encoded(document: Document, old_text: str) -> bytes:
    from traynotify.store.json_comments import with_comments_of

    text = json.dumps(
        {"version": VERSION, **document} | {"version": VERSION}, indent=2, ensure_ascii=False
    )
    return with_comments_of(old_text, f"{text}\n").encode(errors="backslashreplace")


class SettingsFile:
    """Holds the settings in force: the file's, or while it is bad or lost, the last good ones."""

    def __init__(self, folders: Folders, encodings: Encodings, *, may_write: bool) -> None:
        self._encodings = encodings
        self.path = folders.settings_file
        self._snapshots = folders.state / "snapshots"
        self._last_good = self._snapshots / "last-good.json"
        self._typed_since = self._snapshots / "weeks.txt"
        self._may_write = may_write
        self._seen: object = None
        self.document: Document = {}
        self.settings: Settings = read_settings({})[0]
        self.warnings: Problems = []
        self.problem: Problem | str = ""
        self.is_lost = False
        """It is missing or empty, as sync tools and editors leave it for a moment."""
        self.copies: list[Path] = []
        """What a sync tool has set aside, and what differs from the file."""
        self._in_force = b""
        speak({})
        self.refresh()
        if self.problem:
            self._fall_back()

    def has_changed(self) -> bool:
        return self.stamp() != self._seen

    def stamp(self) -> object:
        def look() -> object:
            return stamp_of(self.path), self._leads_nowhere(), conflict_copies(self.path)

        try:
            return promptly(self.path, look)
        except NoAnswerError:
            return NoAnswerError

    def exists(self) -> bool:
        return promptly(self.path, self.path.exists)

    def detect_encoding(self) -> None:
        """The slow part of `refresh`, for a job. `refresh` reports what goes wrong."""
        with suppress(UserError):
            self._encodings.decode(self.path, _read(self.path))

    def refresh(self) -> None:
        """Take up a hand edit. It costs one `stat` when there is none."""
        if (stamp := self.stamp()) == self._seen:
            return
        self._seen, self.is_lost = stamp, False
        try:
            content = _read(self.path)
            if _is_blank(content) and (loss := self._loss()):
                self.is_lost = True
                raise UserError(loss)
            self._adopt(content)
            self._name_copies()
        except UserError as error:
            self.problem, self.warnings = error.problem, []
            if isinstance(error, CannotReadError):
                self._seen = NoAnswerError if isinstance(error, NoAnswerError) else None
            return
        if self._may_write:
            try:
                self._remember(content)
            except UserError as error:
                log.warning("No snapshot of the settings was kept: %s", error)

    def _name_copies(self) -> None:
        found = promptly(self.path, lambda: conflict_copies(self.path))
        self.copies = [path for path in found if self._differs(path)]
        cause = _(
            "{path} is a conflict copy of your settings, and may hold reminders that you miss."
        )
        named = (Problem(cause.format(path=path), "merge") for path in self.copies)
        self.warnings = [*self.warnings, *named]

    def _differs(self, copy: Path) -> bool:
        try:
            return _read(copy) != self._in_force
        except UserError:
            return True

    def read_copy(self, copy: Path) -> Document:
        """Raises UserError."""
        document = parse_object(self._encodings.decode(copy, _read(copy)).text, copy)
        if "version" in document and check_version(document, copy, VERSION) < VERSION:
            upgrading.upgrade(document)
        try:
            read_settings(document)
        except SettingError as error:
            raise UserError(f"{copy}: {error}") from None
        return {key: value for key, value in document.items() if key != "version"}

    def _loss(self) -> Problem | None:
        """What to say of a missing or empty file. Nothing, if there never were settings."""
        return promptly(self.path, self._describe_loss)

    def _describe_loss(self) -> Problem | None:
        target = Path(os.path.realpath(self.path))
        if not (self._had_settings() or (self._leads_nowhere() and not target.parent.is_dir())):
            return None
        if self._leads_nowhere():
            cause = _("{path} is a link to {target}, which is not there.")
        else:
            cause = _("{path} is empty.") if self.path.exists() else _("{path} is missing.")
        comfort = _("Your last good settings stay in force, and can be written back.")
        return Problem(comfort, "config restore").after(cause.format(path=self.path, target=target))

    def _had_settings(self) -> bool:
        content = self._in_force or read_file(self._last_good) or b""
        return not _is_blank(content) and content != DEFAULTS

    def _leads_nowhere(self) -> bool:
        return os.path.islink(self.path) and not os.path.exists(self.path)

    def restore(self, *, defaults: bool) -> Path | None:
        """End a loss. Returns the new name of a link that led nowhere."""
        last_good = self._in_force or read_file(self._last_good)
        content = DEFAULTS if defaults or not last_good else last_good
        link = promptly(self.path, self._set_dead_link_aside)
        if last_good:  # the snapshots may have gone with it
            self._remember(last_good)
        self._write(content, over=_is_blank)
        return link

    def _set_dead_link_aside(self) -> Path | None:
        return set_aside(self.path, follow_links=False) if self._leads_nowhere() else None

    def _write(self, content: bytes, over: Callable[[bytes], bool]) -> bool:
        """False unless what the file holds at the last moment may be written `over`."""

        def may_write() -> bool:
            return over(read_file(self.path, 64 * MIB) or b"") and not hanging_at(self.path)

        return promptly(self.path, lambda: write_file(self.path, content, only_if=may_write), 4)

    def _fall_back(self) -> None:
        problem = self.problem
        try:
            self._adopt(read_file(self._last_good) or b"", self._last_good)
        except UserError as error:
            log.warning("The last good settings are of no use: %s", error)
        self.problem, self.warnings = problem, []

    def _parse(self, content: bytes, path: Path | None = None) -> tuple[Document, list[str]]:
        document, warnings = self._parse_as_typed(content, path)
        if "version" not in document:
            upgrading.upgrade(document, self._predates_the_upgrade)
        elif check_version(document, self.path, VERSION) < VERSION:
            upgrading.upgrade(document)
        return document, warnings

    def _predates_the_upgrade(self, schedule: Schedule) -> bool:
        """A file that was typed by hand has no version, so those typed since then are noted."""
        typed_since, line = read_file(self._typed_since) or b"", f"{schedule}\n".encode()
        if line in typed_since.splitlines(keepends=True):
            return False
        with suppress(UserError):
            last_good = self._parse_as_typed(read_file(self._last_good) or b"", self._last_good)[0]
            is_new = str(last_good.get("version")) == str(VERSION)
            if not is_new and schedule in upgrading.ambiguous(last_good).values():
                return True
        if self._may_write:
            try:
                write_file(self._typed_since, typed_since + line)
            except UserError as error:  # nor will there be a last good file to mistake it by
                log.warning("No snapshot of the settings was kept: %s", error)
        return False

    def _decoded(self, content: bytes, path: Path | None = None) -> Decoded:
        return self._encodings.decode(path or self.path, b"" if _is_blank(content) else content)

    def _parse_as_typed(self, content: bytes, path: Path | None) -> tuple[Document, list[str]]:
        decoded = self._decoded(content, path)
        document = parse_object(decoded.text, self.path)
        return document, [not_utf8(self.path)] if decoded.guessed else []

    def _adopt(self, content: bytes, path: Path | None = None) -> None:
        document, warnings = self._parse(content, path)
        speak(document)  # first, so that what is wrong with the rest is said in that language
        try:
            self.settings, doubts = read_settings(document)
        except SettingError as error:
            raise UserError(f"{self.path}: {error}") from None
        for name, days in upgrading.in_question(document).items():
            warnings.append(upgrading.question(name, days, self.settings))
        self.document, self.warnings, self.problem = document, [*warnings, *doubts], ""
        self._in_force = content

    def _remember(self, content: bytes) -> None:
        """Keep good content as the last good one, and what it replaces for `undo`."""
        previous = read_file(self._last_good)
        if (previous or b"") != content:
            if previous is not None:
                self._push(previous)
            write_file(self._last_good, content)
        self._encodings.decode(self._last_good, content)  # known by now, and so noted at no cost

    def change(
        self,
        changes: Mapping[reading.Path, object],
        check: Callable[[Settings], None] = lambda _settings: None,
    ) -> None:
        """Check the result first, then write it. A change may mend a bad value."""
        old = self._read_to_rewrite()
        before = self._parse(old)[0]
        document = edited(before, changes)
        check(read_settings(document)[0])
        if document != before or not old:
            self._replace(old, document)

    def replace(self, document: Document) -> None:
        read_settings(document)
        old = self._read_to_rewrite()
        self._parse(old)
        self._replace(old, document)

    def _read_to_rewrite(self) -> bytes:
        self.refresh()
        content = _read(self.path)
        if _is_blank(content) and (loss := self._loss()):
            raise UserError(loss)
        return content

    def _replace(self, old: bytes, document: Document) -> None:
        content = _encoded(document, self._decoded(old).text)
        if len(content) > MIB:
            raise UserError(_("The settings would grow past 1 MiB. Remove some first."))
        self._push(old)
        if not self._write(content, over=lambda found: found == old):
            message = _("{path} keeps changing, so it was left as it is. Try again in a moment.")
            raise UserError(message.format(path=self.path))
        self._encodings.note(self.path, content, "utf-8")
        self.refresh()

    def undo(self) -> Path:
        """Go back one step, and return where the replaced file is kept."""
        self.refresh()
        current = _read(self.path, 64 * MIB)
        try:
            self._parse(current)
        except NewerVersionError:
            raise
        except UserError as error:
            log.info("Undoing a file that cannot be read: %s", error)
        steps = self._numbered()
        wanted = (read_file(self._last_good) or b"") if self.problem else current
        while wanted == current and steps:
            wanted = read_file(steps.pop()) or b""
            wanted = DEFAULTS if _is_blank(wanted) and not _is_blank(current) else wanted
        if wanted == current:
            raise UserError(_("There is nothing to undo."))
        write_file(undone := self._snapshots / "undone.json", current)
        self._write(DEFAULTS if _is_blank(wanted) else wanted, over=lambda _found: True)
        try:
            for used in self._numbered()[len(steps) :]:
                remove_file(used)
            write_file(self._last_good, wanted)
        except UserError as error:  # the undo has happened, and must not be tried again
            log.warning("The snapshots were not brought up to date: %s", error)
        return undone

    def backdate(self, change: Callable[[Document], Document]) -> None:
        """Make a change in each earlier step too, so that `undo` does not take it back."""
        later = self.document
        for path in reversed(self._numbered()):
            try:
                step = self._parse(old := read_file(path) or b"")[0]
                read_settings(step)
            except UserError:  # going back to it changes nothing, as the last good ones stay
                continue
            changed = change(step)
            if changed | {"version": VERSION} == later | {"version": VERSION}:
                remove_file(path)
            elif changed != step:
                write_file(path, _encoded(changed, self._decoded(old).text))
            later = changed

    def _push(self, content: bytes) -> None:
        steps = self._numbered()
        if not steps or read_file(steps[-1]) != content:
            number = int(steps[-1].stem) + 1 if steps else 1
            write_file(self._snapshots / f"{number:08}.json", content)

    def _numbered(self) -> list[Path]:
        refuse_if_hanging(self._snapshots)
        return sorted(self._snapshots.glob(SNAPSHOT_FILES))

    def thin_snapshots(self) -> None:
        for old in self._numbered()[:-SNAPSHOTS_KEPT]:
            remove_file(old)
