"""Summaries such as `{{.unread}} unread`. What is filled in is never looked at again."""

import re

from msgspec import Struct

from traynotify.core.errors import UserError
from traynotify.features.checks.file.conditions import Sample
from traynotify.features.checks.file.fields import FIELD, Field, as_text, look_up, parse_field
from traynotify.i18n import _

LONGEST = 2000


class Template(Struct, frozen=True):
    parts: tuple[str | Field | None, ...]
    """Text as it stands, a JSON field, or None for the whole output."""

    @property
    def reads_json(self) -> bool:
        return any(isinstance(part, tuple) for part in self.parts)

    @property
    def unknown(self) -> list[str]:
        """What looks like a placeholder, but is none and so stays as typed."""
        texts = (part for part in self.parts if isinstance(part, str))
        return [found for text in texts for found in re.findall(r"\{\{[^{}]*\}\}", text)]

    def fill(self, sample: Sample) -> str:
        return "".join(_filled(part, sample)[:LONGEST] for part in self.parts)


def _filled(part: str | Field | None, sample: Sample) -> str:
    if part is None:
        return sample.text
    if isinstance(part, str):
        return part
    value = look_up(sample.document, part)
    return "" if value is None else as_text(value)


def parse_template(text: str) -> Template:
    """Raises UserError."""
    if len(text) > LONGEST:
        message = _("This summary is too long. Keep it under {limit} characters.")
        raise UserError(message.format(limit=LONGEST))
    pieces = re.split(rf"\{{\{{\s*(output|{FIELD})\s*\}}\}}", text)
    return Template(
        tuple(
            piece if index % 2 == 0 else None if piece == "output" else parse_field(piece)
            for index, piece in enumerate(pieces)
            if piece
        )
    )
