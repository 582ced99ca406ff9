"""What is on the screens. Only windows' titles and pictures need a permission, and none is read."""

import ctypes
from collections.abc import Collection, Mapping
from functools import cache
from typing import Any

import Quartz

_MAX_DISPLAYS = 16
_ORDINARY_LAYER = 0
_TALLEST_NOTCH = 44  # points


def filling_a_display(keeping_it_awake: Collection[int]) -> list[int]:
    """The processes with a window that covers a whole display.

    Overlays do that too, on higher layers, and below a notch a fullscreen window looks like a
    zoomed one. Those count only for an app that keeps the display awake, as a slide show does.
    """
    status, displays, _count = Quartz.CGGetActiveDisplayList(_MAX_DISPLAYS, None, None)
    windows = Quartz.CGWindowListCopyWindowInfo(
        Quartz.kCGWindowListOptionOnScreenOnly | Quartz.kCGWindowListExcludeDesktopElements,
        Quartz.kCGNullWindowID,
    )
    if status or windows is None:
        raise OSError("the window server lists no windows")
    frames = [Quartz.CGDisplayBounds(each) for each in displays]
    found = []
    for window in windows:
        pid, layer = int(window[Quartz.kCGWindowOwnerPID]), window[Quartz.kCGWindowLayer]
        is_showing = pid in keeping_it_awake
        may_count = layer == _ORDINARY_LAYER or (is_showing and layer > _ORDINARY_LAYER)
        bounds, gap = window[Quartz.kCGWindowBounds], _TALLEST_NOTCH if is_showing else 0
        if may_count and window[Quartz.kCGWindowAlpha]:
            found += [pid for frame in frames if _covers(bounds, frame, gap)]
    return found


def _covers(window: Mapping[str, float], display: Any, gap_at_top: int) -> bool:
    corner, size = display.origin, display.size
    return bool(
        window["X"] <= corner.x
        and window["Y"] <= corner.y + gap_at_top
        and window["X"] + window["Width"] >= corner.x + size.width
        and window["Y"] + window["Height"] >= corner.y + size.height
    )


def is_watched() -> bool:
    """Whether any app captures the screen. Apple does not document the call, so it may go."""
    ask = getattr(_core_graphics(), "CGSIsScreenWatcherPresent", None)
    if not ask:
        raise OSError("CGSIsScreenWatcherPresent is missing")
    ask.restype = ctypes.c_bool
    return bool(ask())


@cache
def _core_graphics() -> ctypes.CDLL:
    return ctypes.CDLL("/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics")
