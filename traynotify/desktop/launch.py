"""How this copy is started, by a login entry, a launcher or the app itself, and its icon."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from traynotify.core.errors import UserError
from traynotify.i18n import _
from traynotify.store.files import write_file

AT_LOGIN = "--at-login"
FROM_LAUNCHER = "--launcher"
ROOT = Path(__file__).absolute().parents[2]
"""The folder that holds the package."""
ICON = ROOT / "traynotify" / "assets" / "traynotify.png"

# -P keeps the working folder, often the home folder, from shadowing our modules.
_BY_NAME = ["-P", "-m", "traynotify"]
_BY_FOLDER = [str(ROOT)]
"""How run.py starts a clone. It needs no .pth file, which Python skips once iCloud hides it."""
_STARTF_FORCEOFFFEEDBACK = 0x80


def is_frozen() -> bool:
    return bool(getattr(sys, "frozen", False))


def own_command() -> list[str]:
    """The command that starts this copy with no console, from any folder and with any PATH."""
    # Not resolved: a virtual environment's python is a link, and is known by the link's place.
    program = Path(sys.executable).absolute()
    if sys.platform == "win32":
        windowless = program.with_name("traynotify-tray.exe" if is_frozen() else "pythonw.exe")
        if windowless.exists():
            program = windowless
    if is_frozen():
        return [str(program)]
    return [str(program), *(_BY_FOLDER if sys.argv[:1] == _BY_FOLDER else _BY_NAME)]


def windows_line(argument: str) -> str:
    """`own_command` and one more word, as the registry holds it."""
    program, *words = *own_command(), argument
    return " ".join([f'"{program}"', *(f'"{word}"' if "\\" in word else word for word in words)])


def is_this_copy(arguments: Sequence[str]) -> bool:
    """Whether our Python, given these, would start this copy. A clone may have two ways."""
    ways = [own_command()[1:], _BY_FOLDER]
    if str(ROOT) in sys.path[1:]:
        ways.append(_BY_NAME)
    return any(list(arguments[: len(way)]) == way for way in ways)


def unnoticed(*, own_group: bool = False) -> dict[str, Any]:
    """Popen's options for a child that shows no console, and does not spin the pointer."""
    if sys.platform == "win32":
        import subprocess

        group = subprocess.CREATE_NEW_PROCESS_GROUP if own_group else 0
        return {
            "creationflags": subprocess.CREATE_NO_WINDOW | group,
            "startupinfo": subprocess.STARTUPINFO(dwFlags=_STARTF_FORCEOFFFEEDBACK),
        }
    else:  # noqa: RET505 - mypy skips other systems' code by these branches
        return {"start_new_session": own_group}


def require_installed() -> None:
    """Refuse a clone that runs only because of the working folder or PYTHONPATH."""
    import site

    folders = [*site.getsitepackages(), site.getusersitepackages()]
    if not is_frozen() and not any(any(Path(f).glob("traynotify-*.dist-info")) for f in folders):
        raise UserError(
            _(
                "traynotify is not installed in {python}, so the system could not start it. "
                "Run this command through run.py, or after `pip install .`."
            ).format(python=sys.executable)
        )


def write_entry(path: Path, content: bytes) -> None:
    write_file(path, content, mode=0o644, alone=False)  # launchd refuses one that others can write
