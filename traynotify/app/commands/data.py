"""Importing, merging and erasing the user's data. Exporting only reads, so it needs no command."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import TypedDict

from traynotify.app.commands import FileChange, Reply, StateChange
from traynotify.app.inventory import erase_files, linked_files, strangers
from traynotify.app.jobs import on_drive
from traynotify.app.service import Service
from traynotify.core.errors import UserError
from traynotify.core.text import plain
from traynotify.i18n import _, ngettext
from traynotify.store.history.month import partly_read


class Added(TypedDict):
    drinks: int
    nights: int
    other_records: int
    """Such as a day's counts, or the answer to a reminder's time."""


class Imported(Added):
    settings_taken: list[str]
    settings_skipped: list[str]
    """Dotted keys that are set otherwise here."""


class Import(StateChange[Imported], frozen=True, tag="data.import"):
    path: str

    async def run(self, service: Service) -> Reply[Imported]:
        from traynotify.app.importing import read_import, restore

        reading = await on_drive(self.path, partial(service.heavy, read_import, Path(self.path)))
        await service.read_settings()  # they may have been edited meanwhile
        restored = restore(service, reading.archive)
        if (path := Path(self.path).resolve()).name in service.history.names:
            for copy in service.month_copies.unmerged():
                if copy.resolve() == path:  # it has been dealt with
                    service.month_copies.put_away(copy)
        added, text, warnings = _told(restored.added)
        taken, skipped = restored.settings_taken, restored.settings_skipped
        if taken:
            text += "\n" + _("Settings taken: {keys}.").format(keys=plain(", ".join(taken), 2000))
        if skipped:
            line = _("Settings skipped, as yours differ: {keys}.")
            text += "\n" + line.format(keys=plain(", ".join(skipped), 2000))
        if reading.archive.calendars:
            warnings.append(
                _("An export holds no calendar's address. Add again any that you miss.")
            )
        data: Imported = {**added, "settings_taken": taken, "settings_skipped": skipped}
        return Reply(text, data, [*service.past_problems(), *reading.left_out, *warnings])


class MergeCopies(FileChange[None], frozen=True, tag="data.merge"):
    async def run(self, service: Service) -> Reply[None]:
        if not (paths := service.month_copies.to_merge()):
            return Reply(_("There is no conflict copy to merge."))
        counts, merged, refusals, doubts = Counter[str](), [], [], []
        for path in paths:
            try:
                added, is_whole = service.month_copies.merge(path)
            except UserError as error:
                refusals.append(str(error))
            else:
                counts += added
                merged.append(_("Merged {name}.").format(name=plain(path.name)))
                doubts += [] if is_whole else [partly_read(path)]
        service.follow_history()
        _added, text, warnings = _told(counts)
        lines = [*merged, text] if merged else []
        if refusals:
            raise UserError(" ".join([*lines, *doubts, *refusals]))
        return Reply("\n".join(lines), None, [*doubts, *warnings], [text, *doubts, *warnings])


def _told(counts: Counter[str]) -> tuple[Added, str, list[str]]:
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
        service.stop_work()
        stays = _("{path} stays, and only the link to it was removed. You can delete it yourself.")
        warnings = [stays.format(path=path) for path in linked_files(service.folders)]
        stays = _("{path} stays, as traynotify did not write it. You can delete it yourself.")
        warnings += [stays.format(path=path) for path in strangers(service.folders)]
        try:
            count = len(erase_files(service.folders))
        finally:
            service.start_over()
        text = ngettext("Removed {n} file.", "Removed {n} files.", count).format(n=count)
        return Reply(text, warnings=warnings)
