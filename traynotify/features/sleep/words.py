"""What the sleep reminders are called, and what they say."""

from traynotify.core.settings.schema import (
    BACK_OFF,
    BEDTIME,
    CHECK_IN,
    LAST_GLASS,
    PLAN_REVIEW,
    WAKE,
    WEEKLY_SUMMARY,
    WIND_DOWN,
)
from traynotify.i18n import N_, _

REMINDERS = {
    WIND_DOWN: (
        N_("Wind-down"),
        N_("Time to wind down"),
        N_("Finish what you are doing, and dim the lights."),
        N_("Find a good place to stop. The rest can wait until tomorrow."),
    ),
    BEDTIME: (
        N_("Bedtime"),
        N_("It is bedtime"),
        N_("That is enough for today. Sleep well."),
        N_("Time to close the day. Sleep well."),
        N_("Whatever is left will still be there tomorrow."),
        N_("This is a good place to stop. Your bed is waiting."),
    ),
    LAST_GLASS: (
        N_("Last glass"),
        N_("Last glass for today"),
        N_("If you want one more, now is a good time."),
    ),
    WAKE: (N_("Wake time"), N_("Good morning"), N_("This is the wake time that you chose.")),
    CHECK_IN: (N_("Check-in"), N_("Good morning"), N_("How rested do you feel?")),
    WEEKLY_SUMMARY: (N_("Weekly summary"), N_("Your last seven nights")),
    BACK_OFF: (
        N_("Bedtime question"),
        N_("Does your bedtime still suit you?"),
        N_("Would you like to move it, keep it, or stop?"),
    ),
    PLAN_REVIEW: (
        N_("Bedtime plan"),
        N_("How is the new bedtime going?"),
        N_("Continue, hold, or go back? With no answer it stays as it is."),
    ),
}


def limits_of_the_coach() -> str:
    return _(
        "traynotify diagnoses and treats nothing. Lasting sleeplessness, pauses in breathing,\n"
        "drowsy driving, or a fluid limit set by a doctor are matters for a clinician."
    )
