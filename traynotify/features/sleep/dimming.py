"""The bedtime that insists, on the card over the dimmed screen."""

from functools import partial

from traynotify.app.commands.answering import WhileOpen
from traynotify.app.feature import Host
from traynotify.app.view.popups import popup_key
from traynotify.app.words import names
from traynotify.core.events import Hold, Withdraw
from traynotify.core.language.text import plain
from traynotify.core.settings.schema import BEDTIME
from traynotify.core.sleep.evening import InsistentBedtime
from traynotify.desktop.card import screen_reader
from traynotify.desktop.card.handle import Card
from traynotify.desktop.card.messages import Answer, Choice, Scene
from traynotify.desktop.card.support import why_no_card
from traynotify.desktop.launch import own_command
from traynotify.features.sleep.popups import insistent_answers
from traynotify.i18n import language


class Dimming:
    """The pop-up comes as always, and the card takes its place. With no card, nothing is lost."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._card: Card | None = None
        self._time = 0
        """Which of tonight's appearances the card is for."""
        self.problem = ""

    def follow(self, bedtime: InsistentBedtime) -> None:
        engine = self._host.engine
        # It holds the keyboard, which would keep the screen from locking while the user is away.
        is_welcome = not (engine.context.state.absence or engine.breaks.current)
        is_welcome &= engine.holds.raised.keys() <= {Hold.FULLSCREEN}
        time = bedtime.times if bedtime.dims and is_welcome else 0
        if time != self._time:
            self.close()
            self._time = time
            if time and not why_no_card():
                command, scene = [*own_command(), "--card"], self._scene(time)
                self._card = Card(command, scene, partial(self._post_answer, time))

    def close(self) -> None:
        if self._card:
            self._card.close()
        self._card, self._time = None, 0

    def _scene(self, time: int) -> Scene:
        settings, labels = self._host.settings, list(insistent_answers())
        return Scene(
            style="screen",
            title=names.title(BEDTIME, settings),
            suggestions=(plain(names.message(BEDTIME, settings, time - 1), 500),),
            choices=tuple(Choice(label, label) for label in labels),
            escape=labels[0],
            language=language(),
        )

    def _post_answer(self, time: int, answer: Answer) -> None:
        self._host.scheduler.post(partial(self._take_answer, time, answer))

    def _take_answer(self, time: int, answer: Answer) -> None:
        if time != self._time:
            return
        self.problem, scheduler = answer.reason, self._host.scheduler
        if answer.kind == "ready" and not screen_reader.is_on():
            scheduler.withdraw(popup_key(Withdraw(BEDTIME)))
        elif command := insistent_answers().get(answer.kind):
            scheduler.post(WhileOpen(BEDTIME, command))
