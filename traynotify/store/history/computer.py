"""Which computer this is. It is stored in no file of the home, since those are copied and synced."""

import os
import sys
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path


def computer_id(state_folder: Path) -> str:
    """Two homes on one machine are two computers. A new id only begins new files."""
    return f"{zlib.crc32(_machine() + os.fsencode(state_folder)):08x}"


@cache
def _machine() -> bytes:
    """A cloned disk keeps the system's id, but seldom the name. A Mac's name follows the network."""
    if sys.platform == "win32":
        import winreg

        place, unredirected = r"SOFTWARE\Microsoft\Cryptography", winreg.KEY_WOW64_64KEY
        name = os.environ.get("COMPUTERNAME", "")
        with (
            suppress(OSError),
            winreg.OpenKey(
                winreg.HKEY_LOCAL_MACHINE, place, 0, winreg.KEY_READ | unredirected
            ) as key,
        ):
            name += str(winreg.QueryValueEx(key, "MachineGuid")[0])
        return os.fsencode(name)
    elif sys.platform == "darwin":  # noqa: RET505 - mypy skips other systems' code by these branches
        import ctypes

        uuid, patience = ctypes.create_string_buffer(16), (ctypes.c_long * 2)(1, 0)
        with suppress(AttributeError):
            if ctypes.CDLL(None).gethostuuid(uuid, patience) == 0:
                return uuid.raw
        return os.fsencode(os.uname().nodename)
    else:
        name = os.fsencode(os.uname().nodename)
        with suppress(OSError):
            name += Path("/etc/machine-id").read_bytes()
        return name
