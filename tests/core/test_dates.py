"""Times, dates, repeats and days off, as people write them and get them wrong."""

import pytest

from traynotify.core.errors import UserError
from traynotify.core.settings.reading import read_settings


def pills(**keys):
    return {"reminders": {"pills": {"at": "08:00", **keys}}}


@pytest.mark.parametrize(
    ("typed", "tidy"),
    [
        *(
            (pills(at=at), pills(at="08:00, 20:00"))
            for at in ("8am and 8pm", ["20:00", 8], "8:00 20:00")
        ),
        (pills(date="2026-3-4", repeat="fortnightly"), pills(date="2026-03-04", repeat="2 weeks")),
        (pills(repeat="the last Friday of each month"), pills(repeat="last fri")),
        ({"days_off": "2026-03-03 to 2026-03-04"}, {"days_off": ["2026-03-03", "2026-03-04"]}),
    ],
)
def test_a_common_spelling_reads_like_the_tidy_one(typed, tidy):
    assert read_settings(typed) == read_settings(tidy)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (pills(at="08:00, 25:00"), 'pills.at: "25:00" is not a time. Write it like 22:30'),
        (pills(date="2026-02-30"), "pills.date: .* Write it like 2026-03-02"),
        (pills(until="3/4/2026"), "pills.until: .* Write it like 2026-03-02"),
        (pills(date="2026-03-04", until="2026-03-01"), "pills.until: .* Choose a later day"),
        (pills(repeat="2 weeks"), 'pills.repeat: .* Set "date" too'),
        (pills(repeat="0 days"), "Choose from 1 day to 10 years"),
        (pills(repeat="tuesday"), "choose its days"),
        *((pills(repeat=each), 'Write it like "3 days"') for each in ("6th tue", "last day", 3)),
        ({"days_off": ["2026-03-04..2026-03-03"]}, "Put the earlier date first"),
        ({"days_off": "2020-01-01..2090-01-01"}, "Check the years"),
    ],
)
def test_a_mistake_is_named_with_its_fix(settings, message):
    with pytest.raises(UserError, match=message):
        read_settings(settings)


def test_dates_that_never_fall_on_its_days_get_a_warning():
    (warning,) = read_settings(pills(repeat="2nd tue", days="mon"))[1]
    assert "never comes" in warning.cause
