"""Opens a file in the user's editor, and waits. As in git, the variable is a shell command."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from traynotify.core.errors import UserError
from traynotify.i18n import _

_USUAL = ("notepad",) if sys.platform == "win32" else ("sensible-editor", "nano", "vim", "vi")


def edit_file(path: Path) -> None:
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    editor = chosen or next(filter(shutil.which, _USUAL), _USUAL[-1])
    # The path travels in a variable, so that the shell takes none of it for a command.
    argument = '"%TRAYNOTIFY_FILE%"' if sys.platform == "win32" else '"$TRAYNOTIFY_FILE"'
    environment = os.environ | {"TRAYNOTIFY_FILE": str(path)}
    if subprocess.call(f"{editor} {argument}", shell=True, env=environment):
        message = _("The editor {editor} failed. Set EDITOR to another, or open {path} yourself.")
        raise UserError(message.format(editor=editor, path=path))
