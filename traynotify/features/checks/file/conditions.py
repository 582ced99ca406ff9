"""Conditions such as `> 80` or `.unread > 0 && .muted != true`. They are parsed, never run."""

import operator
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any

from msgspec import Struct

from traynotify.core.errors import UserError
from traynotify.core.language.parsing import quoted
from traynotify.features.checks.file.fields import FIELD, Field, as_text, look_up, parse_field
from traynotify.i18n import _

LONGEST = 2000
MAX_CLAUSES = 30
CHANGED = "changed"

_NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,4})?"
_SPELLINGS = (
    (_NUMBER, ","),
    (r"[-+]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?", ","),  # 1,234.5
    (r"[-+]?(?:[1-9][0-9]{0,2}(?:\.[0-9]{3})+|[0-9]+),[0-9]+", "."),  # 1.234,5 and 0,5
)
"""Each with the mark that groups its thousands."""
_ORDERINGS = {">": operator.gt, "<": operator.lt, ">=": operator.ge, "<=": operator.le}
_OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    **_ORDERINGS,
    "==": operator.eq,
    "!=": operator.ne,
    "contains": operator.contains,
}
_QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’"}
_END = r"\s*+(\|\||&&|\Z)"
_HEAD = rf"\s*+({FIELD})?\s*+([=!]==?|[<>]=?|(?i:contains)\b)\s*+"


class Sample(Struct, frozen=True):
    """What a condition looks at."""

    text: str
    document: object = None
    changed: bool = False


class Clause(Struct, frozen=True):
    operator: str
    value: str = ""
    field: Field | None = None

    def test(self, sample: Sample) -> bool | None:
        """None if there is no number where one is compared, or its readings disagree."""
        if self.operator == CHANGED:
            return sample.changed
        compare, limit = _OPERATORS[self.operator], _whole_number(self.value)
        if self.field is None:
            text = sample.text
            numbers = _leading_numbers(text) if self.operator in _ORDERINGS else set()
        else:
            text = as_text(look_up(sample.document, self.field))
            number = _whole_number(text) if self.operator != "contains" else None
            numbers = set() if number is None else {number}
        if numbers and limit is not None:
            answers = {compare(each, limit) for each in numbers}
            return answers.pop() if len(answers) == 1 else None
        if self.operator in _ORDERINGS and limit is not None:
            return None
        if self.operator not in ("==", "!=") and self._is_missing(sample):
            return False
        return compare(text, self.value)

    def __str__(self) -> str:
        keys = (f"[{key}]" if key.isdigit() else f".{key}" for key in self.field or ())
        field = "" if self.field is None else "".join(keys) or "."
        return " ".join(filter(None, (field, self.operator, self.value)))

    def _is_missing(self, sample: Sample) -> bool:
        return self.field is not None and look_up(sample.document, self.field) is None


class Condition(Struct, frozen=True):
    alternatives: tuple[tuple[Clause, ...], ...]
    """It fires when all the clauses of any one do: `&&` binds tighter than `||`."""

    def test(self, sample: Sample) -> bool | None:
        """None if the answer hangs on a number that is not there."""
        answers: set[bool | None] = set()
        for clauses in self.alternatives:
            each = {clause.test(sample) for clause in clauses}
            answers.add(False if False in each else None if None in each else True)
        return True if True in answers else None if None in answers else False

    def __str__(self) -> str:
        return " || ".join(" && ".join(map(str, clauses)) for clauses in self.alternatives)

    def _clauses(self) -> Iterator[Clause]:
        return (clause for clauses in self.alternatives for clause in clauses)

    @property
    def reads_json(self) -> bool:
        return any(clause.field is not None for clause in self._clauses())

    @property
    def watches_change(self) -> bool:
        return any(clause.operator == CHANGED for clause in self._clauses())


def _leading_numbers(text: str) -> set[Decimal]:
    """All that it can mean, as a comma may end a number, group its thousands, or be its point."""
    text = text[:200].replace("−", "-")
    return {
        Decimal(found[0].replace(grouping, "").replace(",", "."))
        for pattern, grouping in _SPELLINGS
        if (found := re.match(pattern, text))
    }


def _whole_number(text: str) -> Decimal | None:
    return Decimal(text) if re.fullmatch(_NUMBER, text := text[:201].strip()) else None


def parse_condition(text: str) -> Condition:
    """Raises UserError."""
    if len(text) > LONGEST:
        message = _("This condition is too long. Keep it under {limit} characters.")
        raise UserError(message.format(limit=LONGEST))
    rest = text.strip()
    if rest[:1] in ("“", "‘") and rest[-1] == _QUOTES[rest[0]]:  # to YAML, these are no quotes
        rest = rest[1:-1]
    alternatives: list[list[Clause]] = [[]]
    for _count in range(MAX_CLAUSES):
        if not (found := _clause(rest)):
            # Translators: the last word, changed, stays in English too.
            message = _(
                '{value} is not a condition. Write it like "> 80", "!= ok", "contains error", ".unread > 0" or changed.'
            )
            raise UserError(message.format(value=quoted(text)))
        clause, joint, rest = found
        alternatives[-1].append(clause)
        if not joint:
            return Condition(tuple(map(tuple, alternatives)))
        if joint == "||":
            alternatives.append([])
    message = _("This condition has over {limit} parts. Split it among several checks.")
    raise UserError(message.format(limit=MAX_CLAUSES))


def _clause(text: str) -> tuple[Clause, str, str] | None:
    """The first clause, the `||` or `&&` after it, and the rest."""
    if found := re.match(rf"\s*(?i:{CHANGED}){_END}", text):
        return Clause(CHANGED), found[1], text[found.end() :]
    if not (head := re.match(_HEAD, text)):
        return None
    name, rest = head[2].lower().replace("===", "==").replace("!==", "!="), text[head.end() :]
    closing = _QUOTES.get(rest[:1])
    pattern = rf".(.*?){closing}" if closing else r"(?!\|\||&&)(.*?\S)"
    if not (found := re.match(pattern + _END, rest, re.DOTALL)):
        return None
    value, field = found[1], parse_field(head[1]) if head[1] else None
    if name in _ORDERINGS:
        if re.fullmatch(rf"{_NUMBER}\s?%?", number := value.replace("−", "-")):
            value = number.rstrip("%").strip()
        elif field is None or (not closing and re.search(r"[\s<>=]", value)):
            return None  # `.x > 1 and .y > 2` must not pass for a comparison of texts
    return Clause(name, value, field), found[2], rest[found.end() :]
