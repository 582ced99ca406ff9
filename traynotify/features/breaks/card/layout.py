"""Where everything goes on the small card and on the large one, in pixels."""

from typing import Literal, NamedTuple

from traynotify.core.text import plain
from traynotify.features.breaks.card.displays import Box, CannotDrawError
from traynotify.features.breaks.card.messages import Scene
from traynotify.features.breaks.card.text import Type
from traynotify.i18n import _

Choice = Literal["skip", "later"]
SHADOW_ROOM = 20


class Measures(NamedTuple):
    """At a scale of 100%."""

    width: int
    padding: int
    radius: int
    ring: int
    ring_thickness: int
    clock: int
    title: int
    text: int
    label: int
    button_width: int
    button_height: int


SMALL = Measures(384, 20, 16, 96, 8, 23, 18, 15, 14, 110, 32)
LARGE = Measures(500, 40, 24, 184, 12, 46, 28, 19, 15, 128, 40)


class Paragraph(NamedTuple):
    box: Box
    type: Type
    line_height: int


class Layout:
    """Has room for the longest suggestion, so that nothing moves when they change."""

    def __init__(self, scene: Scene, scale: float, *, large: bool) -> None:
        self._scale = scale
        self.size = size = Measures(*map(self._px, LARGE if large else SMALL))
        self.label = Type(scene.language, size.label)
        self.labels: dict[Choice, str] = {
            "later": plain(scene.later, 24),
            "skip": plain(scene.skip, 24),
        }
        title_type = Type(scene.language, size.title, strong=True)
        text_type = Type(scene.language, size.text)
        if text_type.lacks_letters(scene.skip + scene.later + "".join(scene.suggestions)):
            raise CannotDrawError(
                _("The break card has no font for your language. Install one, such as Noto Sans.")
            )

        widest = max(map(self.label.width, self.labels.values()))
        button_width, gap = max(size.button_width, round(widest) + self._px(20)), self._px(8)
        row = 2 * button_width + gap
        edge = self._px(SHADOW_ROOM)
        inset = size.padding if large else 2 * size.padding + size.ring
        column = max(size.width - inset - size.padding, row)

        self.title_lines = title_type.wrap(plain(scene.title), column, 2)
        texts = [*scene.suggestions, scene.note]
        self.lines = {text: text_type.wrap(plain(text), column, 4) for text in texts}
        title_line, text_line = round(size.title * 1.3), round(size.text * 1.42)
        text_lines = max(2, *map(len, self.lines.values()))

        left = edge + inset
        top = edge + size.padding + (size.ring + self._px(28) if large else -self._px(3))
        title = Box.at(left, top, column, title_line * len(self.title_lines))
        text = Box.at(
            left, title.bottom + self._px(8 if large else 3), column, text_line * text_lines
        )
        self.title = Paragraph(title, title_type, title_line)
        self.text = Paragraph(text, text_type, text_line)

        top = text.bottom + self._px(24 if large else 11)
        first = left + (column - row) / 2 if large else left
        self.buttons = {
            choice: Box.at(
                first + place * (button_width + gap), top, button_width, size.button_height
            )
            for place, choice in enumerate(self.labels)
        }
        self.body = Box(
            edge, edge, text.right + size.padding, top + size.button_height + size.padding
        )
        if large:
            corner = left + (column - size.ring) / 2, float(edge + size.padding)
        else:
            corner = edge + size.padding, edge + (self.body.height - size.ring) / 2
        self.ring = Box.at(*corner, size.ring, size.ring)

    def _px(self, length: int) -> int:
        return round(length * self._scale)
