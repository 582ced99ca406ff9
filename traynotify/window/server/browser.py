"""Hands a link to the browser in a private file, since others can read a command line."""

import html
import os
import shlex
import shutil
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
    if command := _chosen_command():
        name = Path(command[0]).name
        entry = f"{name}_{name}.desktop"
    else:
        entry = _browser_past_xdg_open() or _handler_of("text/html")
        name = entry.removesuffix(".desktop")
    if entry and (SNAP_ENTRIES / entry).exists():
        return Path.home() / "snap" / entry.partition("_")[0] / "common"
    flatpak = Path.home() / ".var" / "app" / name
    return flatpak / "cache" if name and flatpak.is_dir() else None


def _handler_of(kind: str) -> str:
    """The name of its desktop entry, if the desktop's tools know one."""
    from traynotify.desktop.linux import programs

    try:
        return os.fsdecode(programs.run(["xdg-mime", "query", "default", kind], timeout=3)).strip()
    except OSError:
        return ""


def _browser_past_xdg_open() -> str:
    """The handler of links, where xdg-open would give our file to another, such as an editor."""
    browser = shutil.which("gtk-launch") and _handler_of("x-scheme-handler/http")
    return browser if browser and browser != _handler_of("text/html") else ""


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
            from traynotify.desktop.windows.browser import open_page

            open_page(page)
        elif sys.platform == "darwin":
            from traynotify.desktop.macos.browser import open_page

            open_page(page)
        else:
            from traynotify.desktop.linux import programs

            command = [word for word in chosen if word != "%s"]
            if not command:
                browser = _browser_past_xdg_open()
                command = ["gtk-launch", browser] if browser else ["xdg-open"]
            programs.start([*command, page.as_uri()], watch=SECONDS_TO_FAIL)
    except (OSError, subprocess.SubprocessError) as error:
        raise _no_browser(str(error)) from error


def _no_browser(reason: str) -> UserError:
    message = _("No browser could be opened: {reason}.")
    return UserError(message.format(reason=reason), "open --print-url")
