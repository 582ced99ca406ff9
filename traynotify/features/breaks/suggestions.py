"""What to do during a break, to suit its reminder and its length."""

import re

from traynotify.i18n import N_, _

SECONDS_EACH = 30
MAX_SUGGESTIONS = 20
TO_STAND_UP, TO_LEAVE = 60, 180
"""The seconds that these need."""

_LOOKING = (
    N_("Look at the farthest thing you can see."),
    N_("Look out of a window, or across the room."),
    N_("Look away, and blink slowly a few times."),
    N_("Find three green things around you."),
    N_("Let your gaze wander along the ceiling."),
)
_EYES_CLOSED = (
    N_("Close your eyes, and let your face go soft."),
    N_("Close your eyes, and take three slow breaths."),
)
_SEATED = (
    N_("Roll your shoulders back, nice and slow."),
    N_("Circle your wrists, one way and then the other."),
    N_("Spread your fingers wide, then let them go."),
    N_("Turn your head gently to each side."),
    N_("Lean back, and let your arms hang."),
    N_("Stretch out your legs, and circle your feet."),
    N_("Reach for the ceiling with both hands."),
)
_STANDING = (
    N_("Stand up if you can, and have a good stretch."),
    N_("Get up, and shake out your arms and legs."),
)
_WALK = N_("Take a short walk. The screen can wait.")
_LEAVING = (
    _WALK,
    N_("Go and refill your glass."),
    N_("Step outside or open a window for some air."),
    N_("Go to a window, and see what the sky is doing."),
)


def for_break(
    seconds: float, turn: int, *, about: str = "", ends_with_sound: bool = False
) -> tuple[str, ...]:
    """The translated suggestions for one break, in order. Count `turn` up for variety.

    `about` is the reminder's icon, name and title. It opens with the biggest thing that fits, since
    whoever leaves the desk reads no further.
    """
    eyes = _LOOKING + _EYES_CLOSED if ends_with_sound else _LOOKING
    moves = _STANDING if seconds >= TO_STAND_UP else _SEATED
    words = set(re.findall("[a-z]+", about.casefold()))
    openers: tuple[str, ...]
    small: tuple[str, ...]
    if words & {"eye", "eyes"}:
        openers = small = eyes
    elif "stretch" in words:
        openers, small = moves, _SEATED
    elif "walk" in words:
        return (_(_WALK),)
    else:
        openers = _LEAVING if seconds >= TO_LEAVE else moves if seconds >= SECONDS_EACH else eyes
        small = tuple(text for pair in zip(_SEATED, eyes, strict=False) for text in pair)
    first = openers[turn % len(openers)]
    others = [text for text in small if text != first]
    count = min(max(1, int(seconds // SECONDS_EACH)), MAX_SUGGESTIONS)
    rest = [others[(turn * 3 + place) % len(others)] for place in range(count - 1)]
    return tuple(map(_, (first, *rest)))
