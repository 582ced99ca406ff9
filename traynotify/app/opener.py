"""Opens the window from the tray. It gets a process of its own, so Flask never loads here."""

import subprocess
import threading
from collections.abc import Callable

from traynotify.desktop.launch import own_command
from traynotify.i18n import _

TIMEOUT = 60


def open_window(page: str | None, on_failure: Callable[[str], None]) -> None:
    """Returns at once. `on_failure` is called on another thread."""

    def run() -> None:
        try:
            result = subprocess.run(
                [*own_command(), "open", *(["--page", page] if page else [])],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                timeout=TIMEOUT,
                encoding="locale",
                errors="replace",
            )
            reason = result.stderr.strip() if result.returncode else None
        except (OSError, subprocess.TimeoutExpired) as error:
            reason = str(error)
        if reason is not None:
            on_failure(reason.rpartition("\n")[2] or _("Try `traynotify open` in a terminal."))

    threading.Thread(target=run, name="opener", daemon=True).start()
