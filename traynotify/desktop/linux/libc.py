"""The C library, for the few calls that Python 3.11 does not wrap."""

import ctypes
import os

_library = ctypes.PyDLL(None, use_errno=True)  # the calls are quick, so they keep the GIL

_CLOCK_REALTIME = 0
_ABSOLUTE, _CANCEL_ON_SET = 1, 2
_FAR_OFF = 2**31 - 1
_M_ARENA_MAX = -8


def call(name: str, *arguments: object) -> int:
    """Raises OSError."""
    result: int = getattr(_library, name)(*arguments)
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")
    return result


def watch_clock(flags: int) -> int:
    """A descriptor that speaks each time the clock is set, and each time the machine resumes."""
    timer = call("timerfd_create", _CLOCK_REALTIME, flags)
    once_and_far_off = (ctypes.c_long * 4)(0, 0, _FAR_OFF, 0)
    call("timerfd_settime", timer, _ABSOLUTE | _CANCEL_ON_SET, once_and_far_off, None)
    return timer


def keep_one_heap() -> None:
    if set_option := getattr(_library, "mallopt", None):
        set_option(_M_ARENA_MAX, 1)


def trim_heap() -> None:
    if trim := getattr(_library, "malloc_trim", None):  # musl has none, and needs none
        trim(ctypes.c_size_t(0))
