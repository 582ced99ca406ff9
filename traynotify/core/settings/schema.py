"""Every setting, with its kind and its default. A new one is a line here."""

import datetime
from collections.abc import Mapping
from datetime import time, timedelta
from functools import cache
from typing import Annotated, Literal, get_type_hints
from zoneinfo import ZoneInfo

from msgspec import Struct

from traynotify.core.hours import Hours
from traynotify.core.language.amounts import Amount, Unit
from traynotify.core.reminders.schedule import Repeat, Schedule
from traynotify.core.settings import kinds
from traynotify.core.settings.kinds import Kind, duration
from traynotify.i18n import LANGUAGES

WATER = "water"
WATER_QUESTION = "water_question"
WIND_DOWN = "wind_down"
BEDTIME = "bedtime"
LAST_GLASS = "last_glass"
WAKE = "wake"
CHECK_IN = "check_in"
WEEKLY_SUMMARY = "weekly_summary"
BACK_OFF = "back_off"
PLAN_REVIEW = "shift_review"
EVENING_REMINDERS = (LAST_GLASS, WIND_DOWN, BEDTIME)
SLEEP_REMINDERS = (*EVENING_REMINDERS, WAKE, CHECK_IN, WEEKLY_SUMMARY, BACK_OFF, PLAN_REVIEW)
APP_REMINDERS = (*SLEEP_REMINDERS, WATER_QUESTION)
"""Those that are not under `reminders`. None of the user's may have their names."""
NOTICE_PREFIXES = "check:", "task:", "screen:limit"
"""No reminder may be named so, as it could not be told from a notice."""

PRESETS = {WATER: "45m", "eyes": "20m", "stretch": "1h", "posture": "30m"}
"""Reminders that need only be named, with their intervals. Water is there from the start."""
PRESET_BREAKS = {"eyes": "20s", "stretch": "5m"}
"""The guided break that each offers. It is off until the user takes up the offer."""
ICONS = ("auto", "drop", "pill", "eye", "stretch", "bell", "timer", "moon")
LONGEST_SITTING = timedelta(hours=2)


class Setting(Struct, frozen=True):
    kind: Kind
    default: object = None
    """As it would be written in the file. None means that the setting is off until it is set."""


class HoldSettings(Struct, frozen=True):
    dnd: Annotated[bool, Setting(kinds.SWITCH, True)]
    call: Annotated[bool, Setting(kinds.SWITCH, True)]
    fullscreen: Annotated[bool, Setting(kinds.SWITCH, True)]
    sharing: Annotated[bool, Setting(kinds.SWITCH, True)]
    meeting: Annotated[bool, Setting(kinds.SWITCH, True)]
    limit: Annotated[timedelta, Setting(duration("1s", "7d"), "3h")]
    delay: Annotated[timedelta, Setting(duration("1s", "1h"), "1m")]
    typing: Annotated[timedelta, Setting(duration("0s", "1h"), "1m")]
    ignore: Annotated[tuple[str, ...], Setting(kinds.NAMES, ())]


class ReminderSettings(Struct, frozen=True):
    enabled: Annotated[bool, Setting(kinds.SWITCH, True)]
    every: Annotated[timedelta | None, Setting(duration("5s", "7d"))]
    at: Annotated[tuple[time, ...] | None, Setting(kinds.TIMES)]
    date: Annotated[datetime.date | None, Setting(kinds.DATE)]
    repeat: Annotated[Repeat | None, Setting(kinds.REPEAT)]
    until: Annotated[datetime.date | None, Setting(kinds.DATE)]
    days: Annotated[frozenset[int], Setting(kinds.DAYS, "mon-sun")]
    hours: Annotated[Hours | None, Setting(kinds.HOURS)]
    late: Annotated[timedelta, Setting(duration("5s", "24h"), "4h")]
    important: Annotated[bool, Setting(kinds.SWITCH, False)]
    again: Annotated[timedelta | None, Setting(duration("5s", "24h"))]
    title: Annotated[str | None, Setting(kinds.TITLE)]
    message: Annotated[tuple[str, ...], Setting(kinds.TEXTS, ())]
    break_: Annotated[timedelta | None, Setting(kinds.BREAK)]
    sound: Annotated[bool | str | None, Setting(kinds.OWN_SOUND)]
    icon: Annotated[str, Setting(kinds.choice(*ICONS), "auto")]
    phone: Annotated[bool, Setting(kinds.SWITCH, False)]

    @property
    def schedule(self) -> Schedule:
        return Schedule(self.days, self.date, self.repeat, self.until)

    @property
    def is_long(self) -> bool:
        """Whether its interval is about the calendar, and not about sitting."""
        return self.every is not None and self.every > LONGEST_SITTING


class BreakSettings(Struct, frozen=True):
    start: Annotated[Literal["ask", "auto"], Setting(kinds.choice("ask", "auto"), "ask")]
    style: Annotated[
        Literal["card", "screen", "notification"],
        Setting(kinds.choice("card", "screen", "notification"), "card"),
    ]
    firm: Annotated[bool, Setting(kinds.SWITCH, False)]


class TimerSettings(Struct, frozen=True):
    sound: Annotated[bool | str, Setting(kinds.SOUND, True)]


class ScreenSettings(Struct, frozen=True):
    log: Annotated[bool, Setting(kinds.SWITCH, True)]
    limit: Annotated[timedelta | None, Setting(duration("1m", "24h"))]


class SleepSettings(Struct, frozen=True):
    bedtime: Annotated[time | None, Setting(kinds.TIME)]
    weekend_bedtime: Annotated[time | None, Setting(kinds.TIME)]
    wind_down: Annotated[timedelta, Setting(duration("0m", "12h"), "60m")]
    bedtime_reminder: Annotated[bool, Setting(kinds.SWITCH, True)]
    insist: Annotated[bool, Setting(kinds.SWITCH, False)]
    nights: Annotated[frozenset[int], Setting(kinds.DAYS, "mon-sun")]
    last_glass: Annotated[timedelta | None, Setting(duration("1m", "12h"))]
    wake_time: Annotated[time | None, Setting(kinds.TIME)]
    weekend_wake_time: Annotated[time | None, Setting(kinds.TIME)]
    check_in: Annotated[bool, Setting(kinds.SWITCH, False)]
    weekly_summary: Annotated[bool, Setting(kinds.SWITCH, False)]
    diary: Annotated[bool, Setting(kinds.SWITCH, False)]
    phone: Annotated[bool, Setting(kinds.SWITCH, False)]
    wind_down_message: Annotated[tuple[str, ...], Setting(kinds.TEXTS, ())]
    bedtime_message: Annotated[tuple[str, ...], Setting(kinds.TEXTS, ())]

    @property
    def insists(self) -> bool:
        return self.insist and self.bedtime_reminder

    def before_bedtime(self) -> dict[str, timedelta]:
        """The evening reminders that are on, with how long before bedtime each comes."""
        offsets = {LAST_GLASS: self.last_glass, WIND_DOWN: self.wind_down}
        at_bedtime = {BEDTIME: timedelta(0)} if self.bedtime_reminder else {}
        return {name: offset for name, offset in offsets.items() if offset} | at_bedtime


class WaterSettings(Struct, frozen=True):
    log: Annotated[bool, Setting(kinds.SWITCH, True)]
    glass: Annotated[float, Setting(kinds.GLASS, "250 ml")]
    unit: Annotated[Unit, Setting(kinds.choice("ml", "oz"), "ml")]
    goal: Annotated[Amount | None, Setting(kinds.GOAL)]
    stop_at_goal: Annotated[bool, Setting(kinds.SWITCH, False)]
    stop_before_bed: Annotated[timedelta | None, Setting(duration("0m", "12h"))]
    day_starts: Annotated[time, Setting(kinds.TIME, "04:00")]

    @property
    def goal_ml(self) -> float | None:
        return self.goal.in_ml(self.glass) if self.goal else None


class CalendarSettings(Struct, frozen=True):
    owner: Annotated[str | None, Setting(kinds.MAIL_ADDRESS)]
    ignore: Annotated[tuple[str, ...], Setting(kinds.NAMES, ())]
    tentative: Annotated[bool, Setting(kinds.SWITCH, True)]


class PhoneSettings(Struct, frozen=True):
    after: Annotated[timedelta, Setting(duration("10s", "12h"), "5m")]
    titles: Annotated[bool, Setting(kinds.SWITCH, False)]


class TaskSettings(Struct, frozen=True):
    folder: Annotated[str | None, Setting(kinds.FOLDER)]
    stale_after: Annotated[timedelta, Setting(duration("1h", "365d"), "3d")]
    daily_reset: Annotated[bool, Setting(kinds.SWITCH, False)]


class Settings(Struct, frozen=True):
    hours: Annotated[Hours, Setting(kinds.HOURS, "08:00-23:00")]
    days_off: Annotated[frozenset[datetime.date] | None, Setting(kinds.DAYS_OFF)]
    zone: Annotated[ZoneInfo | None, Setting(kinds.ZONE)]
    snooze: Annotated[timedelta, Setting(duration("1s", "24h"), "10m")]
    away_after: Annotated[timedelta, Setting(duration("5s", "24h"), "5m")]
    sound: Annotated[bool | str, Setting(kinds.SOUND, False)]
    language: Annotated[str, Setting(kinds.choice("auto", *LANGUAGES), "auto")]
    clock: Annotated[str, Setting(kinds.choice("auto", "12", "24"), "auto")]
    hold: HoldSettings
    reminders: Mapping[str, ReminderSettings]
    timer: TimerSettings
    break_: BreakSettings
    screen: ScreenSettings
    water: WaterSettings
    sleep: SleepSettings
    calendar: CalendarSettings
    tasks: TaskSettings
    phone: PhoneSettings

    def hours_of(self, reminder: ReminderSettings) -> Hours:
        return (reminder.hours or self.hours).only_on(reminder.days)

    def messages_of(self, name: str) -> tuple[str, ...]:
        """Those that the user wrote."""
        own = self.reminders.get(name)
        sleep = {WIND_DOWN: self.sleep.wind_down_message, BEDTIME: self.sleep.bedtime_message}
        return own.message if own else sleep.get(name, ())

    def is_personal(self, name: str) -> bool:
        """Whether its pop-up has words that are not for others to read."""
        own = self.reminders.get(name)
        is_built_in = name in (PRESETS if own else APP_REMINDERS)
        return bool(
            not is_built_in or self.messages_of(name) or (own and (own.title or own.important))
        )

    def sound_of(self, name: str) -> bool | str:
        own = self.reminders.get(name)
        return self.sound if own is None or own.sound is None else own.sound


@cache
def members(section: type[Struct]) -> Mapping[str, Setting | type[Struct]]:
    """A section's settings and subsections. `reminders` holds one section for each name."""
    fields = get_type_hints(section, include_extras=True)
    hints = {name.removesuffix("_"): hint for name, hint in fields.items()}  # `break` is a keyword
    return {
        name: ReminderSettings if name == "reminders" else getattr(hint, "__metadata__", [hint])[0]
        for name, hint in hints.items()
    }


def dotted_keys(reminder: str = WATER) -> list[str]:
    """Every key, with one reminder standing for all of them."""
    keys = []
    for name, member in members(Settings).items():
        if isinstance(member, Setting):
            keys.append(name)
        else:
            prefix = f"{name}.{reminder}" if member is ReminderSettings else name
            keys += [f"{prefix}.{key}" for key in members(member)]
    return keys
