"""From a command's words to its event, so that a scenario's step means what the command means."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from traynotify.core import events
from traynotify.core.amounts import checked, parse_amount
from traynotify.core.context import Context
from traynotify.core.errors import UserError
from traynotify.core.localtime import DAY, day_of, on_day
from traynotify.core.parsing import (
    normalise,
    parse_date,
    parse_duration,
    parse_switch,
    parse_time,
    parse_weekday,
)
from traynotify.core.settings.kinds import BREAK, duration
from traynotify.core.settings.reading import LONGEST_NAME
from traynotify.core.text import matching_name, plain
from traynotify.i18n import _

VERBS = ("done", "snooze", "reset", "remind", "pause", "resume", "quiet", "drink", "skip", "timer")

_SNOOZE = duration("1s", "24h")
_PAUSE = duration("1s", "365d")
TIMER = duration("1s", "7d")


def event_for(verb: str, words: Sequence[str], context: Context) -> events.Event:
    text, settings = " ".join(words), context.settings
    match verb:
        case "done":
            return events.Done((text,) if text else ())
        case "snooze":
            return _snooze(words, context)
        case "remind":
            return events.Remind(text or None)
        case "pause":
            return _pause(normalise(text), context)
        case "timer":
            return timer(words)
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


def _snooze(words: Sequence[str], context: Context) -> events.Snooze:
    """Either part may be missing, and a duration may be several words: `water 1 h`."""
    name, length = _name_and_length(words, context)
    return events.Snooze((name,) if name else (), _SNOOZE.read(length) if length else None)


def guided_break(words: Sequence[str], context: Context) -> events.StartBreak | events.LeaveBreak:
    if (word := " ".join(words).lower()) in ("skip", "later"):
        return events.LeaveBreak(later=word == "later")
    name, length = _name_and_length(words, context)
    return events.StartBreak(name, BREAK.read(length) if length else None)


def _name_and_length(words: Sequence[str], context: Context) -> tuple[str, str]:
    """A name may be several words too. `tea 2` is two minutes for `tea`, if there is one."""
    known = {*context.settings.reminders, *context.state.countdowns}
    splits = [
        (" ".join(words[:size]), " ".join(words[size:]))
        for size in range(1, min(len(words), LONGEST_NAME) + 1)
    ]
    named = [(name, rest) for name, rest in splits if matching_name(name, known)]
    if not _is_duration(" ".join(words)):  # the name may come last, as a timer's may
        named += [(rest, head) for head, rest in splits if rest and matching_name(rest, known)]
    whole = [(name, rest) for name, rest in named if not rest or _is_duration(rest)]
    misspelt = [(name, rest) for name, rest in splits[:1] if name[:1].isalpha()]
    return next(iter(whole + named + misspelt), ("", " ".join(words)))


def timer(words: Sequence[str]) -> events.StartTimer:
    """`20m tea`, `tea 20m` or `1 h 30 min`: the longest duration at either end, and a name."""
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
        if _is_duration(" ".join(length)):
            return events.StartTimer(TIMER.read(" ".join(length)), " ".join(name))
    raise UserError(_("Say how long, such as 20m."), "timer 20m tea")


def _is_duration(text: str) -> bool:
    with suppress(UserError):
        parse_duration(text)
        return True
    return False


def _day_of_pause(text: str, context: Context) -> date | None:
    """A date, or the next weekday of that name whose morning is still ahead."""
    if (weekday := parse_weekday(text.removeprefix("next "))) is not None:
        first = context.hours.next_morning(context.now, context.zone)
        return first + (weekday - first.weekday()) % 7 * DAY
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
    if text.startswith("until "):
        today, at = day_of(context.now, context.zone), parse_time(rest)
        ends = (on_day(day, at, context.zone) for day in (today, today + DAY))
        return events.Pause(next(end for end in ends if end > context.now) - context.now)
    if ":" in rest:  # 1:30 may be a length or a time of day
        raise UserError(
            _('Write "until {value}" for a time of day, or a duration such as 1h30m.').format(
                value=plain(rest, 20)
            )
        )
    return events.Pause(_PAUSE.read(rest))
