"""Writes heartbeat files and runs `traynotify check`, with commands that work on every system."""

import sys
from pathlib import Path

import pytest
import yaml

from tests.running import Result
from traynotify.cli.main import run
from traynotify.features.checks.file.reader import parse_heartbeat

CAT = "type" if sys.platform == "win32" else "cat"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")


class User:
    def __init__(self, folder, capsys):
        self.folder, self._capsys = folder, capsys
        self.file = folder / "heartbeat.yaml"

    def write(self, *health, collectors=(), **settings):
        document = {"health": list(health), "collectors": list(collectors), "settings": settings}
        self.file.write_text(yaml.safe_dump(document), encoding="utf-8")

    def printing(self, name, text, **keys):
        """An entry whose command prints `text`. Call it again to change what that prints."""
        (self.folder / f"{name}.txt").write_text(text, encoding="utf-8")
        return {"name": name, "command": f"{CAT} {name}.txt", **keys}

    def script(self, name, code, **keys):
        """An entry whose command is this Python program."""
        (self.folder / f"{name}.py").write_text(code, encoding="utf-8")
        return {"name": name, "command": f'"{sys.executable}" -I -S {name}.py', **keys}

    def traynotify(self, *arguments):
        code = run([str(each) for each in arguments])
        return Result(code, *self._capsys.readouterr())

    def check(self, *arguments):
        return self.traynotify("check", *arguments)

    def results(self, *arguments):
        return {entry["name"]: entry for entry in self.check("--json", *arguments).json["checks"]}

    def result(self, entry):
        """The level and summary of one entry, run alone."""
        self.write(entry)
        found = self.results()[entry["name"]]
        return found["level"], found["summary"]


def read(text):
    return parse_heartbeat(text.encode() if isinstance(text, str) else text, Path("heartbeat.yaml"))


def one_check(**keys):
    return read(yaml.safe_dump({"health": [{"name": "disk", "command": "x", **keys}]})).checks[0]
