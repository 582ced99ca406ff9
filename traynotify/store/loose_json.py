"""Reads JSON as people save it: comments, trailing commas, odd spaces."""

import json
import math
import re
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

from traynotify.core.errors import UserError
from traynotify.core.language.parsing import quoted
from traynotify.i18n import N_, _

DEEPEST = 32
MAX_PARTS = 200_000
"""Lists and objects. Real files of 4 MiB have half as many."""

# An unclosed string or comment matches too, or each one would be searched to the end again.
STRING_OR_COMMENT = r'("(?:[^"\\\n]++|\\.)*+"?|(?://|#)[^\n]*|/\*(?s:.*?)(?:\*/|\Z))'
_ODD_SPACE = r"[^\S\n ]|[\ufeff\u200b\x1a]"
_TRAILING_COMMA = r"(?<=[^\s\[{,])(\s*+),(?=\s*+[]}])"
_HALF_A_CHARACTER = r"(?i)(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f][0-9a-f]{2}|[\ud800-\udfff]"
_NESTING = {"[": 1, "{": 1, "]": -1, "}": -1}
_HINTS = (
    ("Expecting ','", N_("Add the comma or the closing bracket that is missing before this.")),
    ("Expecting ':'", N_("Put a colon after the key.")),
    ("Expecting property", N_("Put the key in straight double quotes, and close every bracket.")),
    ("Invalid \\", N_("Write each backslash twice, or use / in a path.")),
    ("Invalid control", N_("Close the text with a double quote, on the same line.")),
    ("Unterminated", N_("Close the text with a double quote, on the same line.")),
    ("Extra data", N_("Remove what follows the last closing bracket.")),
    ("", N_("Write a value here: text in straight double quotes, a number, true, false or null.")),
)


def parse_object(text: str, path: Path | str) -> dict[str, Any]:
    if not isinstance(document := parse_value(text, path), dict):
        raise UserError(f"{path}: " + _("It must hold one object, inside curly brackets."))
    return document


def parse_value(text: str, path: Path | str) -> object:
    """An empty file is an empty object."""
    text = with_plain_newlines(text)
    try:
        return _parse(text)
    except json.JSONDecodeError as error:
        hint = next(hint for start, hint in _HINTS if error.msg.startswith(start))
        reason = (
            _(hint) if "\0" not in text else _("This is not text. Restore the file or empty it.")
        )
        message = _("{path}, line {line}: {reason}")
        raise UserError(message.format(path=path, line=error.lineno, reason=reason)) from None
    except (UserError, ValueError) as error:
        raise UserError(f"{path}: {error}") from None


def with_plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _parse(text: str) -> object:
    """Blank out what strict JSON forbids, keeping every line where it is."""
    parts = re.split(STRING_OR_COMMENT, text)
    strings = [token.replace("\t", "\\t") for token in parts[1::2] if token[0] == '"']
    parts[1::2] = ['"' if token[0] == '"' else _blanked(token) for token in parts[1::2]]
    # With each string down to one quote mark, the rest can be searched whole, which is fast.
    skeleton = re.sub(_ODD_SPACE, " ", "".join(parts))
    if not skeleton.strip():
        return {}
    has_too_many = skeleton.count("[") + skeleton.count("{") > MAX_PARTS
    brackets = re.sub(r"[^][{}]+", "", skeleton[:MAX_PARTS] if has_too_many else skeleton)
    if max(accumulate(map(_NESTING.__getitem__, brackets)), default=0) > DEEPEST:
        raise UserError(_("It is nested over {limit} deep. Flatten it.").format(limit=DEEPEST))
    if has_too_many:
        raise UserError(
            _("It has over {limit} lists and objects. Shorten it.").format(limit=MAX_PARTS)
        )
    between = re.sub(_TRAILING_COMMA, r"\1 ", skeleton).split('"')
    strict = "".join(chain.from_iterable(zip(between, [*strings, ""], strict=True)))
    # json would let it through, and then no export or message could hold the text.
    strict = re.sub(_HALF_A_CHARACTER, lambda found: found[1] or "\ufffd", strict)
    return json.loads(strict, object_pairs_hook=_unique, parse_constant=_real, parse_float=_real)


def _blanked(comment: str) -> str:
    is_unclosed = comment.startswith("/*") and not comment.endswith("*/", 2)
    return "/" if is_unclosed else " " + "\n" * comment.count("\n")  # "/" is an error on that line


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries = dict(pairs)
    if len(entries) < len(pairs):
        for key, value in pairs:
            if entries[key] != value:
                raise UserError(
                    _("The key {key} is there twice. Remove one.").format(key=quoted(key))
                )
    return entries


def _real(word: str) -> float:
    """`1e999` is no better than `Infinity`: it could not be written back."""
    if math.isfinite(number := float(word)):
        return number
    raise UserError(_("{value} is not a number. Write a real one.").format(value=quoted(word)))
