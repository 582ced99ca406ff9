"""What the water reminder is called, and what it says."""

from traynotify.core.settings.schema import WATER
from traynotify.i18n import N_

REMINDERS = {
    WATER: (
        N_("Water"),
        N_("Time for a glass of water"),
        N_("Drink a glass of water, get up and move, and rest your eyes."),
        N_("Get up and move a little, drink a glass of water, and rest your eyes."),
        N_("Rest your eyes, get up and move, and drink a glass of water on the way."),
    ),
}
