"""Importing and erasing the user's data. Exporting only reads, so it needs no command."""

from functools import partial
from pathlib import Path
from typing import TypedDict

from traynotify.app.commands import FileChange, Reply, StateChange
from traynotify.app.inventory import erase_files, linked_files
from traynotify.app.jobs import on_drive
from traynotify.app.service import Service
from traynotify.i18n import _, ngettext


class Imported(TypedDict):
    drinks: int
    nights: int


class Import(StateChange[Imported], frozen=True, tag="data.import"):
    path: str

    async def run(self, service: Service) -> Reply[Imported]:
        from traynotify.app.archive import read_archive, restore

        reading = partial(service.heavy, read_archive, Path(self.path))
        counts = restore(service, await on_drive(self.path, reading))
        text = _("Drinks added: {drinks}. Nights added: {nights}.").format_map(counts)
        warnings = service.news()
        if kept := counts["kept"]:
            warning = ngettext(
                "{n} night differs from the file's, and stays as it is here.",
                "{n} nights differ from the file's, and stay as they are here.",
                kept,
            )
            warnings.append(warning.format(n=kept))
        return Reply(text, {"drinks": counts["drinks"], "nights": counts["nights"]}, warnings)


class Erase(FileChange[None], frozen=True, tag="data.erase"):
    async def run(self, service: Service) -> Reply[None]:
        service.stop_work()
        stays = _("{path} stays, and only the link to it was removed. You can delete it yourself.")
        warnings = [stays.format(path=path) for path in linked_files(service.folders)]
        try:
            count = len(erase_files(service.folders))
        finally:
            service.start_over()
        text = ngettext("Removed {n} file.", "Removed {n} files.", count).format(n=count)
        return Reply(text, warnings=warnings)
