"""What the app and the card say to each other, one JSON line each."""

from typing import Literal

from msgspec import Struct

Style = Literal["card", "screen"]
Phase = Literal["warning", "running", "waiting"]
ESCAPE = "Esc"


class Choice(Struct, frozen=True):
    """A button. On the dimmed screen it also has a key, which it names."""

    name: str
    label: str
    hidden: bool = False
    """It keeps its room, so that nothing moves when it appears."""


class Scene(Struct, frozen=True, kw_only=True):
    """All that the card shows. Every text is translated already."""

    style: Style = "card"
    phase: Phase = "running"
    """A warning counts down to the break, always on the small card. Waiting stands still."""
    total: float = 0
    """With 0, there is no countdown."""
    remaining: float = 0
    """In seconds, of the warning or of the break. The card counts on from here, down to 0."""
    title: str
    suggestions: tuple[str, ...] = ()
    """They share the break's time equally."""
    note: str = ""
    """Shown in place of the suggestion: what is about to start, or why the countdown waits."""
    choices: tuple[Choice, ...]
    escape: str
    """The answer that Escape gives, whether or not a button has it."""
    language: str = "en"

    def keys(self) -> dict[str, str]:
        """For each answer, its key. Digits are the same in every language and on every keyboard."""
        others = (each.name for each in self.choices if each.name != self.escape)
        return {name: str(place) for place, name in enumerate(others, 1)} | {self.escape: ESCAPE}


class Answer(Struct, frozen=True, omit_defaults=True):
    """`ready` comes once the card is on screen. Each of the others is its last word."""

    kind: str
    """`ready`, `failed`, or the name of a choice."""
    reason: str = ""
