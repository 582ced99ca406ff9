"""Runs atheris on each parser. It needs `pip install atheris`, which has wheels for Linux.

python -m tests.faults.fuzz [--seconds 30] [--only NAME ...]

A finding is any exception but UserError, or an input that takes over a second of processor time.
The run goes on after one, and prints the smallest input that it saw for each place.
"""

import argparse
import io
import os
import re
import sys
import time
import traceback
from contextlib import redirect_stderr
from functools import partial

import atheris

SLOW = 1.0
# A calendar's repeats are bounded by counting lines, of which atheris adds many.
SLOW_FOR = {"calendars": 10.0}
# Values at the edges, which a change of single bytes is slow to come upon.
EDGES = (
    *("0", "-1", "1e999", "9" * 30, "null", "true", "[]", "{}", '""', "[[]]", "\\ud800", "\\u0000"),
    *(
        "0001-01-01",
        "9999-12-31",
        "1970-01-01",
        "2999-12-31",
        "2026-03-29",
        "02-29",
        "24:00",
        "2:30",
    ),
    *(
        "²",
        "٣",
        "\u2028",
        "\x85",
        "\x0c",
        "\r",
        "```",
        "<!--",
        "-->",
        "999999w",
        "+23:59",
        "a" * 300,
    ),
)
VALUE = rb'"[^"]*"|\d{4}-\d\d-\d\d|\d+:\d\d|\[[^][]*\]|\{[^{}]*\}|\w+'


def fuzz(target, seeds, seconds, scratch):
    """Never returns: libFuzzer ends the process."""
    from traynotify.core.errors import UserError

    for number, name in enumerate(("findings", "log"), 1):
        os.dup2(os.open(scratch / name, os.O_WRONLY | os.O_CREAT), number)
    (corpus := scratch / "corpus").mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed.encode())
    os.fsync = lambda descriptor: None  # waiting for the disk finds nothing
    smallest = {}

    def found(place, data):
        if len(data) < smallest.get(place, sys.maxsize):
            smallest[place] = len(data)
            print(f"{place}\t{data!r}", flush=True)

    def try_input(data):
        began = time.process_time()
        try:
            target(data)
        except UserError:
            pass
        except Exception as error:  # noqa: BLE001 - this is what is being looked for
            frames = traceback.extract_tb(error.__traceback__)
            frame = [each for each in frames if each.filename.startswith(os.getcwd())][-1]
            found(
                f"{type(error).__name__} at {os.path.relpath(frame.filename)}:{frame.lineno}", data
            )
        if time.process_time() - began > SLOW_FOR.get(target.__name__, SLOW):
            found("slow", data)

    def mutate(data, most, seed):
        values = list(re.finditer(VALUE, data))
        if seed % 2 or not values:
            return atheris.Mutate(data, most)
        value, edge = values[seed // 2 % len(values)], EDGES[seed // 4096 % len(EDGES)].encode()
        edge = b'"%s"' % edge if value[0].startswith(b'"') and seed % 3 else edge
        return (data[: value.start()] + edge + data[value.end() :])[:most]

    options = [
        f"-max_total_time={seconds}",
        "-max_len=4096",
        "-timeout=120",
        f"-artifact_prefix={corpus}/",
    ]
    atheris.Setup([target.__name__, str(corpus), *options], try_input, custom_mutator=mutate)
    atheris.Fuzz()


def report(name, scratch):
    """Print the findings, and return how many there are."""
    lines, log = ((scratch / file).read_text(errors="replace") for file in ("findings", "log"))
    findings = dict(line.split("\t") for line in lines.splitlines() if "\t" in line)
    if not (runs := re.search(r"Done (\d+) runs", log)):
        findings["the fuzzer stopped"] = log[-2000:]
    print(f"{name}: {runs[1] if runs else 0} inputs, {len(findings)} findings", flush=True)
    for place, data in findings.items():
        print(f"  {place}: {data}", flush=True)
    return len(findings)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=30)
    parser.add_argument("--only", nargs="+", metavar="NAME")
    options, findings = parser.parse_args(), 0
    # The app is imported here and no sooner, so that atheris sees its branches.
    with atheris.instrument_imports(include=["traynotify"]), redirect_stderr(io.StringIO()):
        from tests.faults import forking
        from tests.faults.seeds import TARGETS

        forking.import_commands()
    by_name = {target.__name__: target for target in TARGETS}
    for name in options.only or by_name:
        with forking.scratch_home() as home:
            target = by_name[name]
            forking.wait(
                forking.fork(partial(fuzz, target, TARGETS[target], options.seconds, home.parent))
            )
            findings += report(name, home.parent)
    sys.exit(findings > 0)


if __name__ == "__main__":
    main()
