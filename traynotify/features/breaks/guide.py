"""Shows the break that the engine is timing: on the card, or failing that, in a notification."""

import math
from datetime import datetime
from functools import partial

from traynotify.app.feature import Host
from traynotify.app.words import names
from traynotify.core import wording
from traynotify.core.breaks import WARNING, GuidedBreak
from traynotify.core.events import Hold, LeaveBreak
from traynotify.core.holds import WATCHED
from traynotify.core.localtime import NEVER, SECOND
from traynotify.core.text import plain
from traynotify.desktop.launch import own_command
from traynotify.desktop.protocols import Button, Notification
from traynotify.features.breaks import suggestions
from traynotify.features.breaks.card.handle import Card
from traynotify.features.breaks.card.messages import Answer, Choice, Scene
from traynotify.features.breaks.card.support import why_no_card
from traynotify.features.breaks.commands import Break
from traynotify.i18n import _, language

POPUP = "break"
END_STAYS_FOR = 5 * SECOND


class Guide:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._guided: GuidedBreak | None = None
        self._card: Card | None = None
        self._phase = ""
        self._popup: Notification | None = None
        self._turn = host.now.toordinal()
        self.clears_at: datetime = NEVER
        """When the pop-up that marks the end leaves."""
        self.problem = ""

    def follow(self) -> None:
        guided = self._host.engine.breaks.current
        if guided is not self._guided or self.clears_at <= self._host.now:
            self.close()
        if not guided:
            return
        if not self._guided:
            self._guided, self._turn = guided, self._turn + 1
            if not why_no_card():  # that is for `doctor` to tell
                answered = partial(self._post_answer, guided)
                self._card = Card([*own_command(), "--card"], self._scene(guided), answered)
        elif self._card and guided.phase != self._phase:
            self._card.update(self._scene(guided))
        self._phase = guided.phase
        if not self._card:
            self._notify(_countdown(self._scene(guided)))

    def mark_the_end(self, name: str) -> None:
        """The user is looking away. A pop-up carries the sound, as not every desktop has another way."""
        host = self._host
        self.close()
        if (sound := host.settings.sound_of(name)) and not host.engine.holds.active - {Hold.AWAY}:
            self._notify(Notification(POPUP, _("The break has ended."), "", sound=sound))
            self.clears_at = host.now + END_STAYS_FOR

    def close(self) -> None:
        if self._card:
            self._card.close()
        if self._popup:
            self._host.scheduler.withdraw(POPUP)
        self._guided, self._card, self._popup, self.clears_at = None, None, None, NEVER

    def _notify(self, popup: Notification) -> None:
        if popup != self._popup:
            self._popup = popup
            self._host.scheduler.notify(popup)

    def _post_answer(self, guided: GuidedBreak, answer: Answer) -> None:
        self._host.scheduler.post(partial(self._take_answer, guided, answer))

    def _take_answer(self, guided: GuidedBreak, answer: Answer) -> None:
        if guided is not self._host.engine.breaks.current:
            return
        self.problem = answer.reason
        if answer.kind == "failed":
            self._card = None
        elif answer.kind != "ready":
            self._host.send(LeaveBreak(later=answer.kind == "later"))

    def _scene(self, guided: GuidedBreak) -> Scene:
        settings, holds = self._host.settings, self._host.engine.holds
        soon = _("A break of {duration} is about to start.")
        notes = {
            "warning": soon.format(duration=wording.duration(guided.length)),
            "waiting": _("The countdown goes on when your hands rest."),
        }
        is_named = guided.name and not WATCHED & holds.raised.keys()  # others may be watching
        return Scene(
            style=settings.break_.style,
            phase=guided.phase,
            total=(WARNING if guided.phase == "warning" else guided.length) / SECOND,
            remaining=guided.left / SECOND,
            title=plain(names.title(guided.name, settings), 80) if is_named else _("Break"),
            suggestions=suggestions.for_break(guided.length / SECOND, self._turn),
            note=notes.get(guided.phase, ""),
            choices=(Choice("later", _("Later")), Choice("skip", _("Skip"))),
            escape="skip",
            language=language(),
        )


def _countdown(scene: Scene) -> Notification:
    """In coarse steps, since some desktops draw attention to each change."""
    step = 5 if scene.remaining <= 30 else 30 if scene.remaining <= 120 else 60
    left = min(math.ceil(scene.remaining / step) * step, scene.total) * SECOND
    place = int(len(scene.suggestions) * (1 - scene.remaining / scene.total))
    text = scene.note or scene.suggestions[min(place, len(scene.suggestions) - 1)]
    title = _("{title}: {duration} left").format(title=scene.title, duration=wording.duration(left))
    buttons = tuple(Button(each.label, Break([each.name])) for each in reversed(scene.choices))
    return Notification(POPUP, scene.title if scene.phase == "warning" else title, text, buttons)
