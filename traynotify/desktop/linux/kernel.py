"""The standard library's names that Windows or macOS lacks.

They are gathered here so that the rest of the package passes the type check for every system.
"""

import sys
from typing import Any

if sys.platform == "linux":
    from os import (
        EFD_CLOEXEC,
        EFD_NONBLOCK,
        O_CLOEXEC,
        O_NONBLOCK,
        P_PID,
        POSIX_SPAWN_DUP2,
        POSIX_SPAWN_OPEN,
        WEXITED,
        WNOHANG,
        WNOWAIT,
        eventfd,
        eventfd_read,
        eventfd_write,
        getuid,
        killpg,
        posix_spawnp,
        uname,
        waitid,
    )
    from select import POLLIN, POLLOUT, POLLPRI, epoll, poll
    from signal import SIGKILL
    from socket import AF_UNIX, MSG_NOSIGNAL
    from time import CLOCK_BOOTTIME, clock_gettime

    __all__ = [
        "AF_UNIX", "CLOCK_BOOTTIME", "EFD_CLOEXEC", "EFD_NONBLOCK", "MSG_NOSIGNAL", "O_CLOEXEC",
        "O_NONBLOCK", "POLLIN", "POLLOUT", "POLLPRI", "POSIX_SPAWN_DUP2", "POSIX_SPAWN_OPEN",
        "P_PID", "SIGKILL", "WEXITED", "WNOHANG", "WNOWAIT", "clock_gettime", "epoll", "eventfd",
        "eventfd_read", "eventfd_write", "getuid", "killpg", "poll", "posix_spawnp", "uname",
        "waitid",
    ]  # fmt: skip
else:

    def __getattr__(name: str) -> Any:
        raise AttributeError(f"{name} needs Linux")
