"""A reminder's name changes, by a command or in the file. It keeps all that it remembers."""

import zlib
from collections import Counter

from msgspec.structs import astuple

from traynotify.core.context import Context
from traynotify.core.events import Renamed
from traynotify.core.settings.schema import ReminderSettings


def rename(old: str, new: str, context: Context, *, is_guessed: bool = False) -> None:
    state = context.state
    if old in state.intervals:
        state.intervals[new] = state.intervals.pop(old)
    if old in state.own_clocks:
        state.own_clocks[new] = state.own_clocks.pop(old)
    state.fingerprints.pop(old, None)
    state.last_popup = tuple(new if name == old else name for name in state.last_popup)
    state.missed.rename(old, new)
    state.renaming.append((old, new))
    context.effects.append(Renamed(old, new, is_guessed))


def follow_edit(context: Context) -> list[tuple[str, str]]:
    """One that came as another went, with every key equal, is that one. Returns each such pair."""
    state, before = context.state, context.state.fingerprints
    after = {name: _fingerprint(each) for name, each in context.settings.reminders.items()}
    went = {name: each for name, each in before.items() if name not in after}
    came = {name: each for name, each in after.items() if name not in before}
    alike = Counter([*went.values(), *came.values()])
    pairs = [
        (old, new)
        for old, fingerprint in went.items()
        for new in came
        if came[new] == fingerprint and alike[fingerprint] == 2
    ]
    for old, new in pairs:
        rename(old, new, context, is_guessed=True)
    for name, memory in state.own_clocks.items():
        is_replaced = memory.is_replaced or (name in went and len(came) > len(pairs))
        memory.is_replaced = is_replaced and name not in after
    state.fingerprints = after
    return pairs


def _fingerprint(wanted: ReminderSettings) -> int:
    values = [sorted(each) if isinstance(each, frozenset) else each for each in astuple(wanted)]
    return zlib.crc32(ascii(values).encode())
