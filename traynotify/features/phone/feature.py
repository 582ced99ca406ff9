"""What the phone adds to the app."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from traynotify.app.feature import Feature, Host, Section, Watcher
from traynotify.core.errors import Problem, Problems
from traynotify.features.phone import connection_path, ledger_path
from traynotify.i18n import _
from traynotify.store.paths import Folders


class Phone(Feature):
    command = "phone"
    panels = ("settings",)
    has_labels = True
    backs_up = True

    def is_wanted(self, host: Host) -> bool:
        return self.works_without_app(host.folders)

    def works_without_app(self, folders: Folders) -> bool:
        return connection_path(folders).exists()

    def switches(self, folders: Folders) -> Iterable[Path]:
        return [connection_path(folders)]

    def files(self, folders: Folders) -> Iterable[Path]:
        return connection_path(folders), ledger_path(folders)

    def watcher(self, host: Host) -> Watcher:
        from traynotify.features.phone.watcher import PhoneWatcher

        return PhoneWatcher(host)

    async def catch_up(self, host: Host, *, is_query: bool) -> Problems:
        from traynotify.features.phone.courier import Courier

        courier = Courier(host)
        courier.take_stock()  # another computer may have scheduled what this command takes away
        await courier.collect_if_due()
        if is_query:  # so that it tells how things stand afterwards
            await courier.publish_if_due()
        return []

    async def follow_up(self, host: Host, *, is_query: bool) -> Problems:
        from traynotify.features.phone.courier import Courier

        courier = Courier(host)
        await courier.publish_if_due()
        return courier.problems()

    def follow_rename(self, host: Host, old: str, new: str) -> None:
        if self.is_wanted(host):
            from traynotify.features.phone.watcher import courier_of

            courier_of(host).rename(old, new)

    async def before_erase(self, host: Host) -> Problems:
        from traynotify.features.phone.commands import disconnect

        return await disconnect(host) if self.is_wanted(host) else []

    def status(self, host: Host) -> Mapping[str, Section]:
        if not self.is_wanted(host):
            settings = host.settings
            is_awaited = settings.sleep.phone or any(e.phone for e in settings.reminders.values())
            cause = _("A reminder is set to ring your phone, but this computer has none connected.")
            return {
                "phone": Section(warnings=[Problem(cause, "phone connect")] if is_awaited else [])
            }
        from traynotify.features.phone.commands import summary

        reply = summary(host)
        return {"phone": Section(reply.data, warnings=reply.warnings)}


FEATURE = Phone()
