"""What the water log adds to the app."""

from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path

import msgspec
from msgspec.structs import replace

from traynotify.app.feature import Feature, Host, Section, Watcher
from traynotify.core.events import Show
from traynotify.core.language.amounts import show_amount
from traynotify.core.settings.schema import WATER, WATER_QUESTION
from traynotify.desktop.protocols import Notification
from traynotify.features.water.words import REMINDERS
from traynotify.i18n import _, ngettext
from traynotify.store.paths import Folders


class Water(Feature):
    command = "drink"
    panels = "today", "history", "day"
    reminders = REMINDERS
    has_labels = True

    def is_wanted(self, host: Host) -> bool:
        return host.settings.water.log

    def watcher(self, host: Host) -> Watcher:
        from traynotify.features.water.watcher import WaterWatcher

        return WaterWatcher(host)

    def files(self, folders: Folders) -> Iterable[Path]:
        return ()  # the drinks are in the history

    def popup(self, host: Host, show: Show, usual: Notification) -> Notification:
        if show.names[0] != WATER_QUESTION:
            return usual
        from traynotify.features.water.question import buttons

        return replace(usual, buttons=buttons(host.settings), icon="drop")

    def panel(self, host: Host, page: str, first: date, last: date) -> Mapping[str, object]:
        drinks = host.history.drinks(first, last)
        if page != "history":
            return {"drinks": msgspec.to_builtins(drinks)}
        totals: dict[str, float] = {}
        for drink in drinks:
            day = drink.day.isoformat()
            totals[day] = totals.get(day, 0) + drink.ml
        return totals

    async def report(self, host: Host, first: date, last: date) -> Mapping[str, Section]:
        return {"water": _summed_up(host, first, last)}


def _summed_up(host: Host, first: date, last: date) -> Section:
    water = host.settings.water
    if not water.log:
        return Section()
    drinks = host.history.drinks(first, last)
    total = sum(drink.ml for drink in drinks)
    line = ngettext("Water: {amount} in {n} drink", "Water: {amount} in {n} drinks", len(drinks))
    text = line.format(amount=show_amount(total, water.unit), n=len(drinks))
    none = [_("Water: none logged")] if host.settings.reminders[WATER].enabled else []
    return Section({"drinks": len(drinks), "ml": round(total)}, [text] if drinks else none)


FEATURE = Water()
