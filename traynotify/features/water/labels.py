"""What the Settings page calls these settings, and perhaps a hint."""

from traynotify.i18n import N_

LABELS = {
    "water.log": (N_("Keep a water log"),),
    "water.glass": (N_("Size of a glass"),),
    "water.unit": (N_("Unit"),),
    "water.goal": (
        N_("Daily goal"),
        N_("How much water is your own choice. We recommend no amount."),
    ),
    "water.stop_at_goal": (N_("Stop reminding at the goal"),),
    "water.stop_before_bed": (N_("Stop reminding"), N_("This long before bedtime.")),
    "water.day_starts": (N_("A new day starts at"),),
}
