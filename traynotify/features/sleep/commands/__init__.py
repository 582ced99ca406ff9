"""All that can be asked about sleep."""

from traynotify.features.sleep.commands.diary import (
    CancelGoodnight,
    CancelMorning,
    CheckIn,
    DeleteNight,
    EditNight,
    Goodnight,
    Morning,
    ShowNight,
    ShowWeek,
)
from traynotify.features.sleep.commands.plan import MovePlan, PlanStatus, PreviewPlan, StartPlan
from traynotify.features.sleep.commands.reminders import (
    Insist,
    KeepBedtime,
    RemindLess,
    SkipNight,
    SleepOff,
    SleepSchedule,
    SwitchDiary,
)

__all__ = [
    "CancelGoodnight",
    "CancelMorning",
    "CheckIn",
    "DeleteNight",
    "EditNight",
    "Goodnight",
    "Insist",
    "KeepBedtime",
    "Morning",
    "MovePlan",
    "PlanStatus",
    "PreviewPlan",
    "RemindLess",
    "ShowNight",
    "ShowWeek",
    "SkipNight",
    "SleepOff",
    "SleepSchedule",
    "StartPlan",
    "SwitchDiary",
]
