"""Hears of changes to files through inotify, and knows for which it would hear nothing.

A file is watched itself, and not through its folder, so that busy neighbours wake nobody.
"""

import os
import re
import stat
import struct
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from traynotify.desktop.linux import kernel, libc

MOUNTS = "/proc/self/mounts"
_LOCAL = frozenset(
    b"bcachefs btrfs ecryptfs erofs exfat ext2 ext3 ext4 f2fs jfs ntfs3 overlay squashfs tmpfs "
    b"vfat xfs zfs".split()
)
"""On others, such as NFS and FUSE, an edit from elsewhere sends no event, and a look can hang."""

# From inotify(7).
_WRITTEN, _ATTRIBUTES, _MOVED_OUT, _MOVED_IN = 0x2, 0x4, 0x40, 0x80
_CREATED, _DELETED, _ITSELF_DELETED, _ITSELF_MOVED = 0x100, 0x200, 0x400, 0x800
_DO_NOT_FOLLOW, _ADD_TO_MASK = 0x2000000, 0x20000000
_EVENT = struct.Struct("iIII")

_GONE = _ITSELF_DELETED | _ITSELF_MOVED
_ARRIVALS = _CREATED | _MOVED_IN
_FILE = _GONE | _WRITTEN | _ATTRIBUTES  # a file that is replaced loses a link
_FOLDER = _GONE | _ARRIVALS | _DELETED | _MOVED_OUT
_MAX_LINKS = 40
_ANY_NAME = "/"


class FileWatch:
    def __init__(self) -> None:
        self.descriptor = libc.call("inotify_init1", kernel.O_CLOEXEC | kernel.O_NONBLOCK)
        self.hears_all = False
        self._names: dict[int, set[str]] = {}
        """For each watch, the entries that matter in its folder."""

    def follow(self, paths: Collection[Path]) -> bool:
        """Watch these, as they are now. True if something is watched that was not before.

        Of a folder, that is which entries it has. A path that is missing is waited for.
        """
        before, self._names, self.hears_all = self._names, {}, True
        silent = _silent_mounts()
        for path in paths:
            try:
                self.hears_all &= self._watch(path, silent)
            except (OSError, ValueError):  # it may not be read, or the user's watches are used up
                self.hears_all = False
        for watch in before.keys() - self._names.keys():
            with suppress(OSError):  # it went with its file
                libc.call("inotify_rm_watch", self.descriptor, watch)
        return any(w not in before or names - before[w] for w, names in self._names.items())

    def has_news(self) -> bool:
        """Take the events that have come, and say whether any matters."""
        events, start, matters = os.read(self.descriptor, 4096), 0, False
        while start < len(events):
            watch, _mask, _cookie, length = _EVENT.unpack_from(events, start)
            start += _EVENT.size + length
            name = os.fsdecode(events[start - length : start].rstrip(b"\0"))
            if (names := self._names.get(watch)) is not None:
                matters |= not name or not names.isdisjoint((name, _ANY_NAME))
            matters |= watch < 0  # the queue overflowed
        return matters

    def _watch(self, path: Path, silent: set[str]) -> bool:
        """Walk as the kernel would, since any folder or link on the way may be replaced."""
        here, ahead, links = "/", list(path.absolute().parts), 0
        while ahead:
            folder, here = here, os.path.normpath(os.path.join(here, name := ahead.pop(0)))
            if here in silent or links > _MAX_LINKS:
                return False
            if not os.path.lexists(here):
                self._add(folder, _ARRIVALS, name)
                if not os.path.lexists(here):
                    return True
            mode = os.lstat(here).st_mode
            if not stat.S_ISDIR(mode):
                self._add(here, _FILE)
            elif ahead:
                self._add(here, _GONE)
            else:
                self._add(here, _FOLDER, _ANY_NAME)
            if stat.S_ISLNK(mode):
                here, ahead, links = folder, [*Path(os.readlink(here)).parts, *ahead], links + 1
        return True

    def _add(self, path: str, events: int, *names: str) -> None:
        mask = events | _DO_NOT_FOLLOW | _ADD_TO_MASK
        watch = libc.call("inotify_add_watch", self.descriptor, os.fsencode(path), mask)
        self._names.setdefault(watch, set()).update(names)


def _silent_mounts() -> set[str]:
    with open(MOUNTS, "rb") as mounts:
        kinds = {place: kind for _device, place, kind, *_ in map(bytes.split, mounts)}
    return {
        os.fsdecode(re.sub(rb"\\(\d{3})", lambda octal: bytes([int(octal[1], 8)]), place))
        for place, kind in kinds.items()
        if kind not in _LOCAL
    }
