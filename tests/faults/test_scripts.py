"""A small run of each long script. They fork, and so get a process of their own."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and /proc")


def script(name, *options):
    command = [sys.executable, "-m", f"tests.faults.{name}", *options]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_write_that_fails_at_any_step_leaves_the_old_or_the_new():
    assert " 0 went wrong" in script(
        "writes", "--without-app", "--only", "settings", "drink", "tick-task", "restore", "migrate"
    )


def test_kills_lose_and_double_nothing():
    assert "nothing lost or doubled" in script("kills", "--kills", "40")


def test_input_past_each_limit_is_refused_under_a_memory_cap():
    from tests.faults.limits import CASES

    assert f"{len(CASES)} of {len(CASES)} refused" in script("limits", "--untimed")
