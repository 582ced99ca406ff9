"""`traynotify` with no command: runs the app."""

import gc
import os
import sys
from collections.abc import Sequence

from traynotify.app.loop.lifetime import run_app
from traynotify.cli.terminal import printing
from traynotify.core.errors import UserError
from traynotify.desktop.launch import FROM_LAUNCHER
from traynotify.i18n import _
from traynotify.store.paths import find_folders


def launch(arguments: Sequence[str]) -> int:
    printing.prepare_streams()
    try:
        folders = find_folders()
        if sys.platform == "win32" and not arguments and _has_console():
            from traynotify.cli.terminal.console import run_beside_it

            if run_beside_it(folders):
                return 0
        if not run_app(folders, _on_start):
            from traynotify.store.settings_file import speak_as_chosen

            speak_as_chosen(folders)
            printing.say(_("traynotify is already running."))
            if FROM_LAUNCHER in arguments:
                from traynotify.app.client import call
                from traynotify.app.commands.running import OpenWindow

                call(OpenWindow())
    except UserError as error:
        printing.complain(error.problem)
        return 1
    return 0


def _has_console() -> bool:
    """Not `isatty`, which on Windows says yes to NUL."""
    try:
        os.get_terminal_size()
    except (OSError, ValueError):
        return False
    return True


def _on_start() -> None:
    gc.freeze()  # what is loaded now stays for good, so no collection need look at it
    gc.enable()
    # A terminal that is taken over in silence looks stuck.
    if sys.stdout and sys.stdout.isatty():
        printing.say(_("traynotify is running. Ctrl+C ends it."))
