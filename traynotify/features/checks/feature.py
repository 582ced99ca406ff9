"""What the checks add to the app."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path

from traynotify.app.feature import Feature, Host, Section, Watcher
from traynotify.core.events import Subject
from traynotify.core.language.text import plain
from traynotify.features.checks import CHECK, monitor_path, tree_path, trust_path
from traynotify.i18n import N_, _
from traynotify.store.paths import Folders
from traynotify.store.settings_file import SNAPSHOT_FILES

MAX_REPORTED = 5


class Checks(Feature):
    command = "check"
    backs_up = True
    page = "checks", N_("Checks")
    notice_kind = CHECK

    def is_wanted(self, host: Host) -> bool:
        return trust_path(host.folders).exists()

    def switches(self, folders: Folders) -> Iterable[Path]:
        return [trust_path(folders)]

    def watcher(self, host: Host) -> Watcher:
        from traynotify.features.checks.watcher import CheckWatcher

        return CheckWatcher(host)

    def files(self, folders: Folders) -> Iterable[Path]:
        versions = folders.state / "trusted" / SNAPSHOT_FILES
        return trust_path(folders), monitor_path(folders), tree_path(folders), versions

    def label(self, subject: Subject) -> str:
        return _("Checks") + f" · {subject.key}"

    def status(self, host: Host) -> Mapping[str, Section]:
        alerts = [
            {"name": each.subject.key, "text": each.title}  # the rest may quote a secret
            for each in host.state.notices.values()
            if host.is_app and each.subject.kind == CHECK
        ]
        return {"alerts": Section(alerts, [plain(each["text"]) for each in alerts])}

    async def report(self, host: Host, first: date, last: date) -> Mapping[str, Section]:
        shown, done, snoozed = Counter[str](), 0, 0
        for tallies in host.history.answers(first, last).values():
            for name, tally in tallies.items():
                if (subject := Subject.named(name)).kind == CHECK:
                    shown[subject.key] += tally.shown
                    done, snoozed = done + tally.done, snoozed + tally.snoozed
        data = {"shown": shown.total(), "done": done, "snoozed": snoozed, "checks": dict(+shown)}
        if not (shown.total() or done or snoozed):
            return {"alerts": Section(data, [_("Alerts: none")] if self.is_wanted(host) else [])}
        lines = [_("Alerts: {shown} shown, {done} done, {snoozed} snoozed").format_map(data)]
        lines += (f"  {plain(name, 60)}: {n}" for name, n in (+shown).most_common(MAX_REPORTED))
        return {"alerts": Section(data, lines)}


FEATURE = Checks()
