"""Adds what a checked file holds and this computer lacks. A second run adds nothing.

The process that asks works out what is new, and hands it to the lock's holder in small pieces. So
there is still one writer, and the tray never holds more than a few months.
"""

from collections import Counter
from collections.abc import Iterator
from datetime import date

from traynotify.app.client import call, open_files
from traynotify.app.commands import Reply
from traynotify.app.commands.data import Added, Restore, TakeFacts, filled_in, told
from traynotify.app.transfer.backup_part import parts
from traynotify.app.transfer.importing import Unpacked
from traynotify.core import events
from traynotify.core.clock.localtime import DAY
from traynotify.core.errors import Problem, UserError
from traynotify.core.language.text import plain
from traynotify.core.settings.reading import read_settings
from traynotify.i18n import _
from traynotify.store.history import layout
from traynotify.store.history.facts import Fact
from traynotify.store.history.plain import news_in
from traynotify.store.journal import MAX_ENTRIES, Entries

FACTS_IN_A_PIECE = 1000
BYTES_IN_A_REQUEST = 200_000
"""At twice that, an import of ten years leaves the tray over 1 MiB larger."""


class Imported(Added):
    settings_taken: list[str]
    settings_skipped: list[str]
    """Dotted keys that are set otherwise here."""


def bring_back(reading: Unpacked, path: str = "") -> Reply[Imported]:
    """Raises UserError. The reply's `confirmation` is its text without the settings."""
    archive, host = reading.archive, open_files()
    filled = filled_in(host, archive.settings)
    settings = read_settings(filled.document)[0] if archive.settings else host.settings
    counts = Counter[str]()
    for pieces in _requests(news_in(host.history.around, archive, counts)):
        call(TakeFacts(pieces))
    added, first_line, differing = told(counts)
    lines, warnings = [first_line], [*map(Problem.of, [*reading.left_out, *differing])]
    is_recent = archive.exported_on is not None and abs(host.today - archive.exported_on) <= DAY
    host.send(events.SettingsChanged(settings))
    for part in (each for each in parts() if each.key in archive.parts):
        try:
            taken = part.restore(host, archive.parts[part.key], is_recent=is_recent)
        except UserError as error:  # it must not keep a dose from coming back
            warnings.append(error.problem)
        else:
            lines += taken.lines
            warnings += map(Problem.of, taken.warnings)
    journal = Entries(archive.recent[-MAX_ENTRIES:], archive.recent_holds[-MAX_ENTRIES:])
    last = call(Restore(path, archive.settings, archive.shift, journal, archive.state, is_recent))
    lines += last.text.splitlines()
    of_settings = [
        sentence.format(keys=plain(", ".join(keys), 2000))
        for sentence, keys in settings_sentences(filled.taken, filled.skipped)
    ]
    data: Imported = {**added, "settings_taken": filled.taken, "settings_skipped": filled.skipped}
    return Reply("\n".join([*lines, *of_settings]), data, [*last.warnings, *warnings], lines)


def settings_sentences(taken: list[str], skipped: list[str]) -> list[tuple[str, list[str]]]:
    both = (
        (_("Settings taken: {keys}."), taken),
        (_("Settings skipped, as yours differ: {keys}."), skipped),
    )
    return [(sentence, keys) for sentence, keys in both if keys]


def _requests(months: Iterator[tuple[date, list[Fact]]]) -> Iterator[list[tuple[date, str]]]:
    pieces: list[tuple[date, str]] = []
    for first_day, facts in months:
        for start in range(0, len(facts), FACTS_IN_A_PIECE):
            text = layout.encode(facts[start : start + FACTS_IN_A_PIECE]).decode()
            if pieces and len(text) + sum(len(each) for _day, each in pieces) > BYTES_IN_A_REQUEST:
                yield pieces
                pieces = []
            pieces.append((first_day, text))
    if pieces:
        yield pieces
