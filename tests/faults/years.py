"""Plays years of random use, with the rules' invariants checked all along.

python -m tests.faults.years [--years 10] [--jobs 2]
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor

from tests.core.random_use import use_at_random

USERS_A_YEAR, DAYS = 5, 73


def one_user(seed):
    try:
        player = use_at_random(seed, days=DAYS)
    except AssertionError as error:
        raise AssertionError(f"seed {seed}: {error}") from error
    shown = sum(each.event == "shown" for each in player.happenings)
    return shown, len(player.endings), player.present_for.total_seconds() / 3600 / 365


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--years", type=int, default=10)
    parser.add_argument("--jobs", type=int, default=2)
    options, began = parser.parse_args(), time.monotonic()
    with ProcessPoolExecutor(options.jobs) as pool:
        shown, ended, hours = map(
            sum, zip(*pool.map(one_user, range(options.years * USERS_A_YEAR)), strict=True)
        )
    print(
        f"{options.years} years, {hours / options.years:.1f} hours a day at the computer, "
        f"{shown} reminders, {ended} occurrences, no invariant broken, {time.monotonic() - began:.0f} s"
    )


if __name__ == "__main__":
    main()
