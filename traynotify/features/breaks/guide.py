"""Shows the break that the engine is timing: on the card, or in a notification."""

import math
from collections import Counter
from datetime import datetime
from functools import partial

from msgspec.structs import replace

from traynotify.app.feature import Host
from traynotify.app.words import names
from traynotify.core.breaks.guided import WARNING, GuidedBreak
from traynotify.core.clock.localtime import NEVER, SECOND
from traynotify.core.events import Hold, LeaveBreak, Outcome, Record
from traynotify.core.holds.keeping import WATCHED
from traynotify.core.language import wording
from traynotify.core.language.text import plain
from traynotify.desktop.card import screen_reader
from traynotify.desktop.card.handle import Card
from traynotify.desktop.card.messages import Answer, Choice, Scene
from traynotify.desktop.card.support import why_no_card
from traynotify.desktop.launch import own_command
from traynotify.desktop.protocols import Button, Notification
from traynotify.features.breaks import suggestions
from traynotify.features.breaks.commands import Break
from traynotify.i18n import _, language

POPUP = "break"
END_STAYS_FOR = 5 * SECOND
LONGEST_MESSAGE = 500


class Guide:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._guided: GuidedBreak | None = None
        self._card: Card | None = None
        self._wants_card = True
        self._latest: GuidedBreak | None = None
        self._look: Scene | None = None
        self._times_shown: Counter[str] = Counter()
        self._popup: Notification | None = None
        self._turn = host.now.toordinal()
        self.clears_at: datetime = NEVER
        """When the pop-up that marks the end leaves."""
        self.problem = ""

    def observe(self, record: Record) -> None:
        if record.event is Outcome.SHOWN:
            self._times_shown[record.reminder] += 1
        elif record.event is Outcome.BREAK_ENDED and record.reason == "finished":
            self._mark_the_end(record)

    def follow(self) -> None:
        breaks = self._host.engine.breaks
        guided = None if breaks.is_out_of_sight else breaks.current
        wants_card = self._host.settings.break_.style != "notification"
        is_restyled = guided and wants_card != self._wants_card
        if guided is not self._guided or is_restyled or self.clears_at <= self._host.now:
            self.close()
        self._wants_card = wants_card
        if not guided:
            return
        if not self._guided:
            self._open(guided)
        scene = self._scene(guided)
        if not self._card:
            self._notify(_countdown(scene))
        elif (look := replace(scene, remaining=0)) != self._look:  # the card counts by itself
            self._look = look
            self._card.update(scene)

    def wake_at(self) -> datetime:
        """A card counts by itself, and a notification has to be told."""
        if self._card or not self._guided or self._guided.phase != "running":
            return self.clears_at
        left = self._guided.left / SECOND
        return self._host.now + (left % _step(left) or _step(left)) * SECOND

    def _open(self, guided: GuidedBreak) -> None:
        if guided is not self._latest:  # else it is back after a lock
            self._latest, self._turn = guided, self._turn + 1
        self._guided = guided
        # Why there is no card is for `doctor` to tell.
        if not self._wants_card or why_no_card():
            return
        scene = self._scene(guided)
        self._card = Card([*own_command(), "--card"], scene, partial(self._post_answer, guided))
        if guided.phase == "warning" and screen_reader.is_on():
            said = f"{scene.note} {scene.suggestions[0]}"
            self._notify(Notification(POPUP, scene.title, said, _buttons(scene)))

    def _mark_the_end(self, end: Record) -> None:
        """The user is looking away. A pop-up carries the sound, as not every desktop has another way."""
        self.close()
        is_news = self._host.now < end.at + END_STAYS_FOR  # not if it ended during sleep
        if is_news and (sound := self._closing_sound(end.reminder)):
            self._notify(Notification(POPUP, _("The break has ended."), "", sound=sound))
            self.clears_at = self._host.now + END_STAYS_FOR

    def _closing_sound(self, name: str) -> bool | str:
        is_held = self._host.engine.holds.active - {Hold.AWAY}
        return not is_held and self._host.settings.sound_of(name)

    def close(self) -> None:
        if self._card:
            self._card.close()
        if self._popup:
            self._host.scheduler.withdraw(POPUP)
        self._guided = self._card = self._look = self._popup = None
        self.clears_at = NEVER

    def _notify(self, popup: Notification) -> None:
        if popup != self._popup:
            self._popup = popup
            self._host.scheduler.notify(popup)

    def _post_answer(self, guided: GuidedBreak, answer: Answer) -> None:
        self._host.scheduler.post(partial(self._take_answer, guided, answer))

    def _take_answer(self, guided: GuidedBreak, answer: Answer) -> None:
        if guided is not self._host.engine.breaks.current or not self._card:
            return
        self.problem = answer.reason
        if answer.kind == "failed":
            self._card = None
        elif answer.kind != "ready":
            self._host.send(LeaveBreak(later=answer.kind == "later"))

    def _scene(self, guided: GuidedBreak) -> Scene:
        settings, breaks = self._host.settings, self._host.engine.breaks
        soon = _("A break of {duration} is about to start.")
        notes = {
            "warning": soon.format(duration=wording.duration(guided.length)),
            "waiting": _("The countdown goes on when your hands rest."),
        }
        is_named = (
            guided.name and not WATCHED & self._host.engine.holds.raised.keys()
        )  # others may look
        return Scene(
            style="screen" if settings.break_.style == "screen" else "card",
            phase=guided.phase,
            total=(WARNING if guided.phase == "warning" else guided.length) / SECOND,
            remaining=guided.left / SECOND,
            title=plain(names.title(guided.name, settings), 80) if is_named else _("Break"),
            suggestions=self._texts(guided.name if is_named else "", guided),
            note=notes.get(guided.phase, ""),
            choices=(
                Choice("later", _("Later"), hidden=not breaks.offers_later),
                Choice("skip", _("Skip"), hidden=bool(breaks.skip_appears_in)),
            ),
            escape="skip",
            language=language(),
        )

    def _texts(self, name: str, guided: GuidedBreak) -> tuple[str, ...]:
        settings = self._host.settings
        if settings.messages_of(name):
            # The one that its pop-up had, if it called for the break.
            turn = self._times_shown[name] - 1 if name in guided.called_by else self._turn
            return (plain(names.message(name, settings, turn), LONGEST_MESSAGE),)
        return suggestions.for_break(
            guided.length / SECOND,
            self._turn,
            about=f"{names.icon(name, settings)} {name} {names.label(name, settings)}",
            ends_with_sound=bool(self._closing_sound(guided.name)),
        )


def _buttons(scene: Scene) -> tuple[Button, ...]:
    shown = (each for each in reversed(scene.choices) if not each.hidden)
    return tuple(Button(each.label, Break([each.name])) for each in shown)


def _step(remaining: float) -> int:
    """Coarse, since some desktops draw attention to each change."""
    return 5 if remaining <= 30 else 30 if remaining <= 120 else 60


def _countdown(scene: Scene) -> Notification:
    step = _step(scene.remaining)
    left = min(math.ceil(scene.remaining / step) * step, scene.total) * SECOND
    place = int(len(scene.suggestions) * (1 - scene.remaining / scene.total))
    text = scene.note or scene.suggestions[min(place, len(scene.suggestions) - 1)]
    title = _("{title}: {duration} left").format(title=scene.title, duration=wording.duration(left))
    title = scene.title if scene.phase == "warning" else title
    return Notification(POPUP, title, text, _buttons(scene), icon="timer")
