"""The copies of a month that sync tools leave in the history's folder."""

from collections import Counter
from pathlib import Path

from traynotify.core.errors import Problem, UserError
from traynotify.i18n import _
from traynotify.store.copies import conflict_copies
from traynotify.store.files import read_file, set_aside, stamp_of
from traynotify.store.history import MONTH_FILES, History, Month
from traynotify.store.versioned import LARGEST_FILE


class MonthCopies:
    def __init__(self, history: History) -> None:
        self._history = history
        self._verdicts: dict[Path, tuple[object, bool]] = {}

    def unmerged(self) -> list[Path]:
        """Those that hold something which the history does not."""
        found = conflict_copies(self._history.folder / MONTH_FILES, numbered_too=True)
        return [path for path in found if self.holds_more(path)]

    def warnings(self) -> list[Problem]:
        message = _(
            "{path} is a conflict copy, and what it holds is not in your history or an export."
        )
        return [Problem(message.format(path=path), "merge") for path in self.unmerged()]

    def holds_more(self, path: Path) -> bool:
        """Or may do so, if it cannot be read whole."""
        stamp = stamp_of(path), stamp_of(path.with_name(f"{path.name[:7]}.json"))
        if path not in self._verdicts or self._verdicts[path][0] != stamp:
            from traynotify.store.merging import news_for  # most people never have a copy

            try:
                month, is_whole = _read(path)
                self._verdicts[path] = stamp, not is_whole or bool(news_for(self._history, month))
            except UserError:
                return True
        return self._verdicts[path][1]

    def merge(self, path: Path) -> tuple[Counter[str], bool]:
        """What was added, and whether the copy was whole. It is kept, under another name."""
        from traynotify.store.merging import add_to

        month, is_whole = _read(path)
        added = add_to(self._history, month)
        set_aside(path, "merged", follow_links=False)
        return added, is_whole


def _read(path: Path) -> tuple[Month, bool]:
    from traynotify.store.salvage import read_month

    content = read_file(path, LARGEST_FILE) or b""
    return read_month(path, content.decode("utf-8-sig", "replace"))
