"""What a new user does, in Chromium."""

import json
import random
import sys

import pytest

from tests.window.browsing import drag, enter, held, press, see
from tests.window.visitor import choose, setting
from traynotify.store.files import MIB

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it writes a login entry")


def test_the_set_up(tab, tmp_path):
    tab.goto("/today")
    tab.get_by_role("link", name="Set up").click()
    for label in ("Eyes", "With a guided break of 20 seconds", "Pills", "Bedtime"):
        tab.get_by_label(label).check()
    enter(tab, "pills.at", "08:00", "20:00")
    press(tab, "Next")
    assert drag(tab, "mon", 9, 17) == "09:00 17:00"  # the first drag draws
    assert drag(tab, "mon", 12, 13) == "09:00 12:00 13:00 17:00"
    press(tab, "Use Monday's hours all week")
    press(tab, "Next")
    tab.get_by_label("Bedtime").and_(tab.locator("[type=time]")).fill("23:30")
    see(tab, "Wind-down at 22:30")
    press(tab, "Yes, remind me")
    press(tab, "Keep a diary")
    for label in ("Start at login", "Show among my applications"):
        tab.get_by_label(label).check()
    press(tab, "Finish")
    see(tab, "You are all set.")
    assert len(list(tmp_path.glob("*/*/traynotify.desktop"))) == 2
    keys = "hours", "sleep.bedtime", "reminders.eyes.break", "reminders.pills.at"
    assert [*map(setting, keys)] == ["09:00-12:00, 13:00-17:00", "23:30", "20s", "08:00, 20:00"]
    assert (setting("reminders.pills.important"), setting("reminders.pills.again")) == (True, "15m")


def test_a_reminder_and_a_conflict_in_the_settings(tab):
    choose({"hours": {"sun": "22:00-06:00"}})
    tab.goto("/settings/reminder")
    tab.get_by_label("Name", exact=True).fill("Rent")
    tab.get_by_label("At set times").check()
    enter(tab, "at", "09:00")
    enter(tab, "repeat", "period", "1", "month")
    tab.get_by_label("Icon").select_option("Pill")
    assert (held(tab, "important"), held(tab, "again")) == ("on", "15 minute")
    tab.get_by_label("Name", exact=True).press("Enter")
    see(tab, "Rent: at 09:00, every month from")
    assert drag(tab, "mon", 4, 6) == ""  # the end of Sunday's night
    assert held(tab, "hours.sun") == "22:00 04:00"
    tab.get_by_label("Snooze for").fill("3")
    choose({"snooze": "7m"})
    press(tab, "Save")
    see(tab, "changed to 7 minutes elsewhere")
    tab.wait_for_timeout(500)  # or it is a double press
    press(tab, "Save")
    see(tab, "Snooze for: 3 minutes")
    press(tab, "Undo")
    see(tab, "Snooze for: 7 minutes")


def test_a_large_backup_is_imported_and_a_wrong_file_is_named(tab, tmp_path):
    choose({"snooze": "3m"})
    drink = {"at": "2026-01-05T12:00:00Z", "day": "2026-01-05", "ml": 300}
    settings = {"snooze": "7m", "sleep": {"bedtime": "22:00"}}
    bulk = random.Random(0).randbytes(2 * MIB).hex()  # too large for any other form, even packed
    backup = json.dumps({"version": 1, "settings": settings, "drinks": [drink], "notes": bulk})
    tab.goto("/history/import")
    for name, text, reply in (
        ("notes.json", "[]", "notes.json cannot be imported"),
        ("backup.json", backup, "Drinks added: 1."),
    ):
        (tmp_path / name).write_text(text)
        tab.get_by_label("File").set_input_files(tmp_path / name)
        press(tab, "Import")
        see(tab, reply)
    see(tab, "Settings taken: Bedtime. Settings skipped, as yours differ: Snooze for.")
