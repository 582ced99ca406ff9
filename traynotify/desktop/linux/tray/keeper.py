"""Keeps one icon in whichever tray there is now: a StatusNotifier panel, or an old XEmbed one.

Other threads only leave news and ring. The thread in `run` does the rest, so nothing needs a lock,
and a signal handler may call `stop`.
"""

import contextlib
import logging
import threading
import time
from collections.abc import Callable
from queue import Empty, SimpleQueue

from traynotify.core.errors import Problem
from traynotify.desktop.advice import in_full
from traynotify.desktop.linux.bus.connection import Bus, Reply
from traynotify.desktop.linux.display.watching import Display
from traynotify.desktop.linux.tray.status_item import WATCHER, StatusItem
from traynotify.desktop.protocols import Health, Listener, Tray, TrayView
from traynotify.i18n import _

log = logging.getLogger(__name__)

_SOURCE = "StatusNotifierItem"
_XEMBED_GRACE = 1.5  # a panel with both kinds of tray offers them a moment apart
_FIRST_RETRY, _SLOWEST_RETRY = 0.2, 60.0


class LinuxTray:
    def __init__(
        self,
        listener: Listener,
        bus: Bus,
        display: Display,
        on_run: Callable[[], object] = lambda: None,
    ) -> None:
        self._listener = listener
        self._bus = bus
        self._display = display
        self._on_run = on_run
        self._bell: SimpleQueue[None] = SimpleQueue()
        self._stopping = False
        self._view: TrayView | None = None

        self._item: StatusItem | None = None
        self._hostless = False
        """A watcher runs, and says that nothing shows its icons: KDE's does so under i3."""
        self._panels_seen = 0
        self._offered_to = 0
        self._refusal = ""
        self._retry_at: float | None = None
        self._retry_delay = _FIRST_RETRY

        self._xembed: tuple[Tray, threading.Thread] | None = None
        self._xembed_at: float | None = None

        bus.watch_name(WATCHER.name, self._panel_changed)
        for signal in ("StatusNotifierHostRegistered", "StatusNotifierHostUnregistered"):
            bus.subscribe(WATCHER, signal, lambda _body: self._ask_for_host())
        display.watch_xembed(self._ring)

    def appear(self) -> None:
        """Show a plain icon while the app loads. Before `run`, and on its thread."""
        if self._has_panel:
            self._serve_panel(None)

    def run(self) -> None:
        self._on_run()
        try:
            while not self._stopping:
                self._catch_up()
                deadline = min(filter(None, (self._retry_at, self._xembed_at)), default=None)
                with contextlib.suppress(Empty):
                    self._bell.get(timeout=deadline and max(deadline - time.monotonic(), 0))
        finally:
            self._leave_xembed()
            if self._item:
                self._item.remove()

    def show(self, view: TrayView) -> None:
        if view != self._view or (self._item and self._item.is_awaited):
            self._view = view
            self._ring()

    def stop(self) -> None:
        self._stopping = True
        self._ring()

    def health(self) -> Health:
        if xembed := self._xembed:
            return xembed[0].health()
        if self._has_panel:
            if not self._refusal:
                return Health(_SOURCE)
            problem = _("The panel refused the icon: {reason}. Restarting the panel may help.")
            return Health(_SOURCE, problem.format(reason=self._refusal), works=False)
        if self._display.has_xembed_tray:
            problem = _("This tray has no menus. The commands do all that the menu does.")
            return Health("XEmbed", problem)
        problem = _("There is no tray. The commands do all that its menu does.")
        if self._display.is_gnome:
            problem = _(
                "GNOME has no tray until its AppIndicator extension is on. "
                "The commands do all that the menu does."
            )
        return Health("", in_full(Problem(problem, "--help")), works=False)

    def _ring(self) -> None:
        self._bell.put(None)

    @property
    def _has_panel(self) -> bool:
        return bool(self._bus.owner(WATCHER.name)) and not self._hostless

    def _panel_changed(self, owner: str) -> None:
        self._panels_seen += 1
        self._refusal, self._retry_delay, self._hostless = "", _FIRST_RETRY, False
        if owner:
            self._ask_for_host()
        self._ring()
        self._listener.desktop_changed()

    def _ask_for_host(self) -> None:
        def note(reply: Reply) -> None:
            if (hostless := reply.body == (("b", False),)) != self._hostless:
                self._hostless = hostless
                self._ring()
                self._listener.desktop_changed()

        wanted = (WATCHER.interface, "IsStatusNotifierHostRegistered")
        self._bus.request(WATCHER.properties, "Get", "ss", wanted, then=note)

    def _catch_up(self) -> None:
        if (view := self._view) is None:
            return
        if self._has_panel:
            self._leave_xembed()
            self._serve_panel(view)
        else:
            self._retry_at = None
            self._serve_xembed(view)

    def _serve_panel(self, view: TrayView | None) -> None:
        self._item = self._item or StatusItem(self._bus, self._listener, self._display)
        if view:
            self._item.show(view)
        retry_is_due = self._retry_at is not None and self._retry_at <= time.monotonic()
        if self._offered_to != self._panels_seen or retry_is_due:
            panel = self._offered_to = self._panels_seen
            self._retry_at = None
            # GNOME's extension, when busy after an unlock, trips over its watch on a name,
            # and drops the icon for good.
            named = not self._display.is_gnome
            self._item.register(lambda reply: self._answered(panel, reply), named=named)

    def _answered(self, panel: int, reply: Reply) -> None:
        """A panel that is still starting may own its name before it can take an icon."""
        if panel != self._panels_seen:
            return
        refusal = str(reply.error or "")
        if refusal:
            self._retry_at = time.monotonic() + self._retry_delay
            self._retry_delay = min(self._retry_delay * 2, _SLOWEST_RETRY)
            self._ring()
        if refusal != self._refusal:
            self._refusal = refusal
            log.info("The panel answered: %s", refusal or "yes")
            self._listener.desktop_changed()

    def _serve_xembed(self, view: TrayView) -> None:
        if self._xembed:
            self._xembed[0].show(view)
        elif not self._display.has_xembed_tray:
            self._xembed_at = None
        elif self._xembed_at is None:
            self._xembed_at = time.monotonic() + _XEMBED_GRACE
        elif self._xembed_at <= time.monotonic():
            from traynotify.desktop.linux.tray.xembed_tray import XEmbedTray

            tray = XEmbedTray(self._listener)
            tray.show(view)
            thread = threading.Thread(target=tray.run, name="xembed", daemon=True)
            thread.start()
            self._xembed, self._xembed_at = (tray, thread), None
            self._listener.desktop_changed()

    def _leave_xembed(self) -> None:
        xembed, self._xembed, self._xembed_at = self._xembed, None, None
        if xembed:
            tray, thread = xembed
            tray.stop()
            thread.join(0.5)
