"""Time and memory of tasks and checks at the usual size, and at ten times that. Linux only.

python -m tests.benchmarks.scale [--runs 3]

Ten times is 200 checks and 5,000 tasks. Each figure is the least of its runs, in a process
forked from a warm one, so start-up does not flatter the ratio.
"""

import argparse
import json
import os
import re
import shutil
import sys
import time
from functools import partial
from pathlib import Path

from tests.benchmarks.bytecode import keep_bytecode
from tests.faults import forking
from tests.running import write_settings

TIMES = 10
NOISE = 1.1
LEAST_KIB = 1024
"""Less than this fits in what the process had allocated already, and makes no ratio."""

JOBS = ("tasks --all", "tasks add milk", "tasks archive", "check", "check lint", "check simulate")


def furnish(home, times):
    forking.refill(home)
    os.chdir(home)
    write_settings(home, {"tasks": {"folder": str(home)}})
    tasks = (
        f"- [{' x'[n % 5 == 0]}] task {n} @due:2026-0{1 + n % 9}-15\n" for n in range(500 * times)
    )
    (home / "todo.md").write_text("".join(tasks))
    checks = [
        {"name": f"c{n}", "command": "echo 1", "warn": "> 80", "every": "30m"}
        for n in range(20 * times)
    ]
    (home / "heartbeat.yaml").write_text(
        json.dumps({"health": checks, "settings": {"output": "off"}})
    )
    return run("check trust --yes")


def run(line):
    result = forking.command(line)
    assert result.code in (0, 2, 3), result  # an alert, or that the app is not running
    assert not result.err.strip(), result.err
    return 0


def kib(key):
    return int(re.search(rf"{key}:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def measure(home, job):
    """Milliseconds of processor time, and how many KiB the peak of memory rose."""
    reader, writer = os.pipe()

    def child():
        os.chdir(home)
        before, began = kib("VmRSS"), time.process_time()
        run(job)
        os.write(
            writer,
            json.dumps([1000 * (time.process_time() - began), kib("VmHWM") - before]).encode(),
        )
        return 0

    assert forking.wait(forking.fork(child)) == 0, job
    os.close(writer)
    with open(reader) as pipe:
        return json.load(pipe)


def measure_all(home, times, runs):
    # In a child, so that no job finds memory ready for it.
    assert forking.wait(forking.fork(partial(furnish, home, times))) == 0
    pristine = shutil.copytree(home, home.with_name(f"times-{times}"))

    def afresh(job):
        forking.refill(home, pristine)
        return measure(home, job)

    return {
        job: [min(each) for each in zip(*map(afresh, [job] * runs), strict=True)] for job in JOBS
    }


def main():
    keep_bytecode()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    options, too_steep = parser.parse_args(), []
    with forking.scratch_home() as home:
        forking.stop_the_clock()
        forking.warm_up()
        usual, large = map(partial(measure_all, home, runs=options.runs), (1, TIMES))
    print(f"{'':32}{'ms':>7}{'x10':>7}{'ratio':>7}{'KiB':>9}{'x10':>7}{'ratio':>7}")
    for job in JOBS:
        (ms, memory), (large_ms, large_memory) = usual[job], large[job]
        ratios = large_ms / ms, large_memory / max(memory, LEAST_KIB)
        print(
            f"{job:32}{ms:7.0f}{large_ms:7.0f}{ratios[0]:7.1f}{memory:9}{large_memory:7}{ratios[1]:7.1f}"
        )
        too_steep += [job] * (max(ratios) > TIMES * NOISE)
    sys.exit(f"These grow faster than the job: {', '.join(too_steep)}" if too_steep else 0)


if __name__ == "__main__":
    main()
