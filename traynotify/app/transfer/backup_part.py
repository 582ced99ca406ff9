"""How a feature puts its data into a backup, and takes it back."""

from typing import Any, ClassVar, Generic, TypeVar

from msgspec import Struct

from traynotify.app.feature import Host, features
from traynotify.core.errors import Problems

D = TypeVar("D")


class Taken(Struct, frozen=True):
    lines: list[str] = []
    """What came back."""
    warnings: Problems = []
    """What did not, each with its remedy."""


class Part(Generic[D]):
    """Declared as PART in the feature's backup.py. It runs in the process that asks, not the tray."""

    key: ClassVar[str]
    """In the export."""
    shape: ClassVar[Any]
    """The type of its data. An import checks the file against it before anything is changed."""

    def export(self, host: Host, missing: list[str]) -> D:
        """Add to `missing` what belongs in it and could not be read. That fails the export."""
        raise NotImplementedError

    def left_out(self, data: D) -> Problems:
        """What no backup holds, such as a secret."""
        return []

    def restore(self, host: Host, data: D, *, is_recent: bool) -> Taken:
        """Add what is missing, by commands, and run nothing. `host` has the imported settings."""
        raise NotImplementedError

    def for_a_table(self, data: D) -> dict[str, dict[str, Any]]:
        """By the type of its rows: what the CSV shows, as names and values."""
        return {}


def parts() -> list[Part[Any]]:
    return [each.module("backup").PART for each in features() if each.backs_up]
