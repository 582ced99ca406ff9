"""What login and launcher entries share: the command that starts this copy, and its icon."""

import sys
from pathlib import Path

from traynotify.core.errors import UserError
from traynotify.i18n import _
from traynotify.store.files import write_file

AT_LOGIN = "--at-login"
FROM_LAUNCHER = "--launcher"
ICON = Path(__file__).absolute().parents[1] / "assets" / "traynotify.png"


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
    # -P keeps the working folder, often the home folder, from shadowing our modules.
    return [str(program)] if is_frozen() else [str(program), "-P", "-m", "traynotify"]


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
