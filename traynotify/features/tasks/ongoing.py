"""ongoing.json: a list of tasks, or an object with one under "tasks"."""

import json
import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from datetime import date, datetime
from typing import Any
from zlib import crc32

from traynotify.core.errors import UserError
from traynotify.core.language.parsing import parse_date, parse_time, quoted
from traynotify.features.tasks import json_layout as layout
from traynotify.features.tasks.lines import ending
from traynotify.features.tasks.model import ONGOING, Parsed, Project, Task, tidy
from traynotify.i18n import _
from traynotify.store.loose_json import parse_object

STATUSES = ("IDLE", "WIP", "WAIT", "BLOCK", "DONE")
UNDER_WAY = ("WIP", "WAIT")
LEAST_MOVEMENT = 5
_MEANT_AS_A_DATE = re.compile(
    r"[0-9]{1,4}([-/.][0-9]{1,4}){2}|(?=.*\b20[0-9]{2}\b).*\b[0-9]{1,2}\b"
)
_DATED = re.compile(r"([0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2})(?:[ T](.*))?")


def parse(text: str) -> Parsed:
    parsed = Parsed()
    for position, entry in enumerate(_entries(text)):
        if isinstance(entry, dict):
            parsed.add(_task(_folded(entry), position, parsed), ONGOING)
        else:
            parsed.warn(ONGOING, position, _('Write it like {"title": "…", "status": "WIP"}.'))
    return parsed


def _entries(text: str) -> list[Any]:
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError):  # the lenient reader is slower, and says what to mend
        is_list = (first := next(layout.tokens(text), None)) and first[0] == "["
        wrapped = f'{{"tasks": {text}\n}}' if is_list else text
        whole = parse_object(wrapped, ONGOING)
    document = _folded(whole) if isinstance(whole, dict) else {"tasks": whole}
    entries = document.get("tasks", None if document else [])
    if not isinstance(entries, list):
        raise UserError(f"{ONGOING}: " + _('It must hold a list of tasks, or {"tasks": [...]}.'))
    return entries


def _folded(entry: dict[str, Any]) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in entry.items()}


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return tidy(str(value)) if isinstance(value, str | int | float) else ""


def _task(entry: dict[str, Any], position: int, parsed: Parsed) -> Task:
    status, eta = _text(entry.get("status")).upper() or "IDLE", _text(entry.get("eta"))
    if status not in STATUSES:
        message = _("{value} is no status. Use one of these: {statuses}.")
        parsed.warn(
            ONGOING, position, message.format(value=quoted(status), statuses=", ".join(STATUSES))
        )
    day = without_year = None
    try:
        if short := re.fullmatch(r"([0-9]{1,2})-([0-9]{1,2})", eta):
            in_a_leap_year = parse_date(f"2024-{short[1]}-{short[2]}")
            without_year = in_a_leap_year.month, in_a_leap_year.day
        elif _MEANT_AS_A_DATE.match(eta):
            day = parse_date(re.split("[ T]", eta)[0])
    except UserError:
        if status in UNDER_WAY:
            message = _("{value} is not a date. Write it like 2026-03-02.")
            parsed.warn(ONGOING, position, message.format(value=quoted(eta)))
    listed = entry.get("history")
    steps = listed if isinstance(listed, list) else [listed]
    history = [_folded(step) for step in steps if isinstance(step, dict)]
    created, own_id = _moment(entry.get("created")), _text(entry.get("id"))
    updated = _moment(entry.get("updated"))
    times = [created, updated, *(_moment(step.get("time")) for step in history)]
    if _text(entry.get("updated")) and not updated:
        times = []  # the others may be older, and would make it look stalled
    project = Project(
        own_id=own_id,
        status=status,
        created=created,
        touched=tuple(filter(None, times)),
        eta_without_year=without_year,
        is_stuck=_is_stuck(history[-3:]),
        digest=0 if any(times) else _digest([entry, *history]),
    )
    title = _text(entry.get("title")) or own_id or _("Untitled")
    done = status == "DONE"
    return Task(position=position, title=title, done=done, day=day, mark=status, project=project)


def _digest(parts: list[dict[str, Any]]) -> int:
    return crc32("\n".join(_text(value) for part in parts for value in part.values()).encode())


def _moment(value: object) -> datetime | None:
    if not isinstance(value, str):
        return None
    with suppress(ValueError):
        moment = datetime.fromisoformat(value)
        return moment if 1970 <= moment.year < 3000 else None
    if (text := _text(value)) != value:
        return _moment(text)
    with suppress(UserError):
        if found := _DATED.fullmatch(text):
            return datetime.combine(parse_date(found[1]), parse_time(found[2] or "0:00"))
    return None


def _is_stuck(steps: list[dict[str, Any]]) -> bool:
    if len(steps) < 3:
        return False
    numbers = (re.match(r"[0-9]{1,3}(\.[0-9]+)?", _text(step.get("progress"))) for step in steps)
    progress = [float(number[0]) for number in numbers if number] or [0]
    contexts = {
        unicodedata.normalize("NFKC", _text(step.get("context"))).casefold().rstrip(".")
        for step in steps
    }
    return max(progress) - min(progress) < LEAST_MOVEMENT and len(contexts) == 1


def _list_start(text: str) -> int | None:
    first = next(layout.tokens(text), None)
    if not first or first[0] == "[":
        return first.start() if first else None
    members = layout.children(text, first.start())
    return next((each.start for each in reversed(members) if each.key == "tasks"), None)


def _items(text: str) -> list[layout.Value]:
    start = _list_start(text)
    return [] if start is None else layout.children(text, start)


def with_status(text: str, position: int, status: str, now: datetime) -> str:
    """Its `updated` is set too, if it has one."""
    item = _items(text)[position]
    members = layout.children(text, item.start)
    for member in reversed(members):
        old = text[member.start : member.end]
        new = {"status": f'"{status}"', "updated": json.dumps(_written_like(old.strip('"'), now))}
        text = text[: member.start] + new.get(member.key, old) + text[member.end :]
    if any(member.key == "status" for member in members):
        return text
    added = f'"status": "{status}"' + (", " if members else "")
    return text[: item.start + 1] + added + text[item.start + 1 :]


def _written_like(old: str, now: datetime) -> str:
    if len(old) == len("2026-03-02"):
        return now.date().isoformat()
    if (before := _moment(old)) and not before.tzinfo:
        now = now.replace(tzinfo=None)
    return now.isoformat(" " if " " in old else "T", "minutes" if len(old) == 16 else "seconds")


def add(text: str, title: str, eta: date | None, now: datetime, *, only_ascii: bool = False) -> str:
    taken = {task.project.own_id for task in parse(text).tasks if task.project}
    stamp = now.replace(tzinfo=None).isoformat(timespec="seconds")
    entry = {
        "id": next(
            str(n) for n in range(len(taken) + 1, 2 * len(taken) + 2) if str(n) not in taken
        ),
        "title": title,
        "status": "WIP",
        "created": stamp,
        "updated": stamp,
        "eta": eta.isoformat() if eta else "",
        "progress": 0,
    }
    written, newline = json.dumps(entry, ensure_ascii=only_ascii), ending(text)
    if (start := _list_start(text)) is None:
        whole = f"[{newline}  {written}{newline}]"
        if brace := next(layout.tokens(text), None):
            return f'{text[: brace.end()]}"tasks": {whole}{text[brace.end() :]}'
        return text + (newline if text.strip() else "") + whole + newline
    if not (items := layout.children(text, start)):
        return f"{text[: start + 1]}{newline}  {written}{newline}{text[start + 1 :]}"
    last = items[-1]
    return f"{text[: last.end]},{layout.gap_before(text, last.start)}{written}{text[last.end :]}"


def take_out(text: str, positions: Collection[int]) -> tuple[str, str]:
    """The text without those entries, and a list of them, as they were written."""
    items, wanted, newline = _items(text), set(positions), ending(text)
    last_kept = max(set(range(len(items))) - wanted, default=-1)
    cuts, taken = [], []
    for number, item in enumerate(items):
        if number in wanted:
            start = item.start - len(layout.gap_before(text, item.start))
            # The line ending before it may be what ends a comment.
            is_last_on_line = re.compile(r"[ \t]*+,?[ \t]*+[\r\n]").match(text, item.end)
            cuts.append((start if is_last_on_line else item.start, item.end))
            taken.append(text[start : item.end])
        is_comma_spare = number in wanted or (number == last_kept and items[-1].comma is None)
        if item.comma is not None and is_comma_spare:
            cuts.append((item.comma, item.comma + 1))
    kept, position = [], 0
    for start, end in cuts:
        kept.append(text[position:start])
        position = end
    return "".join(kept) + text[position:], f"[{','.join(taken)}{newline}]{newline}"
