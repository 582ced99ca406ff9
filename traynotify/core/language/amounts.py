"""Amounts of water, as people type and read them."""

import re
from typing import Literal

from msgspec import Struct

from traynotify.core.errors import UserError
from traynotify.core.language import wording
from traynotify.core.language.parsing import normalise, quoted
from traynotify.i18n import _

ML_PER_OUNCE = 29.5735  # the US fluid ounce
DRINK_LIMITS, GLASS_LIMITS, GOAL_LIMITS = (10, 5000), (30, 5000), (200, 20_000)

Unit = Literal["ml", "oz"]

_MILLILITRES = {
    name: size
    for size, names in (
        (1, "ml millilitre milliliter cc"),
        (10, "cl"),
        (100, "dl"),
        (1000, "l lt ltr litre liter"),
        (ML_PER_OUNCE, "oz floz ounce fluidounce"),
        (8 * ML_PER_OUNCE, "cup"),
    )
    for name in names.split()
}
_WORDS = {"a": "1", "one": "1", "two": "2", "three": "3", "half a": "1/2", "half": "1/2"}


class Amount(Struct, frozen=True):
    ml: float = 0
    glasses: float = 0

    def in_ml(self, glass: float) -> float:
        """Not rounded to whole millilitres, or five bottles of 20 oz would fall short of 100."""
        return round(self.ml + self.glasses * glass, 4)


def parse_amount(text: str, unit: Unit = "ml") -> Amount:
    """Read `330`, `0,5 l`, `12 oz`, `2 glasses` or `half a glass`. A bare number is in `unit`."""
    clean = normalise(re.sub(r"([0-9])([¼-¾])", r"\1 \2", text[:501])).replace("⁄", "/")
    clean = re.sub(rf"^({'|'.join(_WORDS)}) ", lambda word: f"{_WORDS[word[1]]} ", clean)
    number = r"[0-9]{1,5}(?:[., ][0-9]{1,3})?|[.,][0-9]{1,3}"
    found = re.fullmatch(rf"(?:({number})(?![0-9/]) ?)?(?:([0-9])/([1-9]))? ?([a-z. ]*)", clean)
    name = (re.sub("[. ]", "", found[4]) or unit) if found and clean else ""
    is_glass = name in ("glass", "glasses")
    size = _MILLILITRES.get(name.removesuffix("s"))
    if not found or not (is_glass or (size and (found[1] or found[2]))):
        raise UserError(
            _("{value} is not an amount. Write it like 330 ml, 0.5 l, 12 oz or 2 glasses.").format(
                value=quoted(text)
            )
        )
    count = _number(found[1] or ("0" if found[2] else "1"), text, whole=size == 1)
    count += int(found[2]) / int(found[3]) if found[2] else 0
    return Amount(ml=count * size) if size else Amount(glasses=count)


def _number(digits: str, text: str, *, whole: bool) -> float:
    # Nobody measures thousandths of a millilitre, so 1,500 ml has a thousands mark.
    if whole and re.fullmatch(r"[1-9][0-9]?[., ][0-9]{3}", digits):
        return float(re.sub("[., ]", "", digits))
    if " " in digits:
        raise UserError(_("{value} has two numbers. Write one.").format(value=quoted(text)))
    return float(digits.replace(",", "."))


def checked(ml: float, text: object, limits: tuple[int, int] = DRINK_LIMITS) -> float:
    least, most = limits
    if not least <= round(ml) <= most:
        message = _(
            "{value} is {ml} ml, and the range is {least} to {most} ml. Add a unit, such as l or oz."
        )
        raise UserError(message.format(value=quoted(text), ml=round(ml), least=least, most=most))
    return ml


def show_amount(ml: float, unit: Unit) -> str:
    if unit == "oz":
        return _("{amount} oz").format(amount=wording.number(round(ml / ML_PER_OUNCE, 1)))
    return _("{amount} ml").format(amount=round(ml))
