"""Dates as the pages show them, and times as their fields hold them."""

from datetime import date, time

from traynotify.core import wording
from traynotify.core.localtime import DAY
from traynotify.core.parsing import write_time
from traynotify.i18n import N_, _, conventions, language

_MONTHS = (
    *(N_("Jan"), N_("Feb"), N_("Mar"), N_("Apr"), N_("May"), N_("Jun")),
    *(N_("Jul"), N_("Aug"), N_("Sep"), N_("Oct"), N_("Nov"), N_("Dec")),
)


def month_name(day: date) -> str:
    return _(_MONTHS[day.month - 1])


def month_and_year(day: date) -> str:
    return _("{month} {year}").format(month=month_name(day), year=day.year)


def day_and_month(day: date) -> str:
    return _("{day} {month}").format(day=day.day, month=month_name(day))


def named_day(day: date) -> str:
    return _("{weekday}, {date}").format(
        weekday=wording.weekday(day.weekday()), date=day_and_month(day)
    )


def span(first: date, last: date, today: date) -> str:
    text = " – ".join(map(day_and_month, sorted({first, last})))
    return text if last.year == today.year else f"{text} ({last.year})"


def days_from(first: date, last: date) -> list[date]:
    return [first + offset * DAY for offset in range((last - first).days + 1)]


def week_order() -> list[int]:
    return [(conventions().first_weekday + offset) % 7 for offset in range(7)]


def typed_time(at: time, *, twelve_hours: bool = False) -> str:
    """On the user's clock, and short enough for a field. `typed.clock` reads it back."""
    if at.second or not (twelve_hours or conventions().twelve_hours):
        return write_time(at)
    minutes = f":{at.minute:02}" if at.minute or language() != "en" else ""
    return half_days()[at.hour >= 12].format(time=f"{at.hour % 12 or 12}{minutes}")


def half_days() -> tuple[str, str]:
    return ("{time}am", "{time}pm") if language() == "en" else (_("{time} AM"), _("{time} PM"))


def example_range() -> str:
    return f"{typed_time(time(9))}-{typed_time(time(18))}"
