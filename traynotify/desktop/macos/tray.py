"""The menu bar icon: pystray's status item, with an image and a menu made for macOS."""

import io
from collections.abc import Callable
from functools import partial
from typing import Any

import AppKit
import Foundation
import pystray

from traynotify.core.language.text import plain
from traynotify.desktop.icon import draw
from traynotify.desktop.macos import application
from traynotify.desktop.macos.cocoa import FIRE, guarded, on_main_thread, target_for
from traynotify.desktop.protocols import SEPARATOR, Icon, Listener, MenuItem, Reopen
from traynotify.desktop.pystray_tray import PystrayTray
from traynotify.i18n import _

_POINTS = 18
_RETINA = 2


class TraynotifyMenuDelegate(Foundation.NSObject):  # type: ignore[misc]
    def menuWillOpen_(self, menu: Any) -> None:  # noqa: N802
        guarded(self.opened)

    def menuDidClose_(self, menu: Any) -> None:  # noqa: N802
        guarded(self.closed)


class MacTray(PystrayTray):
    source = "NSStatusItem"

    def __init__(self, listener: Listener) -> None:
        super().__init__(listener)
        self._menu: Any = None
        self._replaced_menu: Any = None
        self._menu_delegate = TraynotifyMenuDelegate.alloc().init()
        self._menu_delegate.opened = self._menu_opened
        self._menu_delegate.closed = self._menu_closed

    def stop(self) -> None:
        on_main_thread(self._close_menu)  # an open menu has a loop of its own, which would go on
        super().stop()

    def _on_ui_thread(self, function: Callable[[], None]) -> None:
        on_main_thread(function)

    def _create_icon(self) -> Any:
        if not application.has_screen():
            raise OSError(_("this login has no screen"))
        application.shared_application()
        icon = pystray.Icon("traynotify")
        icon._assert_image = self._send_image  # pystray's is neither Retina nor a template
        return icon

    def _serve(self) -> None:
        # Not pystray's loop, in which Ctrl+C ends the process before anything is saved.
        try:
            self._ready()
            with application.interruptible(self.stop):
                application.run_event_loop(self._listener.session_ending, self._opened_again)
        finally:
            self._pystray.visible = False
            self._pystray._status_bar.removeStatusItem_(self._pystray._status_item)

    def _set_image(self, icon: Icon) -> None:
        self._pystray.icon = draw(icon, _POINTS * _RETINA, template=True)

    def _send_image(self) -> None:
        buffer = io.BytesIO()
        self._pystray.icon.save(buffer, "PNG")
        png = buffer.getvalue()
        data = Foundation.NSData.dataWithBytes_length_(png, len(png))
        image = AppKit.NSImage.alloc().initWithData_(data)
        image.setSize_((_POINTS, _POINTS))
        image.setTemplate_(True)
        image.setAccessibilityDescription_("traynotify")
        self._pystray._status_item.button().setImage_(image)

    def _set_menu(self, items: tuple[MenuItem, ...]) -> None:
        # A click arrives after its menu has closed, so that menu must outlive its replacement.
        self._replaced_menu, self._menu = self._menu, self._build_menu(items)
        self._menu.setDelegate_(self._menu_delegate)
        self._pystray._status_item.setMenu_(self._menu)

    def _build_menu(self, items: tuple[MenuItem, ...]) -> Any:
        menu = AppKit.NSMenu.alloc().initWithTitle_("traynotify")
        menu.setAutoenablesItems_(False)
        for item in items:
            menu.addItem_(self._build_entry(item))
        return menu

    def _build_entry(self, item: MenuItem) -> Any:
        """Each entry holds its own action. pystray's would look it up by position, too late."""
        if item == SEPARATOR:
            return AppKit.NSMenuItem.separatorItem()
        entry = AppKit.NSMenuItem.alloc().initWithTitle_action_keyEquivalent_(
            plain(item.label), None, ""
        )
        entry.setEnabled_(bool(item.children or item.action))
        if item.checked:
            entry.setState_(AppKit.NSControlStateValueOn)
        if item.children:
            entry.setSubmenu_(self._build_menu(item.children))
        elif item.action:
            target = target_for(partial(self._listener.clicked, item.action))
            entry.setRepresentedObject_(target)  # keeps it alive, which setTarget does not
            entry.setTarget_(target)
            entry.setAction_(FIRE)
        return entry

    def _close_menu(self) -> None:
        if self._menu_is_open:
            self._menu.cancelTrackingWithoutAnimation()

    def _opened_again(self) -> None:
        """Opening a running .app starts no second process, so this one opens the window."""
        self._listener.clicked(Reopen())
