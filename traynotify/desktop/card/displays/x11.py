"""X11 and Xwayland. The window manager never handles the card, so it never gives it the keyboard."""

import contextlib
import os
import select
import time
from typing import Any, Literal

import Xlib.display
import Xlib.error
from PIL import Image, ImageGrab
from Xlib import XK, X, Xutil
from Xlib.ext import shape
from Xlib.protocol.event import ClientMessage

from traynotify.desktop.card.displays import (
    VEIL,
    VEIL_OPACITY,
    Box,
    CannotDrawError,
    Event,
    Monitor,
    x11_settings,
)
from traynotify.desktop.card.messages import ESCAPE
from traynotify.i18n import _

_POINTER = X.ButtonPressMask | X.ButtonReleaseMask | X.PointerMotionMask | X.LeaveWindowMask
_POINTER_AND_KEYS = _POINTER | X.KeyPressMask
"""With no window manager to hand over the keyboard, keys go to what is under the pointer."""
_MOUSE: dict[int, Literal["move", "press", "release"]] = {
    X.MotionNotify: "move",
    X.ButtonPress: "press",
    X.ButtonRelease: "release",
}
_KEYS = {XK.XK_Escape: ESCAPE} | {
    zero + digit: str(digit) for zero in (XK.XK_0, XK.XK_KP_0) for digit in range(10)
}
_LONGEST_REQUEST = 250_000
_BY_THE_USER = 2  # a request for the focus that window managers do not second-guess
_SHADOW_AT_MOST = 64
_ROOM_FOR_A_PANEL = 52
_SECONDS_TO_REDRAW = 0.15


class X11Display:
    def __init__(self) -> None:
        try:
            self._server = Xlib.display.Display()
        except Xlib.error.DisplayError as error:
            reason = _("The break card cannot reach the display: {reason}.")
            raise CannotDrawError(reason.format(reason=error)) from None
        screen = self._server.screen()
        self._root = screen.root
        self._is_wayland = bool(os.environ.get("WAYLAND_DISPLAY"))
        compositor = self._atom(f"_NET_WM_CM_S{self._server.get_default_screen()}")
        self._is_composited = self._is_wayland or bool(self._server.get_selection_owner(compositor))
        # The 32-bit visual has eight bits for each colour even where the screen has ten.
        deep = (each.visuals for each in screen.allowed_depths if each.depth == 32 and each.visuals)
        self._visual = next(deep)[0].visual_id
        self._colours = self._root.create_colormap(self._visual, X.AllocNone)
        self._card: _Pane | None = None
        self._veils: list[_Pane] = []
        self._listener: Any = None

    def monitors(self) -> list[Monitor]:
        return [*map(self._monitor_at, x11_settings.monitors(self._server))]

    def monitor(self) -> Monitor:
        monitors, pointer = self.monitors(), self._root.query_pointer()
        under = (each for each in monitors if each.bounds.holds(pointer.root_x, pointer.root_y))
        # Xwayland loses sight of the pointer over any other app.
        return monitors[0] if self._is_wayland else next(under, monitors[0])

    def _monitor_at(self, bounds: Box) -> Monitor:
        area = x11_settings.work_area(self._server, bounds)
        scale = x11_settings.scale(self._server)
        if self._is_wayland and area == bounds:  # only GNOME tells Xwayland where its panels are
            area = area._replace(bottom=area.bottom - round(_ROOM_FOR_A_PANEL * scale))
        return Monitor(bounds, area, scale)

    def is_dark(self) -> bool:
        return x11_settings.is_dark(self._server)

    def show(self, picture: Image.Image, box: Box) -> None:
        self._remove_card()
        wanted = _POINTER_AND_KEYS if self._veils else _POINTER
        self._card = card = _Pane(self._window(box, "traynotify-break", event_mask=wanted), box)
        body = picture.getchannel("A").point(lambda alpha: 255 * (alpha > _SHADOW_AT_MOST), "1")
        card.confine(shape.SK.Input, body)
        if not self._is_composited:
            # Cut the corners, and blend the pixels along the cut with what lies behind them now.
            card.confine(shape.SK.Bounding, body)
            card.backdrop = self._screenshot().crop(box).convert("RGBA")
        card.paint(picture, Box(0, 0, *picture.size))
        card.window.map()
        self._server.sync()

    def repaint(self, picture: Image.Image, changed: Box) -> None:
        assert self._card
        self._card.paint(picture, changed)

    def dim(self, on: bool) -> None:
        for veil in self._veils:
            veil.destroy()
        if self._listener:
            self._listener.destroy()
        self._veils, self._listener = [], None
        if self._card and not self._is_composited:
            self._remove_card()
            self._server.sync()
            time.sleep(_SECONDS_TO_REDRAW)  # or the card would leave a hole in the photo
        if on:
            # Nothing is translucent without a compositor, so the veil is then a darkened photo.
            photo = None if self._is_composited else self._screenshot()
            self._veils = [self._veil(box, photo) for box in x11_settings.monitors(self._server)]
            self._listen_for_keys()

    def events(self, timeout: float) -> list[Event]:
        self._server.flush()
        if not self._server.pending_events():
            select.select([self._server], [], [], timeout)
        arrived = [self._server.next_event() for _each in range(self._server.pending_events())]
        return [event for each in arrived if (event := self._understand(each))]

    def close(self) -> None:
        with contextlib.suppress(Xlib.error.ConnectionClosedError):
            self._server.close()

    def _understand(self, event: Any) -> Event | None:
        if event.type == X.KeyPress:
            # With and without Shift: French keyboards and number pads have their digits there.
            symbols = (self._server.keycode_to_keysym(event.detail, level) for level in (0, 1))
            return Event("key", key=next(filter(None, map(_KEYS.get, symbols)), ""))
        if event.type == X.ClientMessage and event.data[1][0] == self._atom("WM_DELETE_WINDOW"):
            return Event("key", key=ESCAPE)  # Alt+F4
        if event.type in (X.MapNotify, X.ButtonPress) and self._listener:
            self._ask_for_keyboard()
        if event.type == X.LeaveNotify:
            return Event("move")
        if event.type in _MOUSE and self._card and event.window == self._card.window:
            is_wanted = event.type == X.MotionNotify or event.detail == X.Button1
            return Event(_MOUSE[event.type], event.event_x, event.event_y) if is_wanted else None
        return None

    def _window(self, box: Box, name: str, kind: str = "NOTIFICATION", **attributes: int) -> Any:
        """The kind matters: sway gives the keyboard to an unmanaged window of most other kinds."""
        window = self._root.create_window(
            *(box.left, box.top, box.width, box.height, 0, 32, X.InputOutput, self._visual),
            colormap=self._colours,
            border_pixel=0,
            **({"override_redirect": True} | attributes),
        )
        window.set_wm_class(name, "traynotify")
        window.set_wm_name("traynotify")
        self._set_atoms(window, "_NET_WM_WINDOW_TYPE", f"_NET_WM_WINDOW_TYPE_{kind}")
        return window

    def _veil(self, box: Box, photo: Image.Image | None) -> "_Pane":
        opacity = round(255 * VEIL_OPACITY)
        red, green, blue = (round(part * VEIL_OPACITY) for part in VEIL)
        colour = int.from_bytes(bytes((opacity, red, green, blue)))
        window = self._window(
            box, "traynotify-veil", background_pixel=colour, event_mask=_POINTER_AND_KEYS
        )
        veil = _Pane(window, box)
        if photo:
            levels = [
                round(level * (1 - VEIL_OPACITY)) + part
                for part in (red, green, blue)
                for level in range(256)
            ]
            veil.paint(photo.crop(box).point(levels), Box(0, 0, box.width, box.height))
        veil.window.map()
        return veil

    def _listen_for_keys(self) -> None:
        """Through an ordinary window, one pixel large, under the veil.

        A grab would keep the screen from locking, and stop the desktop's shortcuts. This way the
        window manager also hands the keyboard back, even if this process is killed.
        """
        left, top, _right, _bottom = self._veils[0].box
        self._listener = window = self._window(
            Box.at(left, top, 1, 1),
            "traynotify-keys",
            "DIALOG",
            override_redirect=False,
            background_pixel=0,
            event_mask=X.KeyPressMask | X.StructureNotifyMask,
        )
        window.set_wm_hints(flags=Xutil.InputHint, input=True)
        window.set_wm_protocols([self._atom("WM_DELETE_WINDOW")])
        self._set_atoms(
            window, "_NET_WM_STATE", "_NET_WM_STATE_SKIP_TASKBAR", "_NET_WM_STATE_ABOVE"
        )
        undecorated = self._atom("_MOTIF_WM_HINTS")
        window.change_property(undecorated, undecorated, 32, [2, 0, 0, 0, 0])
        window.map()

    def _ask_for_keyboard(self) -> None:
        request = ClientMessage(
            window=self._listener,
            client_type=self._atom("_NET_ACTIVE_WINDOW"),
            data=(32, [_BY_THE_USER, X.CurrentTime, 0, 0, 0]),
        )
        self._root.send_event(request, X.SubstructureRedirectMask | X.SubstructureNotifyMask)

    def _remove_card(self) -> None:
        if self._card:
            self._card.destroy()
            self._card = None

    def _screenshot(self) -> Image.Image:
        self._server.sync()
        return ImageGrab.grab(xdisplay=os.environ["DISPLAY"])

    def _set_atoms(self, window: Any, name: str, *values: str) -> None:
        window.change_property(self._atom(name), self._atom("ATOM"), 32, [*map(self._atom, values)])

    def _atom(self, name: str) -> int:
        return int(self._server.get_atom(name))


class _Pane:
    """A window whose picture is its background, which the server repaints by itself."""

    def __init__(self, window: Any, box: Box) -> None:
        self.window, self.box = window, box
        self.backdrop: Image.Image | None = None
        self._pixels: Any = None

    def paint(self, picture: Image.Image, changed: Box) -> None:
        if not self._pixels:
            self._pixels = self.window.create_pixmap(*picture.size, 32)
            self._pen = self._pixels.create_gc()
        part = picture.crop(changed).convert("RGBA")
        if self.backdrop:
            part = Image.alpha_composite(self.backdrop.crop(changed), part)
        data, row = part.tobytes("raw", "BGRa"), 4 * part.width
        rows = _LONGEST_REQUEST // row
        for top in range(0, part.height, rows):
            strip = data[top * row : (top + rows) * row]
            place = changed.left, changed.top + top, part.width, len(strip) // row
            self._pixels.put_image(self._pen, *place, X.ZPixmap, 32, 0, strip)
            self.window.display.flush()
        self.window.change_attributes(background_pixmap=self._pixels)
        self.window.clear_area(changed.left, changed.top, changed.width, changed.height)

    def confine(self, kind: int, mask: Image.Image) -> None:
        """To a mask that has one run of pixels in each row."""
        rows = ((y, mask.crop((0, y, mask.width, y + 1)).getbbox()) for y in range(mask.height))
        strips = [(run[0], y, run[2] - run[0], 1) for y, run in rows if run]
        self.window.shape_rectangles(shape.SO.Set, kind, X.YXBanded, 0, 0, strips)

    def destroy(self) -> None:
        self.window.destroy()
        if self._pixels:
            self._pixels.free()
