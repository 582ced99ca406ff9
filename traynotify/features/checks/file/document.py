"""From YAML to nodes. PyYAML is heavy, so the tray never imports this."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from traynotify.core.language.parsing import quoted
from traynotify.features.checks.file.nodes import LineError, Node
from traynotify.i18n import N_, _

DEEPEST = 20
MAX_VALUES = 50_000
MAX_TEXT = 4 * 1024 * 1024
"""Values and text are counted with every alias written out."""

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_STANDARD_TAG = r"tag:yaml\.org,2002:(str|int|float|bool|null|seq|map|merge|timestamp)"
_NOT_TEXT = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]"
_USE_QUOTES = N_("Put this value in quotes.")
_USE_SINGLE_QUOTES = N_("Use single quotes around a value that has a backslash.")
_ESCAPED_BY_MISTAKE = r"[\0\a\b\v\f\x85\u2028\u2029]|\b[A-Z]:[\t\n\r\x1b]"
"""What double quotes make of a Windows path."""
# By what the line looks like, since the two YAML parsers word their errors differently.
_HINTS = (
    (r"^ *```", N_("Remove the lines with ```, which came with the text from a chat or a page.")),
    (r"^ *\t", N_("Indent with spaces, not tabs.")),
    (r": +[>|][^-+\s]|: +[>|] +[^#\s]", N_('Put the condition in quotes, like "> 80".')),
    (r': +"[^"]*\\[^"\\nt]', _USE_SINGLE_QUOTES),
    (r""": +(["'])(?!.*\1 *(#.*)?$)""", N_("Put one pair of quotes around the whole value.")),
    (r""": +[{\[*&!%@`]|: +[^"'\s].*:( |$)""", _USE_QUOTES),
    (r"^[ -]*\w+:\S|^ *-\w", N_("Put a space after each colon and dash.")),
)
_LINE_UP = N_("Write it as `key: value`, lined up with the keys beside it.")


def parse_document(text: str) -> Node:
    """Raises LineError."""
    text = _tidied(text)
    if found := re.search(_NOT_TEXT, text):
        message = _("There is a control character here. Remove it, and save the file as text.")
        raise LineError(text.count("\n", 0, found.start()) + 1, message)
    try:
        return _Builder(yaml.parse(text, _LOADER)).document()
    except yaml.MarkedYAMLError as error:
        raise _explained(error, text.split("\n")) from None
    except (yaml.YAMLError, ValueError, OverflowError):  # an escape that names no character
        raise LineError(1, _("This is not valid YAML.") + " " + _(_USE_QUOTES)) from None


def _tidied(text: str) -> str:
    """Undo what editors and web pages do to text, keeping every line where it is."""
    text = re.sub(r"\r+\n|\r", "\n", text) if "\r" * 9 not in text else text.replace("\r", "\n")
    text = text.rstrip("\x1a\0").replace("\ufeff", "")
    text = re.sub("[\udc80-\udcff]", "\ufffd", text)  # bytes that fit no character
    text = re.sub(r"(?m)^[ \t\xa0\u200b]++$", "", text)
    lead = r"(?m)^[- \xa0\u200b\u3000]*+(?:\w++:\xa0)?"
    spaces = {0xA0: " ", 0x3000: " ", 0x200B: ""}
    return text if text.isascii() else re.sub(lead, lambda found: found[0].translate(spaces), text)


def _explained(error: yaml.MarkedYAMLError, lines: list[str]) -> LineError:
    marks = [mark.line for mark in (error.problem_mark, error.context_mark) if mark] or [0]
    if "simple key" in str(error.context) or "quoted scalar" in str(error.context):
        marks.reverse()  # the parser notices these some lines later
    numbers = [min(number, len(lines) - 1) for number in marks]
    start = _("This is not valid YAML.")
    for number in numbers:
        for pattern, hint in _HINTS:
            if re.search(pattern, lines[number][:500]):
                return LineError(number + 1, f"{start} {_(hint)}")
    return LineError(numbers[0] + 1, f"{start} {_(_LINE_UP)}")


class _Builder:
    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._anchors: dict[str, tuple[Node, int, int]] = {}
        self._values = self._text = 0

    def document(self) -> Node:
        found = Node(1, "", is_null=True)
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                node = self._node(next(self._events), 0)
                if not (found.is_null or node.is_null):
                    message = _("A second document starts here. Remove the --- above it.")
                    raise LineError(node.line, message)
                found = found if node.is_null else node
        return found

    def _node(self, event: Any, depth: int) -> Node:
        line = event.start_mark.line + 1
        if depth > DEEPEST:
            message = _("It is nested over {limit} deep. Flatten it.")
            raise LineError(line, message.format(limit=DEEPEST))
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), line)
        values, text = self._values, self._text
        self._count(line, 1, len(getattr(event, "value", "")))
        if isinstance(event, yaml.ScalarEvent):
            node = _scalar(event, line)
        else:
            _refuse_tag(event.tag, line)
            items = []
            while not isinstance(inner := next(self._events), yaml.CollectionEndEvent):
                items.append(self._node(inner, depth + 1))
            is_list = isinstance(event, yaml.SequenceStartEvent)
            node = Node(line, items if is_list else _mapping(items))
        if event.anchor:
            self._anchors[event.anchor] = (node, self._values - values, self._text - text)
        return node

    def _alias(self, name: str, line: int) -> Node:
        if name not in self._anchors:
            message = _("No anchor above is called {name}. If this is text, put it in quotes.")
            raise LineError(line, message.format(name=quoted(name)))
        node, values, text = self._anchors[name]
        self._count(line, values, text)
        return Node(line, node.value, node.is_null)

    def _count(self, line: int, values: int, text: int) -> None:
        self._values += values
        self._text += text
        if self._values > MAX_VALUES or self._text > MAX_TEXT:
            message = _(
                "With its aliases written out, the file is too large. Use fewer aliases or checks."
            )
            raise LineError(line, message)


def _scalar(event: Any, line: int) -> Node:
    if event.tag and event.tag.startswith("!"):  # YAML takes `!= 200` and `! grep` for tags
        quote = event.style if event.style in ("'", '"') else ""
        return Node(line, f"{event.tag} {quote}{event.value}{quote}".strip())
    _refuse_tag(event.tag, line)
    if event.style == ">" and not event.value:  # and `>5` for the start of a block of text
        raise LineError(line, _('Put the condition in quotes, like "> 80".'))
    if event.style == '"' and re.search(_ESCAPED_BY_MISTAKE, event.value):
        raise LineError(line, _(_USE_SINGLE_QUOTES))
    is_null = not event.style and event.value in ("", "~", "null", "Null", "NULL")
    return Node(line, event.value, is_null)


def _refuse_tag(tag: str | None, line: int) -> None:
    if tag and (tag == "!" or tag.startswith("!=")):  # as in `! [ -f x ]`, which needs its `!`
        raise LineError(line, _(_USE_QUOTES))
    if tag and not re.fullmatch(_STANDARD_TAG, tag):
        raise LineError(line, _("YAML tags have no meaning here. Remove this one."))


def _mapping(items: list[Node]) -> dict[str, Node]:
    own: dict[str, Node] = {}
    merged: dict[str, Node] = {}
    for key, node in zip(items[::2], items[1::2], strict=True):
        if not isinstance(key.value, str):
            raise LineError(key.line, _(_USE_QUOTES))
        if key.value == "<<":
            for source in node.value if isinstance(node.value, list) else [node]:
                if not isinstance(source.value, dict):
                    raise LineError(key.line, _("After <<, name an anchor that holds keys."))
                merged = source.value | merged
        elif key.value in own:
            message = _(
                "The key {key} is there twice. Remove one, or start a new check with a dash."
            )
            raise LineError(key.line, message.format(key=quoted(key.value)))
        else:
            own[key.value] = Node(key.line, node.value, node.is_null)
    return merged | own
