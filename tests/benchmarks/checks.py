"""Time 30 checks against the slowest of them alone, and print a Markdown table.

    python -m tests.benchmarks.checks

The checks sleep from 1 to 2 seconds. Each figure is the median of five runs of the whole
`traynotify check` process, start-up included. Exits with 1 if 30 take over 1.2 times as long as one.
footprint.py has the idle figures, which it takes with no checks.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.bytecode import keep_bytecode

COUNT = 30
RUNS = 5
SLOWEST = 2.0
BUDGET = 1.2


def measure(folder, *arguments):
    """Milliseconds for the process, and for the checks in it."""
    command = [sys.executable, "-m", "traynotify", "check", "--json", *arguments]
    env = os.environ | {"TRAYNOTIFY_HOME": f"{folder}/home"}
    whole, inside = [], []
    for _ in range(RUNS):
        started = time.monotonic()
        ran = subprocess.run(command, cwd=folder, env=env, capture_output=True, check=True)
        whole.append((time.monotonic() - started) * 1000)
        inside.append(json.loads(ran.stdout)["totalMs"])
    return statistics.median(whole), statistics.median(inside)


def main():
    keep_bytecode()
    # The slowest is started last, which is the worst case.
    seconds = [SLOWEST * (1 + n / (COUNT - 1)) / 2 for n in range(COUNT)]
    checks = [
        {"name": f"c{n}", "command": f"sleep {each:.2f}; echo 1", "warn": "> 1"}
        for n, each in enumerate(seconds)
    ]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "heartbeat.yaml").write_text(json.dumps({"health": checks}))
        alone, together = measure(folder, "--run", checks[-1]["name"]), measure(folder)
    ratios = [many / one for many, one in zip(together, alone, strict=True)]
    print("| | whole process | totalMs |\n| --- | --- | --- |")
    print("| the slowest alone | {:.0f} ms | {:.0f} ms |".format(*alone))
    print("| {} checks | {:.0f} ms | {:.0f} ms |".format(COUNT, *together))
    print("| ratio | {:.2f} | {:.2f} |".format(*ratios))
    if max(ratios) > BUDGET:
        sys.exit(f"{COUNT} checks took over {BUDGET} times as long as the slowest one")


if __name__ == "__main__":
    main()
