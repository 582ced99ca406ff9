"""The files in the shared folder. All of it may hang, so it runs in a job."""

import os
import re
import time
import zlib
from collections.abc import Collection, Iterable
from datetime import date
from pathlib import Path

import msgspec
from msgspec import Struct

from traynotify.app.jobs import still_wanted
from traynotify.core.errors import Problem, UserError
from traynotify.core.settings.reading import SettingError
from traynotify.features.sync.card import Card
from traynotify.features.sync.settings import only_shared
from traynotify.i18n import _
from traynotify.store.copies import names_in, with_copies
from traynotify.store.files import (
    CannotReadError,
    CannotWriteError,
    read_file,
    remove_file,
    stamp_of,
    write_file,
)
from traynotify.store.history import layout
from traynotify.store.history.facts import Fact, NightEntry, union
from traynotify.store.versioned import LARGEST_FILE, DamagedError, VersionedFile

NAME = "traynotify-sync"
MAX_COMPUTERS = 20
MAX_MONTHS = 600
"""Of each computer, the latest."""
SECONDS_AT_A_TIME = 2.0

_CARD = re.compile(r"computer\.([0-9a-f]{8})\.json")
_MONTH = re.compile(r"[12][0-9]{3}-(?:0[1-9]|1[0-2])\.([0-9a-f]{8})\.json")


def inside(chosen: Path) -> Path:
    return chosen if chosen.name == NAME else chosen / NAME


def require_folder(chosen: Path) -> None:
    """It is never made, since it may be a drive that is not connected."""
    if not os.path.isdir(above := inside(chosen).parent):
        message = _("There is no folder {path}. Choose one that you already sync.")
        raise UserError(message.format(path=above))


def prepare(folder: Path) -> None:
    """Raises UserError unless it can be written to."""
    require_folder(folder)
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise CannotWriteError(folder, error) from error
    write_file(folder / "trial", b"", alone=False, only_if=lambda: False)


class Carried(Struct):
    """The outcome of one stint."""

    marks: dict[str, int]
    regained: dict[date, list[Fact]] = {}
    """What this computer once put there, and its home has lost."""
    has_arrivals: bool = False
    has_more: bool = False
    failure: Problem | None = None


class SharedFolder:
    def __init__(self, path: Path, history: Path, computer: str, *, diary: bool) -> None:
        self.path, self._history, self._computer, self._diary = path, history, computer, diary
        self._names: list[str] = []
        self._cards: dict[str, tuple[object, Card]] = {}
        self._faults: dict[str, tuple[object, Problem]] = {}
        """Files that are of no use as they are. They are read again when they change."""

    def card_path(self, computer: str) -> Path:
        return self.path / f"computer.{computer}.json"

    def faults(self) -> list[Problem]:
        return [problem for _stamp, problem in self._faults.copy().values()]

    def lively_files(self) -> list[Path]:
        """Those that a tool may rewrite in place: the others' cards, and their latest months."""
        others = [each for each in self._cards.copy() if each != self._computer]
        months = (name for each in others for name in self._months_of(each)[:2])
        return [*map(self.card_path, others), *(self.path / name for name in months)]

    def read_cards(self, keys: list[str]) -> dict[str, Card]:
        """By computer, this one included. While a card is unfit, its last good one stands."""
        try:
            self._names = sorted(os.listdir(self.path), reverse=True)
        except OSError as error:
            message = _(
                "The shared folder {path} cannot be reached, so nothing is synced. "
                "Connect its drive, or join it again."
            )
            raise UserError(message.format(path=self.path), "sync status") from error
        found = [match[1] for match in map(_CARD.fullmatch, self._names) if match]
        if len(found) > MAX_COMPUTERS:
            message = _(
                "{path} has files of more than {limit} computers. Remove those of old ones."
            )
            raise UserError(message.format(path=self.path, limit=MAX_COMPUTERS))
        self._cards = {each: self._cards[each] for each in found if each in self._cards}
        self._faults = {name: each for name, each in self._faults.items() if name in self._names}
        for computer in found:
            path = self.card_path(computer)
            stamp = stamp_of(path)
            if stamp != self._cards.get(computer, [None])[0] and self._may_do(path.name, stamp):
                try:
                    self._cards[computer] = stamp, read_card(path, keys)
                except UserError as error:
                    if computer != self._computer:
                        self._blame(path.name, stamp, error)
                    elif not isinstance(error, DamagedError):
                        raise
                    else:
                        self._cards.pop(computer, None)  # so it is written anew
        return {computer: card for computer, (_stamp, card) in self._cards.items()}

    def _blame(self, name: str, stamp: object, error: UserError) -> None:
        """One that is locked, or not yet downloaded, may open later without any change."""
        self._faults[name] = None if isinstance(error, CannotReadError) else stamp, error.problem

    def _may_do(self, name: str, stamp: object) -> bool:
        if self._faults.get(name, [None])[0] == stamp:
            return False
        self._faults.pop(name, None)
        return True

    def write_card(self, card: Card) -> None:
        if self._make_room(path := self.card_path(self._computer)):
            VersionedFile(path, Card).save(card)

    def _make_room(self, path: Path) -> bool:
        """A link in a file's place came from elsewhere, and may lead to anything."""
        if os.path.islink(path):
            remove_file(path)
        return still_wanted() and os.path.isdir(self.path)

    def carry_months(self, marks: dict[str, int], others: Collection[str]) -> Carried:
        """Out and in, the latest first. `others` are the computers that publish for themselves."""
        carried, deadline = Carried(dict(marks)), time.monotonic() + SECONDS_AT_A_TIME
        outgoing: dict[str, list[Path]] = {name: [] for name in self._months_of(self._computer)}
        for match in filter(None, map(_MONTH.fullmatch, names_in(self._history))):
            if match[1] not in others:  # also what this home wrote under an earlier id
                name = f"{match[0][:7]}.{self._computer}.json"
                outgoing.setdefault(name, []).append(self._history / match[0])
        incoming = (e for each in others if each in self._cards for e in self._months_of(each))
        for name in sorted([*outgoing, *incoming], reverse=True):
            there = stamp_of(self.path / name)
            sides = self._diary, there, [*map(stamp_of, outgoing.get(name, ()))]
            is_here = name in outgoing or os.path.exists(self._history / name)
            if (is_here and marks.get(name) == _mark(sides)) or not self._may_do(name, sides):
                continue
            if time.monotonic() > deadline or not still_wanted():
                carried.has_more = True
                break
            try:
                if name in outgoing:
                    self._publish(name, outgoing[name], carried)
                    sides = self._diary, stamp_of(self.path / name), sides[2]
                else:
                    self._take_in(name, carried)
            except CannotWriteError as error:  # what can be read is still taken in
                carried.failure = carried.failure or error.problem
            except UserError as error:
                self._blame(name, sides, error)
            else:
                carried.marks[name] = _mark(sides)
        return carried

    def _months_of(self, computer: str) -> list[str]:
        ending = f".{computer}.json"
        return [e for e in self._names if e.endswith(ending) and _MONTH.fullmatch(e)][:MAX_MONTHS]

    def _publish(self, name: str, sources: list[Path], carried: Carried) -> None:
        path, home = self.path / name, union(*(_read(each)[0] for each in sources))
        there, is_whole = _read(path)
        if lost := [each for each in self._passing(there) if each.id not in home]:
            carried.regained[date.fromisoformat(f"{name[:7]}-01")] = lost
        facts = self._passing(union(home.values(), there).values())
        if (facts != there or not is_whole) and self._make_room(path):
            write_file(path, layout.encode(facts))

    def _take_in(self, name: str, carried: Carried) -> None:
        """Into the copy at home, which so loses nothing to a file that is cut short or older."""
        path = self._history / name
        (theirs, is_whole), known = _read(self.path / name), _read(path)[0]
        facts = list(union(known, self._passing(theirs)).values())
        if facts != known or not os.path.exists(path):
            carried.has_arrivals |= write_file(
                path, layout.encode(facts), alone=False, only_if=still_wanted
            )
        if not is_whole:
            raise UserError(_not_whole(self.path / name))

    def _passing(self, facts: Iterable[Fact]) -> list[Fact]:
        return [each for each in facts if self._diary or not isinstance(each, NightEntry)]


def remove_own_files(folder: Path, computer: str) -> None:
    try:
        os.listdir(folder)
    except OSError as error:
        raise CannotWriteError(folder, error) from error
    for path in with_copies(folder / f"*.{computer}.json", numbered_too=True):
        remove_file(path)


def read_card(path: Path, keys: list[str]) -> Card:
    """Raises UserError."""
    try:
        card = VersionedFile(path, Card).load()
        if card:
            only_shared(card.shared, keys)
            msgspec.json.encode(card)  # it is passed on, so it has to be fit to write
            return card
    except (DamagedError, SettingError, RecursionError) as error:
        raise DamagedError(_not_whole(path)) from error
    raise DamagedError(_not_whole(path))


def _not_whole(path: Path) -> str:
    return _("{path} has not arrived whole. It is read again when it changes.").format(path=path)


def _read(path: Path) -> tuple[list[Fact], bool]:
    content = read_file(path, LARGEST_FILE)
    return ([], True) if content is None else layout.decode(content, path)


def _mark(sides: object) -> int:
    return zlib.crc32(repr(sides).encode())
