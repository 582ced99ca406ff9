"""What the app and the card say to each other, one JSON line each."""

from typing import Literal

from msgspec import Struct

Style = Literal["card", "screen"]
Phase = Literal["warning", "running", "waiting"]


class Scene(Struct, frozen=True, kw_only=True):
    """All that the card shows. Every text is translated already."""

    style: Style = "card"
    phase: Phase = "running"
    """A warning counts down to the break, always on the small card. Waiting stands still."""
    total: float
    remaining: float
    """In seconds, of the warning or of the break. The card counts on from here, down to 0."""
    title: str
    suggestions: tuple[str, ...] = ()
    """They share the break's time equally."""
    note: str = ""
    """Shown in place of the suggestion: what is about to start, or why the countdown waits."""
    skip: str
    later: str
    language: str = "en"


class Answer(Struct, frozen=True, omit_defaults=True):
    """`ready` comes once the card is on screen. Each of the others is its last word."""

    kind: Literal["ready", "skip", "later", "failed"]
    reason: str = ""
