"""A command's JSON, and the fields that conditions and summaries name in it."""

import json
import re
from typing import NoReturn

FIELD = r"\.(?:[^\s.\[\]{}<>=!|&'\"]+|\[[0-9]{1,9}\]|\.(?![.\s]))*+"
"""`.a.b`, `.items[0].name`, or `.` for the whole."""

Field = tuple[str, ...]


def parse_field(text: str) -> Field:
    return tuple(re.findall(r"[^.\[\]]+", text))


def parse_json(text: str) -> object:
    """Raises ValueError."""
    try:
        return json.loads(text, parse_constant=_not_json)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def _not_json(word: str) -> NoReturn:
    raise ValueError(word)


def look_up(value: object, field: Field) -> object:
    """None if it is missing. A list or a text also has a `length`."""
    for key in field:
        if isinstance(value, dict):
            value = value.get(key)
        elif isinstance(value, list | str) and key == "length":
            value = len(value)
        elif isinstance(value, list) and re.fullmatch("[0-9]{1,9}", key) and int(key) < len(value):
            value = value[int(key)]
        else:
            return None
    return value


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    try:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    except RecursionError:
        return "…"
