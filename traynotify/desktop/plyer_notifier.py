"""The last resort: a plain pop-up through plyer, which has no buttons and cannot be withdrawn.

plyer's facade hides failures: it drops notify-send's exit status, and on Windows it raises in a
thread of its own. So each system's subclass calls its backend in a way that shows a failure.
"""

from traynotify.core.language.text import plain
from traynotify.desktop.protocols import Health, Notification, UndeliveredError
from traynotify.i18n import _

SECONDS_ON_SCREEN = 10


class PlyerNotifier:
    def __init__(self) -> None:
        self._failure = ""

    def show(self, notification: Notification) -> None:
        try:
            # The limits are those of a Windows balloon, the smallest of all.
            title, body = _fit(notification.title, 63), _fit(notification.body, 255)
            self._notify(title, body, notification.icon)
        except Exception as error:  # plyer raises bare Exceptions
            reason = plain(str(error)) or type(error).__name__
            self._failure = _("A plain notification failed: {reason}").format(reason=reason)
            raise UndeliveredError(self._failure) from error
        self._failure = ""

    def reword(self, notification: Notification) -> None:
        """plyer keeps no handle on a pop-up, which goes away by itself."""

    def withdraw(self, key: str) -> None:
        """Likewise."""

    def has_buttons(self) -> bool:
        return False

    def health(self) -> Health:
        if self._failure:
            return Health("", self._failure, works=False)
        return Health("plyer", _("Notifications have no buttons. Use the menu or the commands."))

    def _notify(self, title: str, body: str, icon: str) -> None:
        raise NotImplementedError


def _fit(text: str, utf16_units: int) -> str:
    limit = utf16_units
    while len((fitted := plain(text, limit)).encode("utf-16-le")) > 2 * utf16_units:
        limit -= 1
    return fitted
