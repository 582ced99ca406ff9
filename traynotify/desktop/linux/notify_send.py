"""Plain pop-ups through plyer, which runs notify-send."""

from types import SimpleNamespace

from traynotify.desktop.linux import icon_path, markup, programs
from traynotify.desktop.linux.bus.connection import Bus
from traynotify.desktop.plyer_notifier import SECONDS_ON_SCREEN, PlyerNotifier
from traynotify.desktop.protocols import Health, Notification, UndeliveredError
from traynotify.i18n import _


class NotifySend(PlyerNotifier):
    """plyer can only reach the daemon that we ask ourselves, and asking twice doubles pop-ups.

    So it is for a bus that we cannot reach and libnotify can, such as one that X11 announces.
    """

    def __init__(self, bus: Bus) -> None:
        super().__init__()
        self._bus = bus

    def show(self, notification: Notification) -> None:
        if self._bus.reachable:
            raise UndeliveredError
        super().show(notification)

    def health(self) -> Health:
        if self._bus.reachable:
            return Health("", works=False)
        problem = self._failure or _missing()
        return Health("", problem, works=False) if problem else super().health()

    def _notify(self, title: str, body: str, icon: str) -> None:
        if missing := _missing():
            raise RuntimeError(missing)
        from plyer.platforms.linux import notification as backend

        def call_checked(command: list[str]) -> None:
            program, summary, text, *options = command
            programs.run([program, *options, "--", summary, text], timeout=3)

        backend.subprocess = SimpleNamespace(call=call_checked)
        backend.NotifySendNotification()._notify(
            title=title,
            message=markup.escape(body).replace("\\", "\\\\"),  # notify-send reads C escapes
            app_name="traynotify",
            icon=icon_path(icon),
            hint="boolean:suppress-sound:true",
            expire_time=str(SECONDS_ON_SCREEN * 1000),
        )


def _missing() -> str:
    problem = _("{program} is not installed.").format(program="notify-send")
    return "" if programs.installed("notify-send") else problem
