"""The one-click answers to a trouble, for its notification, the menu and the window."""

from typing import Any

from msgspec import Struct

from traynotify.app.commands import Command
from traynotify.app.commands.config import RestoreConfig
from traynotify.app.commands.data import MergeCopies
from traynotify.app.commands.running import StartAtLogin
from traynotify.app.service import Service
from traynotify.i18n import N_, _
from traynotify.store.drives import hanging


class Remedy(Struct, frozen=True):
    words: str
    command: Command[Any]

    @property
    def label(self) -> str:
        return _(self.words)


REMEDIES = {
    "restore": Remedy(N_("Restore my settings"), RestoreConfig()),
    "defaults": Remedy(N_("Start from the defaults"), RestoreConfig(defaults=True)),
    "merge": Remedy(N_("Merge the copies"), MergeCopies()),
    "login": Remedy(N_("Mend start at login"), StartAtLogin(on=True)),
}


def on_offer(service: Service) -> list[str]:
    is_missing = bool(service.absences()) and not hanging()
    wanted = {
        "restore": is_missing,
        "defaults": service.settings_file.is_lost,
        "merge": service.month_copies.unmerged(),
        "login": service.login_problem,
    }
    return [name for name in REMEDIES if wanted[name]]


def remedies(service: Service) -> list[Remedy]:
    return [REMEDIES[name] for name in on_offer(service)]
