"""Measures, wraps and draws text, taking each character from the first font that has it."""

import re
import unicodedata
from functools import cache
from itertools import groupby

from PIL import ImageDraw, ImageFont, features
from PIL.ImageFont import FreeTypeFont

from traynotify.desktop.card.fonts import Face, faces
from traynotify.i18n import direction

_NO_CHARACTER = "\U0010ffff"
# From Hebrew to Myanmar, Khmer and Mongolian, and the presentation forms: letters join or reorder.
_SHAPED = re.compile("[\u0590-\u109f\u1780-\u18af\ufb1d-\ufdff\ufe70-\ufefc]")
_WIDE = "\u2e80-\u9fff\uff00-\uffef"
_NEVER_FIRST = "、。，．！？：；）」』…ー々ぁぃぅぇぉっゃゅょァィゥェォッャュョ"
_NEVER_LAST = "（「『"
# What stays on one line: a word, with French's spaced punctuation; or, in Japanese and Chinese,
# a run of katakana or one character, with the hiragana that end its word.
_UNBROKEN = re.compile(
    f"[{_NEVER_LAST}]*(?:(?:[ァ-ヺー]+|[{_WIDE}])[ぁ-ゖ]{{0,6}}|[^ {_WIDE}]+(?: [!?:;»])?)"
    f"[{_NEVER_FIRST}]* *"
)


class Type:
    """One size and weight. Sizes and places are in pixels."""

    def __init__(self, language: str, size: float, *, strong: bool = False) -> None:
        self._faces = tuple(faces(language, strong=strong))
        self.size = round(size)
        self.is_right_to_left = direction(language) == "rtl"

    def would_garble(self, text: str) -> bool:
        """Pillow shapes text only where it finds FriBiDi, and orders it only within one font."""
        if _SHAPED.search(text) and not features.check_feature("raqm"):
            return True
        return _runs_leftwards(text) and not self._face_for_all(text)

    def lacks_letters(self, text: str) -> bool:
        return any(each.isalnum() and not _face_for(each, self._faces) for each in text)

    def width(self, text: str) -> float:
        return sum(font.getlength(run) for font, run in self._runs(text))

    def wrap(self, text: str, width: float, most: int) -> list[str]:
        """At most `most` lines, of about equal length. What is left over becomes an ellipsis."""
        lines = self._fill(text, width)
        if len(lines) > most:
            return [*lines[: most - 1], self._cut(lines[most - 1], width)]
        widest_piece = max(map(self.width, self._pieces(text, width)), default=0)
        while len(lines) > 1 and (width := width - self.size) >= widest_piece:
            if len(narrower := self._fill(text, width)) > len(lines):
                break
            lines = narrower
        return lines

    def draw(self, canvas: ImageDraw.ImageDraw, x: float, y: float, text: str, ink: str) -> None:
        """`x` is the text's left, and `y` its middle."""
        baseline = round(y + 0.36 * self.size)  # capitals are about 0.72 of the size
        x = round(x)
        for font, run in self._runs(text):
            way = "rtl" if self.is_right_to_left and _runs_leftwards(run) else None
            canvas.text((x, baseline), run, ink, font, anchor="ls", direction=way)
            x += font.getlength(run)

    def _runs(self, text: str) -> list[tuple[FreeTypeFont, str]]:
        """A character that no font has, such as a coloured emoji, is left out."""
        if _runs_leftwards(text) and (one := self._face_for_all(text)):
            return [(_font(one, self.size), "".join(each for each in text if _has(one, each)))]
        runs = groupby(text, lambda each: _face_for(each, self._faces))
        return [(_font(face, self.size), "".join(run)) for face, run in runs if face]

    def _face_for_all(self, text: str) -> Face | None:
        needed = {each for each in text if unicodedata.category(each)[0] in "LMNP"}
        needed = {each for each in needed if _face_for(each, self._faces)}
        return next((face for face in self._faces if all(_has(face, c) for c in needed)), None)

    def _pieces(self, text: str, width: float) -> list[str]:
        pieces: list[str] = []
        known = (
            each for each in unicodedata.normalize("NFC", text) if _face_for(each, self._faces)
        )
        for piece in _UNBROKEN.findall("".join(known)):
            pieces += [piece] if self.width(piece.rstrip()) <= width else piece
        return pieces

    def _fill(self, text: str, width: float) -> list[str]:
        lines: list[str] = []
        for piece in self._pieces(text, width):
            if lines and self.width((lines[-1] + piece).rstrip()) <= width:
                lines[-1] += piece
            else:
                lines.append(piece)
        return [line.strip() for line in lines]

    def _cut(self, text: str, width: float) -> str:
        while text and self.width(text + "…") > width:
            text = text[:-1]
        return text.rstrip() + "…"


@cache
def _font(face: Face, size: int) -> FreeTypeFont:
    return FreeTypeFont(face.path, size, face.number)


def _runs_leftwards(text: str) -> bool:
    return any(unicodedata.bidirectional(each) in ("R", "AL") for each in text)


@cache
def _face_for(character: str, among: tuple[Face, ...]) -> Face | None:
    return next((face for face in among if _has(face, character)), None)


@cache
def _has(face: Face, character: str) -> bool:
    """Pillow cannot ask a font what it has, but a missing character looks like any other."""
    try:
        font = _unshaped(face)
        return _look(font, character) != _look(font, _NO_CHARACTER)
    except OSError:  # not installed, or made of bitmaps in one size
        return False


@cache
def _unshaped(face: Face) -> FreeTypeFont:
    """Shaping would put a dotted circle before a lone mark, even a missing one."""
    return FreeTypeFont(face.path, 17, face.number, layout_engine=ImageFont.Layout.BASIC)


def _look(font: ImageFont.FreeTypeFont, character: str) -> object:
    return font.getlength(character), bytes(font.getmask(character))
