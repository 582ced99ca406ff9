"""What lies beside the history's files: conflict copies of format 1, and what was set aside."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import date
from pathlib import Path

from traynotify.core.errors import Problem, UserError
from traynotify.i18n import _
from traynotify.store.copies import with_copies
from traynotify.store.files import read_file, set_aside, stamp_of, write_file
from traynotify.store.history import layout
from traynotify.store.history.facts import Dated, Drink, Fact, NightEntry, order
from traynotify.store.history.month import has_facts, is_old_copy
from traynotify.store.history.record import History
from traynotify.store.versioned import LARGEST_FILE

_SET_ASIDE = re.compile(r"[0-9]{4}-[0-9]{2}(\.[0-9a-f]{8})?\.json\.damaged-[0-9]+")


class Copies:
    def __init__(self, history: History) -> None:
        self._history = history
        self._verdicts: dict[Path, tuple[object, bool]] = {}

    def unmerged(self) -> list[Path]:
        """Those that hold something which the history does not, or may do so."""
        history, own = self._history, f".{self._history.computer}.json"
        odd = (name for name in history.names if not name.endswith(own) and layout.month_of(name))
        found = (name for name in odd if is_old_copy(name) or _SET_ASIDE.fullmatch(name))
        return [path for name in found if self._holds_more(path := history.folder / name)]

    def to_merge(self) -> list[Path]:
        """With them, the damaged files of other computers, which may never mend them."""
        damaged = (path for month in self._history.opened() for path in month.damaged_files())
        return [*self.unmerged(), *damaged]

    def problems(self) -> list[Problem]:
        conflict = _(
            "{path} is a conflict copy, and what it holds is not in your history or an export."
        )
        damaged = _(
            "{path} is what remains of a damaged month. Merge it to keep its whole records "
            "and put it away, or mend it and import it."
        )
        return [
            Problem((conflict if is_old_copy(path.name) else damaged).format(path=path), "merge")
            for path in self.unmerged()
        ]

    def _holds_more(self, path: Path) -> bool:
        stamp = stamp_of(path), self._history.changes
        if path not in self._verdicts or self._verdicts[path][0] != stamp:
            try:
                facts, counts, is_whole = self._news_in(path)
            except UserError:
                return True
            self._verdicts[path] = stamp, bool(facts or counts or not is_whole)
        return self._verdicts[path][1]

    def merge(self, path: Path) -> tuple[Counter[str], bool]:
        """What was added, and whether the copy was whole. It is kept, under another name."""
        facts, counts, is_whole = self._news_in(path)
        with self._history.writing():
            self._history.take_in(_month(path), facts)
        if has_facts(path.name):  # the union had them from this very file
            (month := self._history.month(_month(path))).save(month.facts_in(path))
        self.put_away(path)
        return counts, is_whole

    def put_away(self, path: Path) -> None:
        set_aside(path, "merged", follow_links=False)
        self._history.refresh()

    def _news_in(self, path: Path) -> tuple[list[Fact], Counter[str], bool]:
        # Most people never have a copy.
        from traynotify.store.history.format_1 import read_month
        from traynotify.store.history.plain import Intake

        content, known = read_file(path, LARGEST_FILE) or b"", self._history.around(_month(path))
        if not re.match(r".{7}\.[0-9a-f]{8}\b", path.name):
            month, is_whole = read_month(path, content.decode("utf-8-sig", "replace"))
            intake = Intake(known, month, revive=False)
            return intake.facts, intake.counts, is_whole
        facts, is_whole = layout.decode(content, path)
        facts = [e for e in facts if e.id not in known or order(e) > order(known[e.id])]
        kinds = {Drink: "drinks", NightEntry: "nights"}
        return facts, Counter(kinds.get(type(each), "other") for each in facts), is_whole

    def scrub(self, facts: Iterable[Dated]) -> list[Problem]:
        """Cut what is about to be deleted out of the copies, and name any that may still hold it."""
        problems: dict[Path, Problem] = {}
        for fact in facts:
            for path in self._beside(fact):
                text = (read_file(path, LARGEST_FILE) or b"").decode(errors="surrogateescape")
                if (scrubbed := _without(fact, text)) != text:
                    write_file(path, scrubbed.encode(errors="surrogateescape"))
                elif ".damaged-" in path.name and isinstance(fact, NightEntry):
                    doubt = _("{path} is a damaged copy of that month, and may hold the night too.")
                    problems[path] = Problem(doubt.format(path=path))
        return list(problems.values())

    def _beside(self, fact: Dated) -> list[Path]:
        history = self._history
        return [
            path
            for month in history.homes(fact)
            for pattern in (layout.FILES, layout.OLD_FILES)
            for path in with_copies(history.folder / pattern, numbered_too=True)
            if layout.month_of(path.name.lstrip(".")) == month.first_day
            if not has_facts(path.name) or path in month.damaged_files()
        ]


def _month(path: Path) -> date:
    first_day = layout.month_of(path.name)
    assert first_day
    return first_day


def _without(fact: Dated, text: str) -> str:
    """The text may be of either format, and cut off anywhere."""
    mark = rf'"id":\s*"{re.escape(fact.id)}"'
    old_entry = rf"\{{[^{{}}]*{mark}[^{{}}]*\}}"
    if isinstance(fact, NightEntry):
        mark += rf'|"night",\s*"day":\s*"{fact.day}"'
        old_entry = rf'"{fact.day}":\s*\{{\s*"(?:goodnight|morning|rested|\w+_minutes)"[^{{}}]*\}}?'
    head, *facts = re.split(r'(?=\{\s*"type")', text)
    head = re.sub(rf",\s*(?:{old_entry})|(?:{old_entry})\s*,?", "", head)
    return "".join([head, *(each for each in facts if not re.search(mark, each))])
