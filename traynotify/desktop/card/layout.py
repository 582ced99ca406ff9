"""Where everything goes on the small card and on the large one, in pixels."""

from typing import NamedTuple

from traynotify.core.language.text import plain
from traynotify.desktop.card.displays import Box, CannotDrawError
from traynotify.desktop.card.messages import Scene
from traynotify.desktop.card.text import Type
from traynotify.i18n import _

SHADOW_ROOM = 20
MOST_LINES = 20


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
        self.labels = {each.name: plain(each.label, 24) for each in scene.choices}
        if large:
            keys = scene.keys()
            self.labels = {name: f"{text} ({keys[name]})" for name, text in self.labels.items()}
        title_type = Type(scene.language, size.title, strong=True)
        text_type = Type(scene.language, size.text)
        words = (*self.labels.values(), scene.title, scene.note, *scene.suggestions)
        if any(each.would_garble(text) for each in (title_type, text_type) for text in words):
            raise CannotDrawError("")  # no problem to report: the notification does as well
        if text_type.lacks_letters("".join(words)):
            raise CannotDrawError(
                _("The break card has no font for your language. Install one, such as Noto Sans.")
            )

        widest = max(map(self.label.width, self.labels.values()))
        button_width, gap = max(size.button_width, round(widest) + self._px(20)), self._px(8)
        row = len(self.labels) * (button_width + gap) - gap
        ring = size.ring if scene.total else 0
        ring_room = ring and ring + (self._px(28) if large else size.padding)
        edge = self._px(SHADOW_ROOM)
        inset = size.padding + (0 if large else ring_room)
        column = max(size.width - inset - size.padding, row)

        self.title_lines = title_type.wrap(plain(scene.title), column, 2)
        texts = [*scene.suggestions, scene.note]
        self.lines = {text: text_type.wrap(plain(text, 1000), column, MOST_LINES) for text in texts}
        title_line, text_line = round(size.title * 1.3), round(size.text * 1.42)
        text_lines = max(2, *map(len, self.lines.values()))

        left = edge + inset
        top = edge + size.padding + (ring_room if large else -self._px(3))
        title = Box.at(left, top, column, title_line * len(self.title_lines))
        text = Box.at(
            left, title.bottom + self._px(8 if large else 3), column, text_line * text_lines
        )
        self.title = Paragraph(title, title_type, title_line)
        self.text = Paragraph(text, text_type, text_line)

        top = text.bottom + self._px(24 if large else 11)
        first = left + (column - row) / 2 if large else left
        hidden = {each.name for each in scene.choices if each.hidden}
        self.buttons = {
            choice: Box.at(
                first + place * (button_width + gap), top, button_width, size.button_height
            )
            for place, choice in enumerate(self.labels)
            if choice not in hidden
        }
        self.body = Box(
            edge, edge, text.right + size.padding, top + size.button_height + size.padding
        )
        if large:
            corner = left + (column - size.ring) / 2, float(edge + size.padding)
        else:
            corner = edge + size.padding, edge + (self.body.height - size.ring) / 2
        self.ring = Box.at(*corner, ring, ring)
        if text_type.is_right_to_left:
            self._mirror()

    def _mirror(self) -> None:
        def mirrored(box: Box) -> Box:
            both = self.body.left + self.body.right
            return box._replace(left=both - box.right, right=both - box.left)

        self.title = self.title._replace(box=mirrored(self.title.box))
        self.text = self.text._replace(box=mirrored(self.text.box))
        self.buttons = {choice: mirrored(box) for choice, box in self.buttons.items()}
        self.ring = mirrored(self.ring)

    def _px(self, length: int) -> int:
        return round(length * self._scale)
