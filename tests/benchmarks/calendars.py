"""Time reading a calendar of 5,000 events over ten years, and hostile ones. Prints a Markdown table.

    python tests/benchmarks/calendars.py

Each figure is the processor time and peak memory of one whole process, start-up included, on Linux.
Exits with 1 if a month of the large calendar takes over 5 seconds.
"""

import subprocess
import sys
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

BUDGET = 5.0
CHILD = """
import datetime, pathlib, sys, time
from traynotify.core.errors import UserError
from traynotify.features.calendar import model, scanning

content, days = pathlib.Path(sys.argv[1]).read_bytes(), int(sys.argv[2])
try:
    if days:
        from traynotify.features.calendar.reader import read_calendar

        first = datetime.date(2026, 1, 1) - datetime.timedelta(days)
        reading = read_calendar(content, model.Query(first, days, "Europe/Berlin"))
        print(f"{len(reading.meetings)} meetings, {len(reading.warnings)} warnings")
    else:
        print(scanning.digest(content)[:8])
except UserError:
    print("refused")
status = pathlib.Path("/proc/self/status").read_text()
print(time.process_time(), status.partition("VmHWM:")[2].split()[0])
"""


def event(number, rule=""):
    start = datetime(2016, 1, 1, 8 + number % 9) + timedelta(number * 3653 // 5000)
    guests = (f"ATTENDEE;PARTSTAT=ACCEPTED:mailto:guest{n}@example.org\r\n" for n in range(5))
    return (
        f"BEGIN:VEVENT\r\nUID:{number}\r\nDTSTAMP:20260101T000000Z\r\nSUMMARY:Meeting\r\n"
        f"DTSTART;TZID=Europe/Berlin:{start:%Y%m%dT%H%M%S}\r\n"
        f"DTEND;TZID=Europe/Berlin:{start:%Y%m%dT%H}3000\r\n{rule and 'RRULE:FREQ='}{rule}\r\n"
        "DESCRIPTION:" + "\r\n ".join(["words " * 12] * 8) + f"\r\n{''.join(guests)}END:VEVENT\r\n"
    )


def measure(label, path, days):
    command = [sys.executable, "-c", CHILD, path, str(days)]
    result, used = subprocess.check_output(command, text=True).splitlines()
    seconds, memory = map(float, used.split())
    size = path.stat().st_size / 2**20
    print(f"| {label} | {size:.1f} MiB | {seconds:.1f} s | {memory / 1024:.0f} MiB | {result} |")
    return seconds


def main():
    # One in ten repeats, and half of those without end.
    rules = {0: "WEEKLY", 20: "MONTHLY", 40: "YEARLY", 60: "DAILY;INTERVAL=3", 80: "WEEKLY"}
    rules |= dict.fromkeys(range(10, 100, 20), "WEEKLY;COUNT=20")
    large = [event(number, rules.get(number % 100, "")) for number in range(5000)]
    cases = [
        ("5,000 events, 31 days", large, 31),
        ("5,000 events, 365 days", large, 365),
        ("5,000 events, the digest", large, 0),
        (
            "30,000 events, 31 days",
            [event(n % 5000).replace("UID:", f"UID:{n}") for n in range(30_000)],
            31,
        ),
        ("every second", [event(0, "SECONDLY")], 31),
        ("every 30 February", [event(0, "DAILY;BYMONTH=2;BYMONTHDAY=30")], 31),
        ("nothing but short lines", ["UID:1\n" * 1000] * 5500, 31),
    ]
    print("| | file | time | memory | result |\n| --- | --- | --- | --- | --- |")
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "calendar.ics")
        for label, events, days in cases:
            with path.open("w", newline="") as file:
                file.writelines(["BEGIN:VCALENDAR\r\n", *events, "END:VCALENDAR\r\n"])
            seconds.append(measure(label, path, days))
    if seconds[0] > BUDGET:
        sys.exit(f"A month of 5,000 events took over {BUDGET} seconds")


if __name__ == "__main__":
    main()
