"""What forwarding adds to the app."""

from collections.abc import Iterable
from pathlib import Path

from traynotify.app.feature import Feature, Host, Watcher
from traynotify.features.forwarding import ledger_path, routes_path
from traynotify.store.paths import Folders


class Forwarding(Feature):
    command = "forward"
    backs_up = True

    def is_wanted(self, host: Host) -> bool:
        return routes_path(host.folders).exists()

    def switches(self, folders: Folders) -> Iterable[Path]:
        return [routes_path(folders)]

    def watcher(self, host: Host) -> Watcher:
        from traynotify.features.forwarding.watcher import Forwarder

        return Forwarder(host)

    def files(self, folders: Folders) -> Iterable[Path]:
        return routes_path(folders), ledger_path(folders)


FEATURE = Forwarding()
