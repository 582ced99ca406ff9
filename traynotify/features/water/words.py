"""What the water reminder and its question are called, and what they say."""

from traynotify.core.settings.schema import WATER, WATER_QUESTION
from traynotify.i18n import N_

REMINDERS = {
    WATER: (
        N_("Water"),
        N_("Time for some water"),
        N_("Have a sip, get up and move, and rest your eyes."),
        N_("Is there still something in your glass? A refill is a good excuse for a walk."),
        N_("Thirsty? Drink what you feel like, and look out of the window meanwhile."),
        N_("Hands off the keys for a moment. Stretch, then reach for your water."),
        N_("Tea counts too. Stand up while the kettle boils."),
        N_("Not thirsty? A few steps and a look into the distance will do."),
        N_("Put some water within reach, and let your shoulders drop."),
        N_("The screen can wait a minute. Take your drink somewhere with a view."),
    ),
    WATER_QUESTION: (
        N_("Water question"),
        N_("Do the water reminders still suit you?"),
        N_("They can come half as often, or stop. With no answer they stay as they are."),
    ),
}
