"""One month: the union of every computer's file, and this computer's own, which alone it adds to."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from msgspec import Struct

from traynotify.core.errors import Problem, UserError
from traynotify.i18n import _
from traynotify.store.copies import original_of
from traynotify.store.files import (
    CannotReadError,
    free_name,
    read_file,
    remove_file,
    set_aside,
    stamp_of,
    write_file,
)
from traynotify.store.history import layout
from traynotify.store.history.facts import Deleted, Fact, SeeAlso, order, union
from traynotify.store.versioned import LARGEST_FILE


class _File(Struct):
    stamp: object
    """None if it has to be read again, although it may not have changed."""
    facts: list[Fact] = []
    is_whole: bool = True
    failure: UserError | None = None
    absorbed: list[Path] = []
    """The conflict copies of which `facts` has everything."""


def has_facts(name: str) -> bool:
    """A conflict copy is read like any other file, since a union doubles nothing."""
    return fnmatchcase(name, layout.FILES) or fnmatchcase(_original(name), layout.FILES)


def is_old_copy(name: str) -> bool:
    return fnmatchcase(_original(name), layout.OLD_FILES)


def partly_read(path: Path) -> str:
    return _("{path} is damaged. Only its whole records were taken.").format(path=path)


def _original(name: str) -> str:
    return original_of(name, numbered_too=True)


class Month:
    def __init__(self, folder: Path, first_day: date, computer: str, *, may_write: bool) -> None:
        self.first_day = first_day
        self._folder, self._may_write = folder, may_write
        self._own = folder / layout.file_name(first_day, computer)
        self._old = folder / layout.old_name(first_day)
        self._files: dict[Path, _File] = {}
        self.unsaved: dict[str, Fact] = {}
        self.facts: dict[str, Fact] = {}
        """The latest about each id."""
        self.see_also: list[date] = []
        """The months that its facts point to."""

    def follow(self, names: Sequence[str]) -> bool:
        """Read what has changed among the files of these names. True if any has."""
        paths = [self._own, *(self._folder / name for name in names if has_facts(name))]
        paths += [self._old] if self._old.name in names else []
        stamps = {path: stamp_of(path) for path in paths}
        if stamps == {path: file.stamp for path, file in self._files.items()}:
            return False
        before, self._files = self._files, {}
        copies = [self._folder / name for name in names if is_old_copy(name)]
        for path, stamp in stamps.items():
            if path == self._old:
                self._files[path] = self._read_old(stamp, copies)
            else:
                is_same = path in before and before[path].stamp == stamp
                self._files[path] = before[path] if is_same else _read(path, stamp)
        if self._old in stamps and not _has_stamp(self._old, stamps[self._old]):  # just migrated
            return self.follow(names)
        self.rebuild()
        if self._may_write:
            with suppress(UserError):  # it reads the same meanwhile, and `save` tells of the cause
                self._tidy()
        return True

    def rebuild(self) -> None:
        self.facts = union(*(each.facts for each in self._files.values()), self.unsaved.values())
        self._note_pointers()

    def _note_pointers(self) -> None:
        self.see_also = [each.month for each in self.facts.values() if isinstance(each, SeeAlso)]

    def enter(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            known = self.facts.get(fact.id)
            if known is None or known is fact or order(fact) > order(known):
                self.facts[fact.id] = self.unsaved[fact.id] = fact
                if isinstance(fact, SeeAlso) or isinstance(known, SeeAlso):
                    self._note_pointers()

    def save(self, more: Iterable[Fact] = ()) -> None:
        """Raises UserError, and keeps what it could not write for the next time."""
        own, stamp = self._files.get(self._own), stamp_of(self._own)
        if not own or own.stamp != stamp:
            own = _read(self._own, stamp)
        if own.failure:
            raise own.failure
        if not own.is_whole:  # a copy and not a move, so that a kill now loses nothing
            write_file(free_name(self._own, "damaged"), read_file(self._own, LARGEST_FILE) or b"")
        facts = list(union(own.facts, more, self.unsaved.values()).values())
        write_file(self._own, layout.encode(facts))
        self._files[self._own], self.unsaved = _File(stamp_of(self._own), facts), {}
        self.rebuild()
        self._scrub()

    def problems(self) -> list[Problem]:
        """Why `facts` may lack some."""
        return [
            file.failure.problem if file.failure else Problem(partly_read(path), "merge")
            for path, file in self._files.items()
            if file.failure or not file.is_whole
        ]

    def facts_in(self, path: Path) -> list[Fact]:
        return [self.facts[each.id] for each in self._files[path].facts]

    def damaged_files(self) -> list[Path]:
        return [path for path, file in self._files.items() if not file.is_whole]

    def unscrubbed_files(self) -> list[Path]:
        """Those that still hold something which was deleted."""
        if Deleted not in map(type, self.facts.values()):
            return []
        return [path for path, file in self._files.items() if any(map(self._is_gone, file.facts))]

    def _is_gone(self, fact: Fact) -> bool:
        return not isinstance(fact, Deleted) and isinstance(self.facts[fact.id], Deleted)

    def _scrub(self) -> None:
        """The one reason to write another computer's file. One that is still arriving must wait."""
        for path in self.unscrubbed_files():
            if (file := self._files[path]).is_whole and path != self._old:
                facts = [self.facts[e.id] if self._is_gone(e) else e for e in file.facts]
                is_as_read = partial(_has_stamp, path, file.stamp)
                with suppress(UserError):  # it stays among `unscrubbed_files`
                    if write_file(path, layout.encode(facts), alone=False, only_if=is_as_read):
                        self._files[path] = _File(stamp_of(path), facts)

    def _tidy(self) -> None:
        """Mend this computer's file, and move format 1 into it. The old file goes last."""
        old, own = self._files.get(self._old), self._files.get(self._own)
        if old and old.stamp and not old.failure:
            self.save(old.facts)
            for path in old.absorbed:
                set_aside(path, "merged", follow_links=False)
            if _has_stamp(self._old, old.stamp):
                if old.is_whole:
                    remove_file(self._old)
                else:
                    set_aside(self._old, follow_links=False)
                del self._files[self._old]
        elif own and not own.is_whole:
            self.save()
        self._scrub()

    def _read_old(self, stamp: object, copies: Iterable[Path]) -> _File:
        """What it and its conflict copies add to the other files, which have been read."""
        from traynotify.store.history.format_1 import read_month
        from traynotify.store.history.plain import DIFFERING, Intake

        known, file = union(*(each.facts for each in self._files.values())), _File(stamp)
        for path in (self._old, *copies):
            try:
                if (content := read_file(path, LARGEST_FILE)) is None:
                    continue
                month, is_whole = read_month(path, content.decode("utf-8-sig", "replace"))
            except UserError as error:
                if path == self._old:
                    return _failed(stamp, error)
                if isinstance(error, CannotReadError):  # so the month is not migrated without it
                    file.stamp = None
                continue
            intake = Intake(known, month, revive=False)
            file.facts += intake.facts
            known = union(known.values(), intake.facts)
            if path == self._old:
                file.is_whole = is_whole
            elif is_whole and not intake.counts[DIFFERING]:
                file.absorbed.append(path)
        return file


def _read(path: Path, stamp: object) -> _File:
    try:
        content = read_file(path, LARGEST_FILE)
        return _File(stamp) if content is None else _File(stamp, *layout.decode(content, path))
    except UserError as error:
        return _failed(stamp, error)


def _failed(stamp: object, error: UserError) -> _File:
    return _File(None if isinstance(error, CannotReadError) else stamp, failure=error)


def _has_stamp(path: Path, stamp: object) -> bool:
    return stamp_of(path) == stamp
