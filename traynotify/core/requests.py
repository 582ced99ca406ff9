"""From a command's words to its event, so that a scenario's step means what the command means."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, time, timedelta

from msgspec.structs import replace

from traynotify.core import events
from traynotify.core.clock.localtime import DAY, day_of, on_day
from traynotify.core.context import Context
from traynotify.core.engine import Engine
from traynotify.core.errors import UserError
from traynotify.core.language.amounts import checked, parse_amount
from traynotify.core.language.meaning import check_length
from traynotify.core.language.parsing import (
    named_day,
    normalise,
    other_half,
    parse_date,
    parse_duration,
    parse_switch,
    parse_time,
    two_meanings,
    write_clearly,
)
from traynotify.core.language.text import matching_name
from traynotify.core.reminders.base import Reminder
from traynotify.core.reminders.interval import Interval
from traynotify.core.settings.kinds import BREAK, Kind, duration
from traynotify.core.settings.reading import LONGEST_NAME
from traynotify.i18n import _

VERBS = ("done", "snooze", "reset", "remind", "pause", "resume", "quiet", "drink", "skip", "timer")

NO_GLASS = "--no-glass"

Answer = events.Done | events.Snooze

_SNOOZE = duration("1s", "24h")
_PAUSE = duration("1s", "365d")
TIMER = duration("1s", "7d")
_PART_OF_A_TIME = r"(?i)^(?:[0-9½]|[ap]\.?m\b|o.clock|and )|\b(?:at|till|until|hours?)$"
"""What is left of `5 pm`, `1 30` or `leave at 5` without the number, and so is no name."""


def event_for(verb: str, words: Sequence[str], context: Context) -> events.Event:
    text, settings = " ".join(words), context.settings
    match verb:
        case "done":
            name = " ".join(word for word in words if word != NO_GLASS)
            return events.Done((name,) if name else (), with_glass=NO_GLASS not in words)
        case "snooze":
            return _snooze(words, context)
        case "remind":
            return events.Remind(text or None)
        case "pause":
            return _pause(normalise(text), context)
        case "timer":
            return timer(words, context)
        case "break":
            return guided_break(words, context)
        case "quiet":
            return events.Quiet(parse_switch(text))
        case "drink":
            water = settings.water
            return events.Drink(
                checked(parse_amount(text, water.unit).in_ml(water.glass), text)
                if text
                else water.glass
            )
        case "skip":
            return events.Skip(parse_date(text) if text not in ("", "tonight") else None)
        case "reset" | "resume" if not words:
            return events.Reset() if verb == "reset" else events.Resume()
    raise UserError(_("{verb} takes no arguments.").format(verb=verb))


def for_the_latest(event: Answer, engine: Engine) -> Answer:
    """A key bound to `done` means the pop-up on screen, even if the menu does not list it."""
    is_open = engine.holds.running and not event.names
    return replace(event, names=engine.latest_unlisted()) if is_open else event


def comes_to_nothing(event: events.Event, engine: Engine) -> bool:
    if isinstance(event, events.Snooze):
        return all(_is_at_rest(each, engine) for each in engine.targets(event.names))
    return isinstance(event, events.Remind) and not engine.holds.running


def _is_at_rest(reminder: Reminder, engine: Engine) -> bool:
    """It starts afresh when the pause ends or its hours begin, so a snooze would be lost."""
    if type(reminder) is not Interval or reminder.is_open():
        return False
    return events.Hold.PAUSED in engine.holds.on(reminder.passes()) or not reminder.span()


def _snooze(words: Sequence[str], context: Context) -> events.Snooze:
    """Either part may be missing, and a duration may be several words: `water 1 h`."""
    name, length = _name_and_length(words, context)
    return events.Snooze(
        (name,) if name else (),
        _length(_SNOOZE, length, context) if length else None,
        from_now=length.startswith("until "),
    )


def guided_break(words: Sequence[str], context: Context) -> events.StartBreak | events.LeaveBreak:
    if (word := " ".join(words).lower()) in ("skip", "later"):
        return events.LeaveBreak(later=word == "later")
    name, length = _name_and_length(words, context)
    check_length(length)
    return events.StartBreak(name, BREAK.read(length) if length else None)


def _name_and_length(words: Sequence[str], context: Context) -> tuple[str, str]:
    """A name may be several words too. `tea 2` is two minutes for `tea`, if there is one."""
    known = {*context.settings.reminders, *context.state.timers}
    splits = [
        (" ".join(words[:size]), " ".join(words[size:]))
        for size in range(1, min(len(words), LONGEST_NAME) + 1)
    ]
    named = [(name, rest) for name, rest in splits if matching_name(name, known)]
    if not _is_length(" ".join(words)):  # the name may come last, as a timer's may
        named += [(rest, head) for head, rest in splits if rest and matching_name(rest, known)]
    whole = [(name, rest) for name, rest in named if not rest or _is_length(rest)]
    misspelt = [(name, rest) for name, rest in splits[:1] if name[:1].isalpha() and name != "until"]
    return next(iter(whole + named + misspelt), ("", " ".join(words)))


def timer(words: Sequence[str], context: Context) -> events.StartTimer:
    """`20m tea`, `tea 1 h 30 min` or `until 17:00 leave`: the longest length at either end, and a name."""
    text = " ".join(words)
    normalise(text)  # refuses what is too long to try every split of
    words = text.split()
    splits = [
        split
        for size in range(len(words), 0, -1)
        for split in ((words[:size], words[size:]), (words[-size:], words[:-size]))
    ]
    # In `2 eggs 5m`, the bare number belongs to the name.
    for length, name in sorted(splits, key=lambda split: "".join(split[0]).isdigit()):
        is_cut_short = "".join(length).isdigit() and re.search(_PART_OF_A_TIME, " ".join(name))
        if _is_length(" ".join(length)) and not is_cut_short:
            return events.StartTimer(_length(TIMER, " ".join(length), context), " ".join(name))
    raise UserError(_("Say how long, such as 20m."), "timer 20m tea")


def _is_length(text: str) -> bool:
    with suppress(UserError):
        (parse_time if text.startswith("until ") else parse_duration)(text.removeprefix("until "))
        return True
    return False


def _length(kind: Kind, text: str, context: Context) -> timedelta:
    """`20m`, or `until 17:00`."""
    if not text.startswith("until "):
        check_length(text, may_be_until=True)
        length: timedelta = kind.read(text)
        return length

    def until(at: time) -> timedelta:
        today = day_of(context.now, context.zone)
        ends = (on_day(day, at, context.zone) for day in (today, today + DAY))
        return next(end for end in ends if end > context.now) - context.now

    at = parse_time(clock := text.removeprefix("until "))
    if (other := other_half(clock)) and until(other) < until(at):
        raise two_meanings(clock, write_clearly(other), write_clearly(at))
    return until(at)


def _day_of_pause(text: str, context: Context) -> date | None:
    """A weekday is the next of that name whose morning is still ahead."""
    morning = context.hours.next_morning(context.now, context.zone)
    if day := named_day(text, day_of(context.now, context.zone), morning):
        return day
    looks_like_a_date = "-" in text or "/" in text or text.count(".") > 1
    return parse_date(text) if looks_like_a_date and not text.endswith(("m", "m.")) else None


def _pause(text: str, context: Context) -> events.Pause:
    rest = text.removeprefix("until ").removeprefix("for ")
    if rest in ("tomorrow", "morning"):
        return events.Pause(until_morning=True)
    if rest in ("", "resumed"):
        return events.Pause()
    if text.startswith("until ") and (day := _day_of_pause(rest, context)):
        return events.Pause(until_day=day)
    return events.Pause(_length(_PAUSE, text.removeprefix("for "), context))
