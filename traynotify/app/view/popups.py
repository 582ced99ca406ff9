"""Composes the pop-ups: reminders, notices and the coach's questions."""

import os
from collections import Counter
from collections.abc import Iterable

from traynotify.app.commands.answering import Press
from traynotify.app.commands.config import IgnoreApp
from traynotify.app.commands.reminders import ChooseDays
from traynotify.app.commands.running import OpenWindow
from traynotify.app.feature import features
from traynotify.app.service import Service
from traynotify.app.words import names
from traynotify.app.words.headlines import ignore_label, standing_line
from traynotify.core.events import BecameStanding, Lost, Show, Withdraw
from traynotify.core.language import wording
from traynotify.core.language.text import plain
from traynotify.core.settings import schema
from traynotify.desktop.protocols import Button, Notification
from traynotify.i18n import _, ngettext

MAX_MISSED = 5
STANDING = "standing"
_KEY_PREFIX = "reminder:"


def popup_key(effect: Show | Withdraw) -> str:
    return _KEY_PREFIX + effect.key


def loss_of(keys: Iterable[str]) -> Lost:
    own = (key for key in keys if key.startswith(_KEY_PREFIX))
    return Lost(frozenset(key.removeprefix(_KEY_PREFIX) for key in own))


def offer_to_ignore(standing: BecameStanding) -> Notification:
    body = _(
        "Reminders have waited for it long enough, and now come silently. Stop waiting for this app for good?"
    )
    return Notification(
        STANDING,
        standing_line(standing.hold, standing.app),
        body,
        buttons=(Button(ignore_label(standing.app), IgnoreApp(standing.app)),),
    )


def days_key(name: str) -> str:
    return f"days:{name}"


def ask_about_days(name: str, question: str) -> Notification:
    buttons = (
        Button(_("Come on each day"), ChooseDays(each_day=True, name=name)),
        Button(_("Keep it as it is"), ChooseDays(each_day=False, name=name)),
    )
    return Notification(days_key(name), _("Which days did you mean?"), question, buttons)


class Composer:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._turns: Counter[str] = Counter()

    def compose(self, show: Show) -> Notification:
        self._turns.update(show.names)
        return self.reword(show)

    def reword(self, show: Show) -> Notification:
        """With the same message as last time."""
        settings = self._service.settings
        title, body, icon = self._missed(show) if show.missed else self._content(show)
        sound = next(filter(None, map(settings.sound_of, show.names)), False)
        if is_timer := show.names[0] in self._service.state.timers:
            sound = settings.timer.sound
        sound = os.path.expanduser(sound) if isinstance(sound, str) else sound
        popup = Notification(
            key=popup_key(show),
            title=plain(title, 100),
            body=plain(body, 500),
            buttons=self._buttons(show),
            names=show.names,
            sound=False if show.silent else sound,
            icon=icon,
            on_click=OpenWindow(),
            # A timer has nothing to record, so to close it is to answer it.
            on_dismiss=Press(show.names, "done") if is_timer else None,
            urgent=show.urgent,
        )
        for feature in () if show.missed else features():
            popup = feature.popup(self._service, show, popup)
        return popup

    def _content(self, show: Show) -> tuple[str, str, str]:
        """The title, the text and the icon."""
        settings, state = self._service.settings, self._service.state
        if timer := state.timers.get(show.names[0]):
            body = _("Time is up: {duration}.").format(duration=wording.duration(timer.length))
            return (
                _("Timer") if show.discreet else names.label(show.names[0], settings),
                body,
                "timer",
            )
        shown = [name for name in show.names if not (show.discreet and settings.is_personal(name))]
        if not shown:
            return _("A reminder is due"), _("The menu says which."), "bell"
        if notice := state.notices.get(shown[0]):
            return notice.title, notice.body, "bell"
        is_shared = len(show.names) > 1
        titles = [(names.label if is_shared else names.title)(name, settings) for name in shown]
        titles += [_("A reminder is due")] * (len(shown) < len(show.names))
        body = " ".join(self._message(name, is_shared) for name in shown)
        return " · ".join(titles), body, names.icon(shown[0], settings)

    def _missed(self, show: Show) -> tuple[str, str, str]:
        service, count = self._service, len(show.missed)
        title = ngettext("{n} reminder was missed", "{n} reminders were missed", count)
        if show.discreet:
            return title.format(n=count), _("The menu says which."), "bell"
        latest = [
            _("{name} at {time}").format(
                name=plain(names.label(each.reminder, service.settings), 40),
                time=wording.moment(each.due, service.now, service.zone),
            )
            for each in show.missed[-MAX_MISSED:]
        ]
        listed = ", ".join(["…"] * (count > MAX_MISSED) + latest)
        body = _("This could not be shown in time: {reminders}.").format(reminders=listed)
        return title.format(n=count), body, "bell"

    def _message(self, name: str, is_shared: bool) -> str:
        service = self._service
        text = names.message(name, service.settings, self._turns[name] - 1)
        if name == schema.WATER and is_shared and not service.settings.reminders[name].message:
            return _(
                "Have some water, if you feel like it."
            )  # the others speak of moving and of eyes
        return text

    def _buttons(self, show: Show) -> tuple[Button, ...]:
        shown = show.names
        if show.missed:
            return Button(_("Open"), OpenWindow()), Button(_("Dismiss"), Press(shown, "done"))
        snooze = Button(_("Snooze"), Press(shown, "snooze"))
        return *self._done_buttons(shown), snooze

    def _done_buttons(self, shown: tuple[str, ...]) -> list[Button]:
        """Each says what it will record, so that a sip or a rest for the eyes logs no glass."""
        settings = self._service.settings
        if schema.WATER not in shown:
            return [Button(_("Done"), Press(shown, "done"))]
        buttons = [Button(names.with_glass(_("Done"), settings), Press(shown, "done"))]
        if settings.water.log:
            buttons.append(Button(_("Done (no glass)"), Press(shown, "done", with_glass=False)))
        return buttons
