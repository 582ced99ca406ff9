"""The tray's menu, as com.canonical.dbusmenu.

An id stands for one action for good. So an entry keeps its id while its label changes, which lets
an open menu stay open, and a click on a stale menu does what it said or nothing at all.
"""

import itertools
import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from traynotify.core.language.text import plain
from traynotify.desktop.linux.bus.connection import Bus
from traynotify.desktop.linux.bus.objects import BusObject, Later, Method, Variant
from traynotify.desktop.protocols import SEPARATOR, Action, Listener, MenuItem

PATH = "/MenuBar"
REDRAW_TIMEOUT = 0.5
"""Seconds that an opening menu waits for the app to read its sensors and redraw."""
_ROOMY_LINE = 44
_FIGURE_SPACE = "\u2007"  # as wide as a digit, and so as most letters
_ROOT = 0
_LAYOUT = "(ia{sv}av)"

_Identity = tuple[int, str, int]
"""An entry's parent, its role, and how many siblings of that role come before it."""


class _Node(Struct, frozen=True):
    properties: Mapping[str, Variant]
    children: tuple[int, ...] = ()
    action: Action | None = None


class DBusMenu:
    def __init__(self, bus: Bus, listener: Listener, *, roomy: bool, on_gnome: bool) -> None:
        """A roomy menu keeps its first line wide enough for the reason of a hold."""
        self._roomy, self._on_gnome = roomy, on_gnome
        self._bus = bus
        self._listener = listener
        self._lock = threading.Lock()
        self._nodes = {_ROOT: _Node({"children-display": ("s", "submenu")})}
        self._ids: dict[_Identity, int] = {}
        self._unused_ids = itertools.count(_ROOT + 1)
        self._revision = 1
        self._offered: set[int] = set()
        """The menus whose submenus were announced in this revision."""
        self._openings: list[Callable[[bool], object]] = []
        """Each answers a panel that is about to show the menu, with whether to read it again."""
        self._limit: threading.Timer | None = None
        self._early_readers: list[Callable[[], object]] | None = []
        """Each answers a panel that asked before there was a menu. None once there is one."""
        methods = {
            "GetLayout": Method(("i", "i", "as"), ("u", _LAYOUT), self._get_layout),
            "GetGroupProperties": Method(("ai", "as"), ("a(ia{sv})",), self._get_group),
            "GetProperty": Method(("i", "s"), ("v",), self._get_property),
            "Event": Method(("i", "s", "v", "u"), (), self._event),
            "EventGroup": Method(("a(isvu)",), ("ai",), self._event_group),
            "AboutToShow": Method(("i",), ("b",), self._about_to_show),
            "AboutToShowGroup": Method(("ai",), ("ai", "ai"), self._about_to_show_group),
        }
        properties: dict[str, Variant] = {
            "Version": ("u", 3),
            "Status": ("s", "normal"),
            "TextDirection": ("s", "ltr"),
            "IconThemePath": ("as", []),
        }
        signals = {"LayoutUpdated": ("u", "i"), "ItemsPropertiesUpdated": ("a(ia{sv})", "a(ias)")}
        bus.export(PATH, BusObject("com.canonical.dbusmenu", methods, lambda: properties, signals))

    @property
    def is_awaited(self) -> bool:
        """Whether a panel is waiting for the next `show`, even one that changes nothing."""
        return bool(self._openings)

    def show(self, items: Sequence[MenuItem]) -> None:
        """Tell the panel how `items` differ from the last ones. For one thread only."""
        old, new = self._nodes, dict[int, _Node]()
        ids: dict[_Identity, int] = {}
        new[_ROOT] = _Node(old[_ROOT].properties, self._add(_ROOT, items, new, ids))
        if self._roomy and items:
            first = new[_ROOT].children[0]
            new[first] = _widened(new[first])
        kept = new.keys() & old.keys()
        reshaped = any(new[number].children != old[number].children for number in kept)
        with self._lock:
            self._nodes, self._ids = new, ids
            if reshaped:
                self._revision += 1
                self._offered.clear()
            early_readers, self._early_readers = self._early_readers, None
        for answer in early_readers or ():
            answer()

        # GNOME reads only the new entries of a new layout, so changed ones are always named.
        changed = [(n, new[n].properties) for n in kept if new[n].properties != old[n].properties]
        if changed:
            self._bus.emit(PATH, "ItemsPropertiesUpdated", changed, [])
        # GNOME needs no yes, and one that comes while it still fills the menu jumbles the rows.
        self._let_open(reshaped and not self._on_gnome)
        if reshaped:  # last, as Plasma skips the first one after a yes
            self._bus.emit(PATH, "LayoutUpdated", self._revision, _ROOT)

    def _add(
        self,
        parent: int,
        items: Sequence[MenuItem],
        nodes: dict[int, _Node],
        ids: dict[_Identity, int],
    ) -> tuple[int, ...]:
        numbers = []
        seen: Counter[str] = Counter()
        still_below = self._nodes[parent].children if parent in self._nodes else ()
        for item in items:
            role = _role(item)
            identity = (parent, role, seen[role])
            seen[role] += 1
            # GNOME adds and removes rows but never moves one, so one that moves gets a new id.
            if (number := self._ids.get(identity, _ROOT)) in still_below:
                still_below = still_below[still_below.index(number) + 1 :]
            else:
                number = next(self._unused_ids)
            ids[identity] = number
            children = self._add(number, item.children, nodes, ids)
            nodes[number] = _Node(_properties(item), children, None if children else item.action)
            numbers.append(number)
        return tuple(numbers)

    def _get_layout(self, parent: int, depth: int, names: list[str]) -> tuple[Any, ...] | Later:
        def when_there_is_one(respond: Callable[[tuple[Any, ...]], object]) -> None:
            with self._lock:
                if self._early_readers is not None:
                    self._early_readers.append(lambda: when_there_is_one(respond))
                    return
            respond(self._layout(_ROOT, depth, names))

        return Later(when_there_is_one) if parent == _ROOT else self._layout(parent, depth, names)

    def _layout(self, parent: int, depth: int, names: list[str]) -> tuple[Any, ...]:
        def layout(number: int, depth: int) -> tuple[Any, ...]:
            node = self._nodes[number]
            below = [(_LAYOUT, layout(child, depth - 1)) for child in node.children if depth]
            return number, _only(names, node.properties), below

        with self._lock:
            revision, answer = self._revision, layout(parent, depth)
        if depth == 1:
            self._offer_submenus(parent)
        return revision, answer

    def _offer_submenus(self, parent: int) -> None:
        """Plasma reads one level at a time, and places a submenu while that is still empty.

        On X11 it then grows off the screen. News of a change makes Plasma read it beforehand.
        """
        with self._lock:
            nodes, revision = self._nodes, self._revision
            # Once, or a panel that answers any news by starting from the top would never stop.
            if parent in self._offered or parent not in nodes:
                return
            self._offered.add(parent)
        for child in nodes[parent].children:
            if nodes[child].children:
                self._bus.emit(PATH, "LayoutUpdated", revision, child)

    def _get_group(self, numbers: list[int], names: list[str]) -> tuple[Any, ...]:
        nodes = self._nodes
        return ([(n, _only(names, nodes[n].properties)) for n in numbers or nodes if n in nodes],)

    def _get_property(self, number: int, name: str) -> tuple[Variant]:
        return (self._nodes[number].properties[name],)

    def _event(self, number: int, event: str, _data: Variant, _time: int) -> None:
        node = self._nodes.get(number)
        if event == "clicked" and node and node.action:
            self._listener.clicked(node.action)
        elif event == "opened" and number == _ROOT:
            self._listener.menu_opening()

    def _event_group(self, events: list[tuple[int, str, Variant, int]]) -> tuple[list[int]]:
        unknown = [event[0] for event in events if event[0] not in self._nodes]
        for event in events:
            self._event(*event)
        return (unknown,)

    def _about_to_show(self, number: int) -> tuple[bool] | Later:
        if number != _ROOT:
            return (False,)
        return Later(lambda respond: self._after_redraw(lambda stale: respond((stale,))))

    def _about_to_show_group(self, numbers: list[int]) -> tuple[list[int], list[int]] | Later:
        unknown = [number for number in numbers if number not in self._nodes]
        if _ROOT not in numbers:
            return [], unknown
        return Later(
            lambda respond: self._after_redraw(
                lambda stale: respond(([_ROOT] if stale else [], unknown))
            )
        )

    def _after_redraw(self, answer: Callable[[bool], object]) -> None:
        """Plasma places the menu on the answer, so a line that grew later would run off screen."""
        with self._lock:
            self._openings.append(answer)
            if len(self._openings) == 1:
                self._limit = threading.Timer(REDRAW_TIMEOUT, self._let_open, [False])
                self._limit.daemon = True
                self._limit.start()
        self._listener.menu_opening()

    def _let_open(self, stale: bool) -> None:
        with self._lock:
            openings, self._openings = self._openings, []
            if self._limit:
                self._limit.cancel()
        for answer in openings:
            answer(stale)


def _role(item: MenuItem) -> str:
    """What stays the same about an entry while its label and its tick change."""
    if item.children:
        return f"submenu {next((type(c.action) for c in item.children if c.action), None)}"
    if item == SEPARATOR:
        return "separator"
    return f"entry {item.action!r} {item.checked is None}"


def _properties(item: MenuItem) -> dict[str, Variant]:
    if item == SEPARATOR:
        return {"type": ("s", "separator")}
    properties: dict[str, Variant] = {
        "label": ("s", plain(item.label).replace("_", "__")),  # a lone one marks a shortcut
        "enabled": ("b", bool(item.action or item.children)),
    }
    if item.children:
        properties["children-display"] = ("s", "submenu")
    elif item.checked is not None:
        properties["toggle-type"] = ("s", "radio" if item.radio else "checkmark")
        properties["toggle-state"] = ("i", int(item.checked))
    return properties


def _widened(node: _Node) -> _Node:
    label = node.properties.get("label", ("s", ""))[1].ljust(_ROOMY_LINE, _FIGURE_SPACE)
    return _Node({**node.properties, "label": ("s", label)}, node.children, node.action)


def _only(names: list[str], properties: Mapping[str, Variant]) -> dict[str, Variant]:
    return {name: value for name, value in properties.items() if name in names or not names}
