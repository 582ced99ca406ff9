"""Tries one way of notifying after another."""

from collections.abc import Sequence

from traynotify.desktop.protocols import Health, Notification, Notifier, UndeliveredError


class FallbackNotifier:
    def __init__(self, notifiers: Sequence[Notifier]) -> None:
        """`notifiers` come best first. Each notification tries them all afresh."""
        self._notifiers = tuple(notifiers)
        self._holders: dict[str, Notifier] = {}

    def show(self, notification: Notification) -> None:
        failures = []
        for notifier in self._notifiers:
            try:
                notifier.show(notification)
            except UndeliveredError as failure:
                failures.append(failure)
                continue
            previous = self._holders.get(notification.key, notifier)
            self._holders[notification.key] = notifier
            if previous is not notifier:
                previous.withdraw(notification.key)
            return
        raise failures[0]  # the best way is the one worth mending

    def reword(self, notification: Notification) -> None:
        if holder := self._holders.get(notification.key):
            holder.reword(notification)

    def withdraw(self, key: str) -> None:
        self._holders.pop(key, None)
        for notifier in self._notifiers:  # one that timed out may yet show it
            notifier.withdraw(key)

    def has_buttons(self) -> bool:
        for notifier in self._notifiers:
            buttons = notifier.has_buttons()  # first, as it may be what finds the service
            if notifier.health().works:
                return buttons
        return False

    def health(self) -> Health:
        best = self._notifiers[0].health()
        if best.works:
            return best
        for notifier in self._notifiers[1:]:
            if (health := notifier.health()).works:
                return Health(health.source, f"{best.problem} {health.problem}".strip())
        return best
