"""What this computer keeps at home about syncing."""

from msgspec import Struct, field

from traynotify.core.errors import UserError
from traynotify.core.sleep.diary import Instant
from traynotify.features.sync import membership_path, memory_path
from traynotify.features.sync.card import Shared
from traynotify.store.paths import Folders
from traynotify.store.versioned import DamagedError, VersionedFile


class Membership(Struct, frozen=True):
    """What the user said yes to."""

    folder: str
    diary: bool = False


class Computer(Struct, frozen=True):
    name: str
    heard: Instant
    has_left: bool = False


class Memory(Struct):
    """Without it, the next round is like joining."""

    shared: Shared = field(default_factory=Shared)
    has_joined: bool = False
    computers: dict[str, Computer] = {}
    """The others, by id."""
    former: dict[str, Computer] = {}
    """Those from before it left, whose history it still has."""
    carried: dict[str, int] = {}
    """For each month's file in the folder, a checksum of how both sides were when last alike."""
    folders: list[str] = []
    """All that it has written to, for `erase`."""
    renamed: dict[str, str] = {}
    """The new and the old names of reminders that made way, until the user has been told."""


def membership(folders: Folders) -> Membership | None:
    try:
        return VersionedFile(membership_path(folders), Membership).load()
    except DamagedError as error:
        raise UserError(error.problem, "sync leave") from None


def store_membership(folders: Folders, chosen: Membership) -> None:
    VersionedFile(membership_path(folders), Membership).save(chosen)


def memory_file(folders: Folders) -> VersionedFile[Memory]:
    return VersionedFile(memory_path(folders), Memory)
