"""Ends the window's process, which outlives `quit` and would keep the program's files in use."""

import os
import signal

from traynotify.store.files import remove_file
from traynotify.store.paths import find_folders
from traynotify.window.server.access import access_file, published
from traynotify.window.server.browser import redirect_file
from traynotify.window.server.launcher import running_server


def end() -> None:
    folders = find_folders()
    if published(folders):
        # The id in the file may be another program's by now. One that answers is ours.
        with running_server(folders) as server:
            pid = server.pid
        os.kill(pid, signal.SIGTERM)
        remove_file(access_file(folders))
        remove_file(redirect_file(folders))
