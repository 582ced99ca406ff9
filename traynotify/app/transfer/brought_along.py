"""The files of the tools that people come from: a sleep diary, and a water reminder's state."""

from collections.abc import Iterable
from datetime import date, datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Struct

from traynotify.core.clock.localtime import DAY, night_of, with_fixed_offset
from traynotify.core.errors import UserError, why_unfit
from traynotify.core.language.parsing import parse_date, quoted
from traynotify.core.language.text import plain
from traynotify.core.sleep import diary
from traynotify.i18n import _
from traynotify.store.history.plain import Plain

MAX_NAMED = 10


class _SleepRecord(Struct):
    date: str = ""
    """The goodnight's own, even after midnight. So it counts only where both times are missing."""
    timezone: str | None = None
    goodnight_at: datetime | None = None
    morning_at: datetime | None = None
    sleep_latency_minutes: int | None = None
    night_awake_minutes: int | None = None
    rested_score: int | None = None


def read(document: object, path: Path) -> tuple[Plain, list[str]] | None:
    """Its records, and what is left out. None if it is no such file."""
    if isinstance(document, dict) and "lastWaterReminder" in document:
        message = _(
            "{path} holds a water reminder's last time, in Unix seconds. It has no history to bring."
        )
        raise UserError(message.format(path=path))
    entries = document if isinstance(document, list) else [document]
    if any(
        isinstance(each, dict) and each.keys() & {"goodnight_at", "morning_at"} for each in entries
    ):
        return _sleep_diary(entries, path)
    return None


def _sleep_diary(entries: list[Any], path: Path) -> tuple[Plain, list[str]]:
    month, left_out, unknown = Plain(drinks=[]), [], dict[str, None]()
    for number, entry in enumerate(entries, 1):
        try:
            day, night = _night(msgspec.convert(entry, _SleepRecord, strict=False))
            if month.nights.setdefault(day, night) != night:
                raise UserError(_("An earlier record is about the same night."))
        except (UserError, ValueError, OverflowError, msgspec.ValidationError) as error:
            message = _("{path}, record {number} is left out: {reason}")
            left_out.append(
                message.format(path=path, number=number, reason=plain(why_unfit(error)))
            )
        else:
            filled = (key for key, value in entry.items() if value not in (None, ""))
            unknown |= {key: None for key in filled if key not in _SleepRecord.__struct_fields__}
    if not month.nights:
        raise UserError(left_out[0])
    if (more := len(left_out) - MAX_NAMED) > 0:
        left_out[MAX_NAMED:] = [_("More records that are left out: {n}.").format(n=more)]
    return month, [*left_out, *without_a_place(unknown)]


def _night(record: _SleepRecord) -> tuple[date, diary.Night]:
    goodnight, morning = (
        at and _placed(at, record.timezone) for at in (record.goodnight_at, record.morning_at)
    )
    night = diary.Night(
        goodnight,
        morning,
        record.sleep_latency_minutes,
        record.night_awake_minutes,
        record.rested_score,
    )
    if goodnight and goodnight.tzinfo:
        return night_of(goodnight, goodnight.tzinfo), diary.checked(night)
    return morning.date() - DAY if morning else parse_date(record.date), diary.checked(night)


def _placed(at: datetime, zone_name: str | None) -> datetime:
    """With the offset of the place where it was recorded."""
    try:
        zone = ZoneInfo(zone_name or "")
    except (KeyError, ValueError, OSError):
        if at.tzinfo:
            return at
        message = _("{value} has no offset, and no known time zone. Add one, such as +01:00.")
        raise UserError(message.format(value=quoted(at.isoformat()))) from None
    return with_fixed_offset(at.astimezone(zone) if at.tzinfo else at.replace(tzinfo=zone))


def without_a_place(keys: Iterable[str]) -> list[str]:
    named = plain(", ".join(keys))
    return [_("These have no place here, and are left out: {keys}.").format(keys=named)] * bool(
        named
    )
