"""What the calendars add to the app."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from traynotify.app.feature import Feature, Host, Section, Watcher
from traynotify.features.calendar import copy_path, known_path, sources_path
from traynotify.i18n import N_
from traynotify.store.paths import Folders

if TYPE_CHECKING:
    from traynotify.app.diagnosis import Finding


class Calendar(Feature):
    command = "calendar"
    backs_up = True
    has_labels = True
    page = "calendar", N_("Calendar")
    page_query = "page.calendar"

    def is_wanted(self, host: Host) -> bool:
        """Also while the rules know times of a calendar that was removed by hand."""
        return bool(host.state.meetings or host.state.days_off) or _has_calendars(host)

    def switches(self, folders: Folders) -> Iterable[Path]:
        return [sources_path(folders)]

    def watcher(self, host: Host) -> Watcher:
        from traynotify.features.calendar.watcher import CalendarWatcher

        return CalendarWatcher(host)

    def files(self, folders: Folders) -> Iterable[Path]:
        copies = copy_path(folders, "*")
        drafts = copies.with_name(f".{copies.name}.*.tmp")
        return sources_path(folders), known_path(folders), copies, drafts

    def status(self, host: Host) -> Mapping[str, Section]:
        if not _has_calendars(host):
            return {"calendars": Section()}
        from traynotify.features.calendar.summaries import status

        return {"calendars": status(host)}

    def diagnose(self, host: Host) -> "Iterable[Finding]":
        from traynotify.features.calendar.summaries import findings

        return findings(host)

    def foresee(self, host: Host, days: int) -> list[str]:
        from traynotify.features.calendar.commands import foresee

        return foresee(host, days) if self.is_wanted(host) else []


def _has_calendars(host: Host) -> bool:
    return sources_path(host.folders).exists()


FEATURE = Calendar()
