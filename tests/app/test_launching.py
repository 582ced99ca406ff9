"""The app starts, reminds and quits by each way in, however the zone and the locale are set."""

import hashlib
import shlex
import shutil
import sys
from datetime import datetime, timedelta
from importlib.resources import files
from pathlib import Path

import pytest

from tests.running import TRAYNOTIFY, in_a_process

ROOT = Path(__file__).parents[2]
SETTINGS = {"hours": "00:00-24:00", "reminders": {"Tée": {"every": "1h", "title": "お茶"}}}
KOLKATA = files("tzdata") / "zoneinfo" / "Asia" / "Kolkata"

# Each with the hours that it may be ahead of UTC.
ZONES = {
    "a name": ("Europe/Berlin", {1, 2}),
    "a colon and a name": (":America/New_York", {-5, -4}),
    "a file": (str(KOLKATA), {5.5}),
    "a colon and a file": (f":{KOLKATA}", {5.5}),
    "a rule": ("CET-1CEST,M3.5.0,M10.5.0/3", {1, 2}),
    "an offset": ("<+0545>-5:45", {5.75}),
    "empty": ("", {0}),
    "unknown": ("Mars/Olympus", {0}),
}
LOCALES = [
    {"LANG": "C.UTF-8"},
    {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"},
    {"LANG": "de_DE.UTF-8"},
    {"LANG": "", "LC_ALL": "POSIX"},
    {"LANG": "en_US.ISO-8859-1", "PYTHONIOENCODING": "latin-1"},
    {"LANGUAGE": "ja:en", "LC_TIME": "en_GB.UTF-8"},
    {"LC_ALL": "tr_TR.UTF-8"},
    {"LANG": "no such@locale", "LC_CTYPE": "UTF-8"},
]


def through_run_py(folder):
    """In a clone whose environment is this one, so that nothing is installed."""
    for name in ("run.py", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    (python := folder / ".venv" / "bin" / "python").parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
    python.chmod(0o700)
    stamp = hashlib.sha256((folder / "pyproject.toml").read_bytes() + bytes(folder.resolve()))
    (folder / ".venv" / "installed-app").write_text(stamp.hexdigest())
    return [sys.executable, folder / "run.py"]


WAYS_IN = {
    "run.py": through_run_py,
    "module": lambda _: TRAYNOTIFY,
    "script": lambda _: [Path(sys.executable).with_name("traynotify")],
    "at login": lambda _: [sys.executable, "-P", "-m", "traynotify", "--at-login"],
    "launcher": lambda _: [sys.executable, "-P", "-m", "traynotify", "--launcher"],
}
# The ways in join within a few lines, so each zone and locale takes one of them.
CASES = [*zip([*WAYS_IN] * 2, ZONES, LOCALES, strict=False)]


@pytest.mark.parametrize(("way", "zone", "locale"), CASES, ids=str)
def test_it_launches(launch, tmp_path, way, zone, locale):
    name, offsets = ZONES[zone]
    env = {"TZ": name, **locale}
    app = launch(SETTINGS, command=WAYS_IN[way](tmp_path), **env).ready()
    assert in_a_process("remind", "water", **env).code == 0
    app.line("[water]")
    status = in_a_process("status", "--json", **env).json
    coming = datetime.fromisoformat(status["reminders"]["Tée"]["next"])
    assert coming.utcoffset() / timedelta(hours=1) in offsets
    assert (in_a_process("quit", **env).code, app.wait()) == (0, 0)
    assert app.count("Traceback") == app.count("Warning") == 0
    assert "Traceback" not in "".join(each.read_text() for each in tmp_path.rglob("*.log"))
