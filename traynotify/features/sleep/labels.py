"""What the Settings page calls these settings, and perhaps a hint."""

from traynotify.i18n import N_

LABELS = {
    "sleep.bedtime": (N_("Bedtime"), N_("When you want to be in bed.")),
    "sleep.weekend_bedtime": (N_("Weekend bedtime"), N_("For Friday and Saturday nights.")),
    "sleep.wind_down": (N_("Wind-down"), N_("This long before bedtime.")),
    "sleep.bedtime_reminder": (N_("Remind me at bedtime too"),),
    "sleep.insist": (
        N_("Keep reminding me at bedtime"),
        N_("Every 15 minutes while you are at the computer. From the third time, the screen dims."),
    ),
    "sleep.nights": (N_("Nights"),),
    "sleep.last_glass": (N_("Last glass"), N_("This long before bedtime.")),
    "sleep.wake_time": (N_("Wake time"), N_("A wake-time reminder. It is no alarm.")),
    "sleep.weekend_wake_time": (N_("Weekend wake time"), N_("For Saturday and Sunday mornings.")),
    "sleep.check_in": (N_("Check-in"), N_("A morning check-in.")),
    "sleep.weekly_summary": (N_("Weekly summary"), N_("A summary on Sundays.")),
    "sleep.diary": (N_("Keep a diary"), N_("Keep goodnights and mornings.")),
    "sleep.wind_down_message": (N_("Wind-down messages"), N_("One on each line. They take turns.")),
    "sleep.bedtime_message": (N_("Bedtime messages"), N_("One on each line. They take turns.")),
}
