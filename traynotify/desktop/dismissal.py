"""The user closed a pop-up. Some desktops say so of a click on a button too, and say it first."""

import threading

from traynotify.desktop.protocols import Action, Listener

SECONDS_FOR_A_CLICK = 1.0


def report_dismissal(listener: Listener, action: Action | None) -> None:
    """Late enough for such a click to be answered first."""
    if action:
        wait = threading.Timer(SECONDS_FOR_A_CLICK, listener.clicked, [action])
        wait.daemon = True
        wait.start()
