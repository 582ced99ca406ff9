"""Run traynotify from a clone, setting up a private environment in .venv the first time.

python3 run.py [COMMAND ...]    the app, or one of its commands
python3 run.py test [ARG ...]   the tests; the arguments go to pytest

It has no #! line, which older versions of Windows' `py` would follow to the Microsoft Store.
"""

from __future__ import annotations  # so that an old Python gets as far as being told so

import hashlib
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# By what pip printed. The first that fits counts: with no network, pip also finds no version,
# and so fails to build.
CAUSES = {
    r"No space left|not enough space|quota exceeded": "The disk is full. Make room.",
    r"CERTIFICATE_VERIFY_FAILED": (
        "pip does not trust the server's certificate. "
        "On an employer's network, set PIP_CERT to the file of its certificate authority."
    ),
    r"ProxyError|Proxy Authentication": "The proxy let nothing through. Check HTTPS_PROXY.",
    r"ResolutionImpossible": (
        "The packages in pyproject.toml do not go together here. That is traynotify's fault: "
        "get its newest version."
    ),
    r"Long Path|File ?name too long": "This folder's path is too long. Move it to a shorter one.",
    r"Permission denied|Access is denied|WinError (5|32)\b": (
        "A file in .venv is in use, or is not yours. Quit traynotify, or delete .venv."
    ),
    r"Retry\(total=0|Max retries exceeded|Read timed out\.$|incomplete-download": (
        "The package index cannot be reached. Check the network, or set HTTPS_PROXY."
    ),
    r"No matching distribution": (
        "The package index has nothing that fits this Python. Delete .venv and use a 64-bit "
        "Python from 3.12 to 3.15, or check the index that `pip config list` names."
    ),
    r"Failed building wheel|Failed to build|Visual C\+\+|metadata-generation-failed": (
        "A package has no ready-made build for this Python. "
        "Delete .venv, and use a 64-bit Python from 3.12 to 3.15."
    ),
}


def prepare(extra: str) -> None:
    """Install the project, unless this very pyproject.toml was installed here before."""
    stamp = VENV / f"installed-{extra or 'app'}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    spell_paths_in_ascii()
    if not (PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted):
        print("Setting up .venv; this happens once.", file=sys.stderr, flush=True)
        install(f".[{extra}]" if extra else ".")
        spell_paths_in_ascii()
        stamp.write_text(wanted)


def install(target: str) -> None:
    command = [*pip(), "install", "--quiet", "--prefer-binary", "--editable", target]
    done = subprocess.run(command, cwd=ROOT, stderr=subprocess.PIPE, text=True, errors="replace")
    if done.returncode:
        sys.exit(f"{done.stderr}\nThe packages could not be installed. {cause_of(done.stderr)}")


def cause_of(complaint: str) -> str:
    fitting = (cause for sign, cause in CAUSES.items() if re.search(sign, complaint, re.M))
    return next(fitting, "The lines above say why.")


def pip() -> list[str]:
    """Create the environment if need be, and return the command that installs into it."""
    has_pip = shutil.which("pip", path=PYTHON.parent)
    if not (PYTHON.exists() and has_pip) and subprocess.call([sys.executable, "-m", "venv", VENV]):
        if not os.access(ROOT, os.W_OK):
            sys.exit(f"You may not write in {ROOT}. Copy it to a folder of your own.")
        sys.exit("Python could not create .venv. On Debian or Ubuntu, install python3-venv.")
    return [str(PYTHON), "-m", "pip", "--disable-pip-version-check"]


def spell_paths_in_ascii() -> None:
    """Python 3.11 reads a .pth file in the locale's encoding, and some letters stop it dead."""
    if not str(ROOT).isascii():
        for folder in (VENV / "Lib/site-packages", *VENV.glob("lib/*/site-packages")):
            for file in folder.glob("*traynotify*.pth"):
                if not file.read_bytes().isascii():
                    file.write_text(os.path.relpath(ROOT, folder))


def as_typed() -> str:
    """How the user started this, so that the commands in the app's advice work for them."""
    if os.name == "nt":
        return subprocess.list2cmdline(["py", sys.argv[0]])
    return shlex.join(["python3", sys.argv[0]])


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is what an old Python runs first
        sys.exit("traynotify needs Python 3.11 or newer: see python.org/downloads.")
    if os.name == "nt" and sys.maxsize < 2**32:
        sys.exit("This Python is 32-bit. traynotify needs a 64-bit one: see python.org/downloads.")
    arguments = sys.argv[1:]
    if arguments[:1] == ["test"]:
        prepare("test")
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", *arguments[1:]]
    else:
        prepare("")
        command = [str(PYTHON), str(ROOT), *arguments]
        os.environ["TRAYNOTIFY_PROGRAM"] = as_typed()
    if os.name == "nt":  # there, exec would return to the prompt at once
        signal.signal(signal.SIGINT, lambda *_: None)  # the command gets Ctrl+C too, and ends
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
