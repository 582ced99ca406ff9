"""Events that their words leave out: observances, tentative ones, and those with certain titles."""

import pytest

from tests.features.calendar.writing import (
    AT_NINE,
    NINE,
    TITLE,
    calendar,
    days_off,
    event,
    hour,
    meetings,
)
from traynotify.features.calendar.reading.stripping import only_times


@pytest.mark.parametrize(
    ("description", "is_off"),
    [
        ("Public holiday", True),
        (r"Public holiday in Bavaria\, Hesse", True),
        (r"Public holiday\nThe date may change.", True),
        ("Observance of the Monday after", True),
        (r"Leave\nCall me with Google Meet: <a>here</a>", True),
        ("Observance", False),
        ("Obser\r\n vance\\nThese can be hidden.", False),
        (r"Observance in Ohio\NThese can be hidden.", False),
        ("Observance - a day for kites", False),
        ("Observance\\, Christian", False),
        ("Local observance", False),
        (r"Gedenktag\nAusblenden", False),
        (r"Celebración\nEs provisional.\nOcúltalas en Google Calendar &gt\; Festivos", False),
        (r"Merkkipäivä\nPiilota ne: Google Kalenterin asetukset > Suomi", False),
    ],
)
def test_an_observance_is_no_day_off(description, is_off):
    day = event("DTSTART;VALUE=DATE:20260303", f"DESCRIPTION:{description}")
    assert days_off(day, days_off=True) == ["03-03"] * is_off


def test_an_observance_by_its_category():
    kinds = "Holidays", "Holidays,Observance", "Observances"
    days = (event(f"DTSTART:2026030{n}", f"CATEGORIES:{e}") for n, e in enumerate(kinds, 3))
    assert days_off(*days, days_off=True) == ["03-03"]


def test_where_apple_marks_the_holidays_no_other_day_is_off():
    holiday = event("DTSTART:20260303", "X-APPLE-SPECIAL-DAY:WORK-HOLIDAY")
    worked = event("DTSTART:20260307", "X-APPLE-SPECIAL-DAY:ALTERNATE-WORKDAY")
    assert days_off(holiday, event("DTSTART:20260305"), worked, days_off=True) == ["03-03"]


@pytest.mark.parametrize(
    ("title", "counts"),
    [
        ("Team LUNCH!", False),
        ("🍕lunch", False),
        ("Lunchbox review", True),
        ("Focus  ti\r\n me (blocked)", False),
        ("Focus-time", False),
        ("Focus group, on time", True),
        ("De\u0301jeuner", False),
        (r"Tea\, cake", False),
        ("午休1小时", False),
        ("C++ hour", False),
        ("Focus_time", False),
        ("No meetings", False),
        ("İzin", False),
        ("ARA SICAK", False),
        ("दोपहर का भोजन।", False),
        ("भोजनालय", True),
    ],
)
def test_words_in_the_title_leave_an_event_out(title, counts):
    ignored = "Lunch", "focus time", "déjeuner", "tea, cake", "午休", "c++"
    ignored += "no-meetings", "-", "izin", "ara s\u0131cak", "भोजन"
    titled = hour(NINE, "DESCRIPTION:lunch").replace(TITLE, title)
    assert meetings(titled, ignored=ignored) == AT_NINE * counts


def test_a_changed_instance_has_its_own_title_or_else_that_of_its_series():
    def change(day):
        return hour(f":2026030{day}T150000", f"RECURRENCE-ID:2026030{day}T090000", uid="a")

    series = hour(NINE, "RRULE:FREQ=DAILY", uid="a").replace(TITLE, "Lunch")
    untitled = change(4).replace(f"SUMMARY:{TITLE}\r\n", "")
    assert meetings(series, change(3), untitled, ignored=["lunch"]) == ["03-03 15:00-16:00"]


def test_the_copy_has_neither_the_title_nor_the_description():
    texts = f"DESCRIPTION:Observance\\n{TITLE}", f"CATEGORIES:{TITLE}"
    content = calendar(f"SUMMARY:{TITLE}", hour(NINE, *texts))
    assert TITLE.lower() not in repr(only_times(content, "", [TITLE])).lower()


@pytest.mark.parametrize(
    ("part", "is_certain"),
    [
        (hour(NINE, "STATUS:tentative"), False),
        (hour(NINE, "X-MICROSOFT-CDO-BUSYSTATUS:TENTATIVE"), False),
        (hour(NINE, "ATTENDEE;PARTSTAT=TENTATIVE:mailto:me@example.org"), False),
        (hour(NINE, "ATTENDEE;PARTSTAT=TENTATIVE:mailto:you@example.org"), True),
        (f"BEGIN:VFREEBUSY\nFREEBUSY;FBTYPE=BUSY-TENTATIVE{NINE}/PT1H\nEND:VFREEBUSY", False),
    ],
    ids=range(5),
)
def test_tentative_events_count_unless_they_are_left_out(part, is_certain):
    assert meetings(part, owner="me@example.org") == AT_NINE
    assert meetings(part, owner="me@example.org", tentative=False) == AT_NINE * is_certain
