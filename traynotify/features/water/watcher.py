"""The water log's row in the menu."""

from traynotify.app.feature import Host, Watcher
from traynotify.app.view.rows import awaiting_done
from traynotify.core.language.amounts import show_amount
from traynotify.core.settings.schema import WATER
from traynotify.desktop.protocols import SEPARATOR, MenuItem
from traynotify.features.water.commands import Drink, UndoDrink
from traynotify.i18n import _

DRINKS = {"ml": (150, 330, 500, 750), "oz": (6, 12, 16, 24)}


class WaterWatcher(Watcher):
    def __init__(self, host: Host) -> None:
        self._host = host

    def menu(self) -> list[MenuItem]:
        water = self._host.settings.water
        glass = _("A glass ({amount})").format(amount=show_amount(water.glass, water.unit))
        amounts = (f"{size} {water.unit}" for size in DRINKS[water.unit])
        drinks = (
            *(MenuItem(amount, Drink([amount])) for amount in amounts),
            SEPARATOR,
            MenuItem(_("Take the last one back"), UndoDrink()),
        )
        if WATER in awaiting_done(self._host):  # which logs the glass
            return [MenuItem(_("Log another amount"), children=drinks)]
        return [MenuItem(_("Log a drink"), children=(MenuItem(glass, Drink()), *drinks))]
