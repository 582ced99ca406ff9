"""The one-click answers to a problem, for its notification, the menu and the window."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from traynotify.app.commands import Command
from traynotify.app.commands.config import RestoreConfig
from traynotify.app.commands.data import MergeCopies
from traynotify.app.commands.reminders import ChooseDays
from traynotify.app.commands.running import OpenWindow, StartAtLogin
from traynotify.app.service import Service
from traynotify.core.errors import Problem
from traynotify.core.settings.upgrading import in_question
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
    "each_day": Remedy(N_("Come on each day"), ChooseDays(each_day=True)),
    "same_days": Remedy(N_("Keep it as it is"), ChooseDays(each_day=False)),
}
_PAGES = {"calendar": "calendar", "check": "checks", "sleep": "sleep", "reminder": "settings"}


def on_offer(service: Service) -> list[str]:
    is_missing = bool(service.passing_problems()) and not hanging()
    wanted = {
        "restore": is_missing,
        "defaults": service.settings_file.is_lost,
        "merge": service.month_copies.to_merge() or service.settings_file.copies,
        "login": service.login_problem,
        **dict.fromkeys(("each_day", "same_days"), in_question(service.settings_file.document)),
    }
    return [name for name in REMEDIES if wanted[name]]


def page_for(problem: Problem) -> str:
    """The page of the window that can do what its remedy does, or nothing."""
    return _PAGES.get(problem.remedy.partition(" ")[0], "")


def remedies(service: Service, problems: Iterable[Problem]) -> list[Remedy]:
    """The buttons for these. A remedy that only a terminal can carry out has none."""
    page = next(filter(None, map(page_for, problems)), "")
    link = [Remedy(N_("Show me"), OpenWindow(page))] if page else []
    return [*(REMEDIES[name] for name in on_offer(service)), *link]
