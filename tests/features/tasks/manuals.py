"""Runs the examples in docs/."""

import re
import shlex
from pathlib import Path

from traynotify.cli.main import run


def manual(name):
    return (Path(__file__).parents[3] / "docs" / name).read_text(encoding="utf-8")


def type_along(text, capsys):
    """Each command in the first console block must work, and print the lines shown under it."""
    steps = re.search(r"```console\n(.*?)```", text, re.DOTALL)[1].split("$ traynotify ")[1:]
    assert steps
    for step in steps:
        command, *expected = step.splitlines()
        assert run(shlex.split(command)) == 0, command
        assert set(expected) <= set(capsys.readouterr().out.splitlines()), command
