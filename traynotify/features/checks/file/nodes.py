"""YAML as a tree of text that knows its lines. No value becomes a number, a date or an object."""

from msgspec import Struct

from traynotify.core.errors import UserError


class LineError(UserError):
    def __init__(self, line: int, reason: str) -> None:
        super().__init__(reason)
        self.line = line


class Node(Struct, frozen=True, omit_defaults=True):
    line: int
    value: "str | list[Node] | dict[str, Node]"
    is_null: bool = False
    """Nothing, `null` or `~`. Its value is still what was typed."""


class Tree(Struct, frozen=True):
    root: Node = Node(1, "", is_null=True)
    is_utf8: bool = True
    digest: str = ""
    """Of the file that it was made from."""
