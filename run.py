#!/usr/bin/env python3
"""Run traynotify from a clone, setting up a private environment in .venv the first time.

python3 run.py [COMMAND ...]    the app, or one of its commands
python3 run.py test [ARG ...]   the tests; the arguments go to pytest
"""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def prepare(extra: str) -> None:
    """Install the project, unless this very pyproject.toml was installed here before."""
    stamp = VENV / f"installed-{extra or 'app'}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print("Setting up .venv; this happens once.", file=sys.stderr, flush=True)
    if subprocess.call([*pip(), "install", "--quiet", "--editable", target(extra)], cwd=ROOT):
        sys.exit("The packages could not be installed. Check the network, and run this again.")
    stamp.write_text(wanted)


def target(extra: str) -> str:
    return f".[{extra}]" if extra else "."


def pip() -> list[str]:
    """Create the environment if need be, and return the command that installs into it."""
    has_pip = shutil.which("pip", path=PYTHON.parent)
    if not (PYTHON.exists() and has_pip) and subprocess.call([sys.executable, "-m", "venv", VENV]):
        sys.exit("Python could not create .venv. On Debian or Ubuntu, install python3-venv.")
    return [str(PYTHON), "-m", "pip", "--disable-pip-version-check"]


def as_typed() -> str:
    """How the user started this, so that the commands in the app's advice work for them."""
    if os.name == "nt":
        return subprocess.list2cmdline(["py", sys.argv[0]])
    return shlex.join(["python3", sys.argv[0]])


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is what an old Python runs first
        sys.exit("traynotify needs Python 3.11 or newer: see python.org/downloads.")
    arguments = sys.argv[1:]
    if arguments[:1] == ["test"]:
        prepare("test")
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", *arguments[1:]]
    else:
        prepare("")
        command = [str(PYTHON), "-m", "traynotify", *arguments]
        os.environ["TRAYNOTIFY_PROGRAM"] = as_typed()
    if os.name == "nt":  # there, exec would return to the prompt at once
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
