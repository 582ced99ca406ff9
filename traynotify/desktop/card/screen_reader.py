"""Whether a screen reader is on. To one, the card is only a picture."""

import contextlib
import sys


def is_on() -> bool:
    if sys.platform == "win32":
        import ctypes

        get_screen_reader, flag = 0x46, ctypes.c_int()  # SPI_GETSCREENREADER
        ctypes.windll.user32.SystemParametersInfoW(get_screen_reader, 0, ctypes.byref(flag), 0)
        return bool(flag.value)
    elif sys.platform == "darwin":  # noqa: RET505 - mypy follows platforms through elif alone
        import AppKit

        return bool(AppKit.NSWorkspace.sharedWorkspace().isVoiceOverEnabled())
    else:
        from traynotify.desktop.linux.bus.connection import Bus, BusError, Remote

        status = Remote("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Status")
        # With no such service, no screen reader can be running.
        with contextlib.closing(Bus("session")) as bus, contextlib.suppress(BusError):
            key = status.interface, "ScreenReaderEnabled"
            return bool(bus.call(status.properties, "Get", "ss", key, timeout=0.3)[0][1])
        return False
