"""What breaks add to the app."""

from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from traynotify.app.feature import Feature, Host, Section, Watcher
from traynotify.core.events import Show, Subject
from traynotify.desktop.protocols import Button, Notification
from traynotify.features.breaks import LIMIT
from traynotify.i18n import _
from traynotify.store.paths import Folders

if TYPE_CHECKING:
    from traynotify.app.diagnosis import Finding


class Breaks(Feature):
    command = "break"
    panels = "today", "history"
    notice_kind = LIMIT.kind

    def is_wanted(self, host: Host) -> bool:
        return True

    def watcher(self, host: Host) -> Watcher:
        from traynotify.features.breaks.watcher import BreakWatcher

        return BreakWatcher(host)

    def files(self, folders: Folders) -> Iterable[Path]:
        return ()  # the daily totals are in the history

    def label(self, subject: Subject) -> str:
        return _("Time at the computer")

    def popup(self, host: Host, show: Show, usual: Notification) -> Notification:
        if not (name := host.engine.breaks.longest(show.names)):
            return usual
        from traynotify.features.breaks.commands import StartFromPopup

        start = Button(_("Start break"), StartFromPopup(name))
        done, *without_a_glass, snooze = usual.buttons
        return replace(usual, buttons=(start, done, snooze, *without_a_glass))  # GNOME shows three

    def diagnose(self, host: Host) -> list["Finding"]:
        from traynotify.app.diagnosis import Finding
        from traynotify.desktop.card.support import why_no_card

        if not (reason := why_no_card()):
            return [Finding("break card", True, reading=_("yes"))]
        instead = _("Until then, a break counts down in a notification.")
        return [Finding("break card", False, reading=_("no"), advice=f"{reason} {instead}")]

    def status(self, host: Host) -> Mapping[str, Section]:
        if not (guided := host.engine.breaks.current):
            return {"break": Section()}
        from traynotify.features.breaks.words import break_line

        data = {"reminder": guided.name or None, "phase": guided.phase}
        return {"break": Section(data, [break_line(guided)])}

    def panel(self, host: Host, page: str, first: date, last: date) -> Mapping[str, object]:
        from traynotify.features.breaks.commands import by_day, so_far

        return so_far(host) if page == "today" else by_day(host, first, last)

    async def report(self, host: Host, first: date, last: date) -> Mapping[str, Section]:
        from traynotify.features.breaks.commands import report

        return {"screen": report(host, first, last) if host.settings.screen.log else Section()}


FEATURE = Breaks()
