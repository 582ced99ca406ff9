"""Reads with a limit, and writes so that the old or the new content is always there whole."""

import errno
import os
import stat
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from traynotify.core.errors import UserError
from traynotify.i18n import _
from traynotify.store.anchors import was_seen
from traynotify.store.drives import CannotReadError as CannotReadError
from traynotify.store.drives import hanging_at, refuse_if_hanging

MIB = 1024 * 1024
PRIVATE = 0o600
T = TypeVar("T")


class CannotWriteError(UserError):
    def __init__(self, path: Path, cause: OSError) -> None:
        message = _("Cannot write {path}: {reason}. Check the disk's free space and permissions.")
        super().__init__(message.format(path=path, reason=cause.strerror or cause))


def read_file(path: Path, limit: int = MIB) -> bytes | None:
    """The file's content, or None if there is no such file."""

    def read() -> bytes:
        # A pipe or a device in a file's place must not hang the caller.
        if not stat.S_ISREG(path.stat().st_mode):
            raise OSError(errno.EINVAL, _("it is not a plain file"))
        with path.open("rb") as file:
            return file.read(min(limit, os.fstat(file.fileno()).st_size) + 1)

    refuse_if_hanging(path)
    try:
        content = _patiently(read)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        message = _("Cannot read {path}: {reason}. Check the path and its permissions.")
        raise CannotReadError(message.format(path=path, reason=error.strerror or error)) from error
    if len(content) > limit:
        message = _(
            "{path} is larger than {limit} MiB. Check that it is the right file, or shorten it."
        )
        raise UserError(message.format(path=path, limit=limit // MIB))
    return content


def stamp_of(path: Path) -> object:
    """A value that changes whenever the file does, at the cost of one `stat`."""
    if hanging_at(path):
        return errno.ETIMEDOUT
    try:
        status = path.stat()
    except OSError as error:
        return error.errno
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def is_exposed(path: Path) -> bool:
    """Whether other users may read it. On Windows, a profile is private as a whole."""
    try:
        return sys.platform != "win32" and bool(path.stat().st_mode & 0o077)
    except OSError:
        return True


def make_folder(folder: Path) -> None:
    """Create a folder, and any missing above it, for this user alone."""
    if not folder.is_dir():
        if was_seen(folder) or folder.is_symlink():
            raise OSError(errno.ENOENT, _("{path} is not there").format(path=folder))
        if folder.parent != folder:
            make_folder(folder.parent)
        # On Windows a profile is private already, and 0o700 from an administrator's terminal
        # would lock the user out.
        folder.mkdir(mode=0o777 if sys.platform == "win32" else 0o700, exist_ok=True)


def write_file(
    path: Path,
    content: bytes,
    *,
    mode: int | None = PRIVATE,
    alone: bool = True,
    only_if: Callable[[], bool] = lambda: True,
) -> bool:
    """Replace a file durably, through a symlink if it is one.

    With no `mode`, the file keeps its permissions, or gets the usual ones. `alone` says that no
    other process of ours writes it now. `only_if` is asked at the last moment; False if it said no.
    """
    refuse_if_hanging(path)
    target = Path(os.path.realpath(path))
    # With one writer the name can be fixed, so that the next write clears what a kill left.
    draft = target.with_name(
        f".{target.name}.tmp" if alone else f".{target.name}.{os.getpid()}.tmp"
    )
    try:
        make_folder(path.parent)  # never where a link leads, which may be a drive's mount point
        exists = target.exists()
        if exists and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        draft.unlink(missing_ok=True)
        at_first = mode or (PRIVATE if exists else 0o666)
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, at_first)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if exists and mode is None:
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        if not only_if():
            return False
        _patiently(lambda: os.replace(draft, target))
    except OSError as error:
        raise CannotWriteError(path, error) from error
    finally:
        with suppress(OSError):
            if os.path.lexists(draft):
                draft.unlink()
    _sync_folder(target.parent)
    return True


def remove_file(path: Path) -> None:
    refuse_if_hanging(path)
    try:
        _patiently(lambda: path.unlink(missing_ok=True))
    except OSError as error:
        raise CannotWriteError(path, error) from error


def free_name(path: Path, why: str) -> Path:
    number = 1
    while os.path.lexists(free := path.with_name(f"{path.name}.{why}-{number}")):
        number += 1
    return free


def set_aside(path: Path, why: str = "damaged", *, follow_links: bool = True) -> Path:
    """Move a file to a free name beside it, and return that."""
    target = Path(os.path.realpath(path)) if follow_links else path
    aside = free_name(target, why)
    try:
        _patiently(lambda: os.rename(target, aside))
    except OSError as error:
        raise CannotWriteError(aside, error) from error
    return aside


def _sync_folder(folder: Path) -> None:
    """Make a rename outlast a power cut. It has happened either way, so a refusal is no failure."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _patiently(action: Callable[[], T]) -> T:
    """Windows refuses a file while another program, such as a virus scanner, has it open."""
    for delay in (0.01, 0.03, 0.1, 0.3, 0.5) if sys.platform == "win32" else ():
        try:
            return action()
        except PermissionError:
            time.sleep(delay)
    return action()
