"""Whether a card can be drawn here, as far as that can be told without trying."""

import os
import sys

from traynotify.i18n import _


def why_no_card() -> str:
    """What is missing and how to get it; empty if nothing is."""
    if sys.platform in ("win32", "darwin"):
        return ""
    if os.environ.get("DISPLAY"):
        import shutil

        no_fonts = _("The break card needs fonts. Install the package fontconfig.")
        return "" if shutil.which("fc-match") else no_fonts
    if os.environ.get("WAYLAND_DISPLAY"):
        return _(
            "The break card needs Xwayland. Install the package xwayland, "
            "switch it on in your compositor, and log in again."
        )
    return _("The break card needs a display. Start traynotify from your desktop.")
