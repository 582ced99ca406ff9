"""The welcome, and after it the one question about starting at login."""

from datetime import datetime
from functools import partial

from traynotify.app.loop.announcer import Announcer
from traynotify.app.service import Service
from traynotify.app.view.welcome import AT_LOGIN, SET_UP, WELCOME, ask_about_login, welcome
from traynotify.core import events
from traynotify.core.clock.localtime import LONG_AGO, MINUTE, NEVER, SECOND
from traynotify.desktop.autostart import AutostartState
from traynotify.desktop.protocols import Action, Desktop

SET_UP_TAKES = 10 * MINUTE
"""Its last step asks about login too, so the pop-up is only for whoever does not get there."""
A_BREATH = 2 * SECOND
"""The question takes the welcome's place, where the second half of a double click would end it."""


class FirstDay:
    def __init__(self, service: Service, announcer: Announcer, desktop: Desktop) -> None:
        self._service, self._announcer, self._desktop = service, announcer, desktop
        self._asks_from = LONG_AGO

    def greet(self) -> None:
        service = self._service
        self._announcer.tell_once(
            WELCOME,
            partial(welcome, service.settings, service.zone, self._desktop),
            partial(service.send, events.Welcomed()),
        )

    def note(self, action: Action) -> None:
        if action == SET_UP:
            self._asks_from = self._service.now + SET_UP_TAKES
        elif self._announcer.has(WELCOME):
            self._asks_from = max(self._asks_from, self._service.now + A_BREATH)

    def turn(self, autostart: AutostartState) -> None:
        service, announcer = self._service, self._announcer
        is_open = autostart is AutostartState.OFF
        if announcer.has(AT_LOGIN) and not is_open:
            announcer.withdraw(AT_LOGIN)
        if service.state.asked_about_login or announcer.has(WELCOME) or announcer.has(AT_LOGIN):
            return
        asked = partial(service.send, events.AskedAboutLogin())
        if not is_open:
            asked()
        elif self.wake_at() == NEVER:
            announcer.tell_once(AT_LOGIN, partial(ask_about_login, self._desktop), asked)

    def wake_at(self) -> datetime:
        now = self._service.now
        return self._asks_from if now < self._asks_from <= now + SET_UP_TAKES else NEVER
