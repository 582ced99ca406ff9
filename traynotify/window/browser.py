"""Hands a link to the browser in a private file, since others can read a command line."""

import html
import os
import shlex
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from traynotify.core.errors import UserError
from traynotify.i18n import _
from traynotify.store.files import write_file
from traynotify.store.paths import Folders

SNAP_ENTRIES = Path("/var/lib/snapd/desktop/applications")
SECONDS_TO_FAIL = 1.0

_REDIRECT = """<!doctype html>
<meta charset="utf-8">
<meta name="color-scheme" content="light dark">
<meta http-equiv="refresh" content="0; url={link}">
<title>traynotify</title>
<a href="{link}">traynotify</a>
"""


def write_redirect(folders: Folders, link: str) -> Path:
    path = redirect_file(folders)
    write_file(path, _REDIRECT.format(link=html.escape(link)).encode())
    return path


def redirect_file(folders: Folders) -> Path:
    own = _sandbox_folder() if sys.platform == "linux" else None
    return own / "traynotify-window.html" if own else folders.state / "window.html"


def _sandbox_folder() -> Path | None:
    """A snap or flatpak browser cannot read our hidden folder, but it can read its own."""
    from traynotify.desktop.linux import programs

    if command := _chosen_command():
        name = Path(command[0]).name
        entry = f"{name}_{name}.desktop"
    else:
        try:
            answer = programs.run(["xdg-mime", "query", "default", "text/html"], timeout=3)
        except OSError:
            return None  # no desktop tools, so no sandbox that they could name
        entry = os.fsdecode(answer).strip()
        name = entry.removesuffix(".desktop")
    if entry and (SNAP_ENTRIES / entry).exists():
        return Path.home() / "snap" / entry.partition("_")[0] / "common"
    flatpak = Path.home() / ".var" / "app" / name
    return flatpak / "cache" if name and flatpak.is_dir() else None


def find_opener() -> Callable[[Path], None]:
    """Raises UserError where no browser could appear."""
    has_screen = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if sys.platform not in ("win32", "darwin") and not (has_screen or _chosen_command()):
        raise _no_browser(_("there is no display"))
    return partial(_open, _chosen_command())


def _chosen_command() -> list[str]:
    """The first choice in BROWSER."""
    choice = os.environ.get("BROWSER", "").split(os.pathsep)[0]
    try:
        return shlex.split(choice)
    except ValueError:
        return [choice]


def _open(chosen: list[str], page: Path) -> None:
    try:
        if sys.platform == "win32":
            os.startfile(page)
        elif sys.platform == "darwin":
            subprocess.run(["/usr/bin/open", page], capture_output=True, timeout=10, check=True)
        else:
            from traynotify.desktop.linux import programs

            command = [word for word in chosen if word != "%s"] or ["xdg-open"]
            programs.start([*command, page.as_uri()], watch=SECONDS_TO_FAIL)
    except (OSError, subprocess.SubprocessError) as error:
        raise _no_browser(str(error)) from error


def _no_browser(reason: str) -> UserError:
    message = _("No browser could be opened: {reason}.")
    return UserError(message.format(reason=reason), "open --print-url")
