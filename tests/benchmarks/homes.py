"""The homes that the benchmark compares, and its large calendar."""

from datetime import UTC, date, datetime, time, timedelta

from tests.records import add_to
from tests.running import in_a_process, write_settings
from traynotify.core.clock.localtime import DAY, HOUR, MINUTE
from traynotify.core.events import Status
from traynotify.core.sleep.diary import Night
from traynotify.store.history.facts import ScreenDay, Tally
from traynotify.store.history.plain import Plain, PlainDose, PlainDrink
from traynotify.store.history.record import History
from traynotify.store.paths import Folders

DAYS_OF_HISTORY = {"empty": 0, "month": 31, "large": 3653}
SETTINGS = {"hours": "00:00-24:00", "sleep": {"diary": True}}
"""With these hours the work is the same at any time of day."""
DOSES = {f"dose{number}": time(8 + 3 * number) for number in range(5)}
REMINDERS = {f"habit{number}": {"every": f"{60 + 5 * number}m"} for number in range(44)}
REMINDERS |= {name: {"at": f"{at:%H:%M}"} for name, at in DOSES.items()}
# One in ten repeats, and half of those without end.
RULES = {0: "WEEKLY", 20: "MONTHLY", 40: "YEARLY", 60: "DAILY;INTERVAL=3", 80: "WEEKLY"}
RULES |= dict.fromkeys(range(10, 100, 20), "WEEKLY;COUNT=20")


def furnish(home):
    """By its name. All but the empty one have 50 reminders and a calendar of 5,000 events."""
    days = DAYS_OF_HISTORY[home.name]
    write_settings(home, SETTINGS | ({"reminders": REMINDERS} if days else {}))
    # Until something is saved, each command works out the encoding of that file anew.
    assert in_a_process("reset", TRAYNOTIFY_HOME=str(home)).code == 0
    if days:
        add_to(History(Folders(*[home] * 5), may_write=True), lived(days))
        write_calendar(path := home / "work.ics", many_events())
        added = in_a_process("calendar", "add", "work", path, TRAYNOTIFY_HOME=str(home))
        assert added.code == 0, added


def lived(days):
    """For each day until yesterday: eight drinks, six doses, a night, and the day's totals."""
    records = Plain(drinks=[])
    for day in (date.today() - back * DAY for back in range(days, 0, -1)):
        start = datetime.combine(day, time(), UTC)
        records.drinks += [PlainDrink(start + (8 + n) * HOUR, day, 250) for n in range(8)]
        for name, at in (DOSES | {"pills": time(9)}).items():  # a story adds it, and renames it
            due = datetime.combine(day, at, UTC)
            records.occurrences.append(PlainDose(name, day, due, Status.DONE, due + MINUTE, at))
        records.nights[day] = Night(start + 23 * HOUR, start + 31 * HOUR, 15, 5, 3)
        records.answers[day] = {"water": Tally(19, 8, 2), "habit0": Tally(9, 3, 0)}
        records.screen[day] = ScreenDay(20_000, 4000, 6)
    return records


def event(number, rule=""):
    start = datetime(date.today().year - 9, 1, 1, 8 + number % 9)
    start += timedelta(number % 5000 * 3653 // 5000)
    guests = (f"ATTENDEE;PARTSTAT=ACCEPTED:mailto:guest{n}@example.org\r\n" for n in range(5))
    return (
        f"BEGIN:VEVENT\r\nUID:{number}\r\nDTSTAMP:20260101T000000Z\r\nSUMMARY:Meeting\r\n"
        f"DTSTART;TZID=Europe/Berlin:{start:%Y%m%dT%H%M%S}\r\n"
        f"DTEND;TZID=Europe/Berlin:{start:%Y%m%dT%H}3000\r\n{rule and 'RRULE:FREQ='}{rule}\r\n"
        "DESCRIPTION:" + "\r\n ".join(["words " * 12] * 8) + f"\r\n{''.join(guests)}END:VEVENT\r\n"
    )


def many_events(count=5000):
    return (event(number, RULES.get(number % 100, "")) for number in range(count))


def write_calendar(path, events):
    draft = path.with_suffix(".draft")
    with draft.open("w", newline="") as file:
        file.write("BEGIN:VCALENDAR\r\n")
        file.writelines(events)
        file.write("END:VCALENDAR\r\n")
    draft.replace(path)
