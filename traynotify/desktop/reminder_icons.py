"""The icons that a pop-up can have. They ship ready-drawn, so showing one needs no Pillow."""

import logging
from pathlib import Path

log = logging.getLogger(__name__)

ICON_NAMES = ("drop", "pill", "eye", "stretch", "bell", "timer", "moon")
_FOLDER = Path(__file__).absolute().parents[1] / "assets" / "reminders"


def icon_file(name: str) -> Path:
    """The icon's PNG file. Beside it lies the same as .ico, for Windows' balloons."""
    if name not in ICON_NAMES:  # no reason to lose a reminder
        log.warning("There is no icon called %r, so the drop is shown.", name)
        name = "drop"
    return _FOLDER / f"{name}.png"
