"""What to do during a break. Each suggestion knows how much time it needs."""

from traynotify.i18n import N_, _

SECONDS_EACH = 30
MAX_SUGGESTIONS = 20

_BY_SECONDS_NEEDED = {
    # The shortest breaks are for the eyes, so all of these lead them away from the screen.
    0: (
        N_("Look at the farthest thing you can see."),
        N_("Close your eyes, and let your face go soft."),
        N_("Look out of a window, or across the room."),
        N_("Look away, and blink slowly a few times."),
        N_("Find three green things around you."),
        N_("Close your eyes, and take three slow breaths."),
        N_("Let your gaze wander along the ceiling."),
    ),
    30: (
        N_("Roll your shoulders back, nice and slow."),
        N_("Circle your wrists, one way and then the other."),
        N_("Spread your fingers wide, then let them go."),
        N_("Turn your head gently to each side."),
        N_("Lean back, and let your arms hang."),
        N_("Stretch out your legs, and circle your feet."),
        N_("Reach for the ceiling with both hands."),
    ),
    60: (
        N_("Stand up if you can, and have a good stretch."),
        N_("Get up, and shake out your arms and legs."),
        N_("Go to a window, and see what the sky is doing."),
    ),
    180: (
        N_("Take a short walk. The screen can wait."),
        N_("Go and refill your glass."),
        N_("Step outside or open a window for some air."),
    ),
}


def for_break(seconds: float, turn: int) -> tuple[str, ...]:
    """The translated suggestions for one break, in order. Count `turn` up for variety.

    It opens with the biggest thing that fits, since whoever leaves the desk reads no further.
    """
    count = min(max(1, int(seconds // SECONDS_EACH)), MAX_SUGGESTIONS)
    biggest = _BY_SECONDS_NEEDED[max(need for need in _BY_SECONDS_NEEDED if need <= seconds)]
    first = biggest[turn % len(biggest)]
    pairs = zip(_BY_SECONDS_NEEDED[SECONDS_EACH], _BY_SECONDS_NEEDED[0], strict=True)
    small = [text for pair in pairs for text in pair]
    rest = [small[(turn * 3 + place) % len(small)] for place in range(count - 1)]
    return tuple(map(_, (first, *rest)))
