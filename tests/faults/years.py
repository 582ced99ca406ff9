"""Plays years of random use, with the rules' invariants checked all along.

python -m tests.faults.years [--years 20] [--jobs 2]
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor

from tests.core.random_use import use_at_random


def one_year(seed):
    try:
        player = use_at_random(seed, days=365)
    except AssertionError as error:
        raise AssertionError(f"seed {seed}: {error}") from error
    shown = sum(each.event == "shown" for each in player.happenings)
    return shown, len(player.endings), player.present_for.total_seconds() / 3600 / 365


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--years", type=int, default=20)
    parser.add_argument("--jobs", type=int, default=2)
    options, began = parser.parse_args(), time.monotonic()
    with ProcessPoolExecutor(options.jobs) as pool:
        shown, ended, hours = map(sum, zip(*pool.map(one_year, range(options.years)), strict=True))
    print(
        f"{options.years} years, {hours / options.years:.1f} hours a day at the computer, "
        f"{shown} reminders, {ended} occurrences, no invariant broken, {time.monotonic() - began:.0f} s"
    )


if __name__ == "__main__":
    main()
