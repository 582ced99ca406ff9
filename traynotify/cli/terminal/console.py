"""Windows ends every program of a console that closes, so the app runs beside the console."""

import signal
import threading
import time

from traynotify.app.client import call
from traynotify.app.commands.running import Quit
from traynotify.cli.terminal import printing
from traynotify.core.errors import UserError
from traynotify.i18n import _
from traynotify.store.channel import transport
from traynotify.store.paths import Folders, for_others
from traynotify.store.settings_file import speak_as_chosen
from traynotify.window.server.launcher import start_app


def run_beside_it(folders: Folders) -> bool:
    """Waits for the app, and passes Ctrl+C on. False leaves the start to this process."""
    if transport.is_listening(folders.state):
        return False
    interrupted = threading.Event()
    usual = signal.signal(signal.SIGINT, lambda *_args: interrupted.set())
    try:
        app = start_app(folders)
        speak_as_chosen(folders)
        printing.say(_("traynotify is running. Ctrl+C ends it."))
        while app.poll() is None and not interrupted.is_set():
            time.sleep(0.5)  # no handler runs during a wait for a process
    except UserError:
        return False  # a start in this process shows why
    finally:
        signal.signal(signal.SIGINT, usual)
    if app.poll() is None:
        call(Quit())
    if app.wait():
        message = _("traynotify has stopped. The log in {folder} says why.")
        raise UserError(message.format(folder=for_others(folders.log)))
    return True
