"""What the lock's holder does for an export or an import, and merging and erasing.

The bulk of both is done by the process that asks: see `archive` and `bringing_back`.
"""

from collections import Counter
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any, TypedDict

from msgspec import Struct

from traynotify.app.commands import FileChange, Query, Reply, StateChange
from traynotify.app.feature import features
from traynotify.app.inventory import erase_files, linked_files, settings_alike, strangers
from traynotify.app.service import Service
from traynotify.core import events
from traynotify.core.errors import Problem, UserError
from traynotify.core.language.text import plain
from traynotify.core.sleep.plan import Plan
from traynotify.i18n import _, ngettext
from traynotify.store.files import set_aside
from traynotify.store.history import layout
from traynotify.store.history.month import partly_read
from traynotify.store.history.record import History
from traynotify.store.journal import Entries


class Added(TypedDict):
    drinks: int
    nights: int
    other_records: int
    """Such as a day's counts, or the answer to a reminder's time."""


class SaveNow(Query[None], frozen=True, tag="data.save"):
    """The running app writes what it has only in memory. The warnings say what it could not."""

    async def run(self, service: Service) -> Reply[None]:
        if service.app:
            for watcher in service.watchers:
                watcher.save()
            service.save()
        return Reply(warnings=[*filter(None, [service.save_problem])])


class TakeFacts(FileChange[None], frozen=True, tag="data.take_facts"):
    pieces: list[tuple[date, str]]
    """A month's first day, and some facts for it as its file would have them."""

    async def run(self, service: Service) -> Reply[None]:
        history = History(service.folders, may_write=True)  # the tray's own would keep the months
        try:
            for first_day, text in self.pieces:
                with history.writing():
                    history.take_in(first_day, layout.decode(text.encode(), history.folder)[0])
        finally:
            service.follow_history()
        return Reply()


class Restore(StateChange[None], frozen=True, tag="data.restore"):
    """The last step of an import: all that is neither history nor a feature's."""

    path: str
    settings: dict[str, Any]
    bedtime_plan: Plan | None
    journal: Entries
    state: dict[str, Any] | None
    is_recent: bool

    async def run(self, service: Service) -> Reply[None]:
        theirs, before = set(self.journal.records), service.settings.reminders
        in_use = frozenset(e.reminder for e in service.journal.entries.records if e not in theirs)
        file = service.settings_file
        if (merged := filled_in(service, self.settings).document) != file.document:
            file.replace(merged)
            service.follow_settings()
        if self.bedtime_plan and not service.state.bedtime_plan:
            service.send(events.StartPlan(self.bedtime_plan))
        added = frozenset(n for n, e in service.settings.reminders.items() if e != before.get(n))
        standing = _standing(service)
        if self.state:
            service.send(events.Restore(self.state, self.is_recent, added, in_use))
        if self.journal.records or self.journal.holds:
            service.journal.take_in(self.journal, service.engine.holds.active)
        self._put_away(service)
        lines = [each for each in _standing(service) if each not in standing]
        return Reply("\n".join(lines), warnings=service.past_problems())

    def _put_away(self, service: Service) -> None:
        """A conflict copy or a damaged month that was imported has been dealt with."""
        if self.path and (path := Path(self.path)).name in service.history.names:
            for copy in service.month_copies.unmerged():
                if copy.resolve() == path:
                    service.month_copies.put_away(copy)


def _standing(service: Service) -> list[str]:
    state, timer = service.state, _("The timer {name} is back.")
    return [
        *([_("Reminders are paused, as they were in the backup.")] if state.pause else []),
        *([_("Quiet mode is on, as it was in the backup.")] if state.quiet else []),
        *(timer.format(name=name) for name in state.timers),
    ]


class Filled(Struct):
    document: dict[str, Any] = {}
    taken: list[str] = []
    skipped: list[str] = []
    """Dotted keys that are set otherwise here."""


def filled_in(service: Service, theirs: Mapping[str, Any]) -> Filled:
    """The settings here, with those of a backup that they lack."""
    file, filled = service.settings_file, Filled()
    if theirs and file.problem:  # its document is then the last good one
        raise UserError(file.problem)
    filled.document = _merged(file.document, theirs, filled)
    return filled


def _merged(
    ours: dict[str, Any], theirs: Mapping[str, Any], filled: Filled, section: str = ""
) -> dict[str, Any]:
    """A reminder and the hours count as one value each: half of one and half of another is neither."""
    merged = dict(ours)
    for key, value in theirs.items():
        is_section = not section and key != "hours" and isinstance(value, dict)
        if is_section and value and isinstance(ours.get(key, {}), dict):
            merged[key] = _merged(ours.get(key, {}), value, filled, f"{key}.")
        elif key not in ours:
            merged[key] = value
            filled.taken.append(section + key)
        elif ours[key] != value and value != {}:
            filled.skipped.append(section + key)
    return merged


class MergeCopies(FileChange[None], frozen=True, tag="data.merge"):
    async def run(self, service: Service) -> Reply[None]:
        months, settings = service.month_copies.to_merge(), service.settings_file.copies
        if not (months or settings):
            return Reply(_("There is no conflict copy to merge."))
        counts, merged, summary, refusals, doubts = Counter[str](), [], [], [], list[str]()
        for path in (*settings, *months):
            try:
                if path in settings:
                    summary += _merge_settings(service, path, doubts)
                else:
                    added, is_whole = service.month_copies.merge(path)
                    counts += added
                    doubts += [] if is_whole else [partly_read(path)]
            except UserError as error:
                refusals.append(str(error))
            else:
                merged.append(path)
        service.follow_history()
        _added, text, warnings = told(counts)
        summary += [text] * any(path in months for path in merged)
        lines = [*(_("Merged {name}.").format(name=plain(path.name)) for path in merged), *summary]
        if refusals:
            raise UserError(" ".join([*lines, *doubts, *refusals]))
        return Reply("\n".join(lines), None, [*doubts, *warnings], [*summary, *doubts, *warnings])


def _merge_settings(service: Service, copy: Path, doubts: list[str]) -> list[str]:
    """Nothing tells which side changed a key, so the copy only adds. It is kept."""
    filled = filled_in(service, service.settings_file.read_copy(copy))
    if filled.taken:
        service.settings_file.replace(filled.document)
    kept = set_aside(copy, "merged", follow_links=False)
    service.follow_settings()
    if filled.skipped:
        doubt = _("These differ in {path}, and stay as they are here: {keys}.")
        doubts.append(doubt.format(path=kept, keys=plain(", ".join(filled.skipped), 400)))
    added = _("Added to your settings: {keys}.").format(keys=plain(", ".join(filled.taken), 400))
    return [added if filled.taken else _("Your settings lacked nothing from it.")]


def told(counts: Counter[str]) -> tuple[Added, str, list[str]]:
    from traynotify.store.history.plain import DIFFERING

    drinks, nights, differing = counts["drinks"], counts["nights"], counts[DIFFERING]
    others = counts.total() - drinks - nights - differing
    text = _("Drinks added: {drinks}. Nights added: {nights}.").format(drinks=drinks, nights=nights)
    if others:
        text += " " + _("Other records added or completed: {n}.").format(n=others)
    warning = ngettext(
        "{n} night differs from the file's, and stays as it is here.",
        "{n} nights differ from the file's, and stay as they are here.",
        differing,
    )
    warnings = [warning.format(n=differing)] if differing else []
    return {"drinks": drinks, "nights": nights, "other_records": others}, text, warnings


class Erase(FileChange[None], frozen=True, tag="data.erase"):
    async def run(self, service: Service) -> Reply[None]:
        warnings: list[Problem | str] = []
        for feature in reversed(features()):
            warnings += await feature.before_erase(service)
        service.stop_work()
        stays = _("{path} stays, and only the link to it was removed. You can delete it yourself.")
        warnings += [stays.format(path=path) for path in linked_files(service.folders)]
        stays = _("{path} stays, as traynotify did not write it. You can delete it yourself.")
        kept = *strangers(service.folders), *settings_alike(service.folders)
        warnings += [stays.format(path=path) for path in kept]
        try:
            count = len(erase_files(service.folders))
        finally:
            service.start_over()
        text = ngettext("Removed {n} file.", "Removed {n} files.", count).format(n=count)
        return Reply(text, warnings=warnings)
