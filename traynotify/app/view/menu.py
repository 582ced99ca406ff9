"""From the app's state to what the tray shows."""

from datetime import time, timedelta

from traynotify.app.commands import running, timers
from traynotify.app.commands.config import SetConfig
from traynotify.app.commands.diary import CancelGoodnight, Goodnight, Morning
from traynotify.app.commands.reminders import SwitchReminder
from traynotify.app.commands.shift import MoveShift
from traynotify.app.commands.sleep import KeepBedtime, SkipNight, SleepOff, SwitchDiary
from traynotify.app.commands.water import Drink, UndoDrink
from traynotify.app.service import Service
from traynotify.app.words import headlines, names
from traynotify.core import wording
from traynotify.core.amounts import show_amount
from traynotify.core.events import Hold
from traynotify.core.localtime import MINUTE, since_midnight, time_at
from traynotify.core.outlook import Outlook
from traynotify.core.parsing import write_duration, write_time
from traynotify.core.settings.schema import PRESETS, WATER, Settings
from traynotify.core.sleep.coach import Rate
from traynotify.core.sleep.shift import Move, Plan
from traynotify.core.text import plain
from traynotify.desktop.autostart import AutostartState
from traynotify.desktop.protocols import (
    ICON_LEVELS,
    SEPARATOR,
    Action,
    Icon,
    MenuItem,
    Shape,
    TrayView,
)
from traynotify.i18n import _

SNOOZES = tuple(minutes * MINUTE for minutes in (5, 10, 30))
PAUSES = tuple(minutes * MINUTE for minutes in (30, 60, 120))
INTERVALS = tuple(minutes * MINUTE for minutes in (20, 30, 45, 60, 90))
BEDTIMES = (time(22), time(22, 30), time(23), time(23, 30), time(0), time(0, 30))
DRINKS = {"ml": (150, 330, 500, 750), "oz": (6, 12, 16, 24)}
MAX_COMING = 3
"""More would push Done down the screen, and go in a submenu."""
MAX_ANSWERS = 8
MAX_TROUBLES = 3
LINE_WIDTH = 70


class Menu:
    """Keeps the entries that only the settings decide, since the app redraws at every wake."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._made_for: tuple[Settings, Plan | None] | None = None
        self._drinks: list[MenuItem] = []
        self._choices: list[MenuItem] = []

    def view(self, autostart: AutostartState) -> TrayView:
        basis = settings, plan = self._service.settings, self._service.state.shift
        if basis != self._made_for:
            self._made_for = basis
            self._drinks, self._choices = _water(settings), _choices(settings, plan)
        return _view(self._service, autostart, self._drinks, self._choices)


def _view(
    service: Service, autostart: AutostartState, drinks: list[MenuItem], choices: list[MenuItem]
) -> TrayView:
    outlook, settings = service.outlook(), service.settings
    lines = headlines.headlines(outlook, settings, service.readings)
    problems = service.problems(with_desktop=True)
    coming = headlines.coming_lines(outlook, settings)
    more = [line for line in coming if line not in lines] if len(coming) > 1 else []
    groups = (
        [*_notes(lines), *_coming(more), *_notes(headlines.side_lines(service, outlook))],
        [*_troubles([*problems, *service.warnings()]), *_mend_settings(service)],
        _answers(service, outlook),
        [*drinks, *_sleep(service)],
        *(watcher.menu() for watcher in service.watchers),
        _silence(outlook, settings),
        choices,
        _housekeeping(autostart),
    )
    menu = [item for group in groups if group for item in (SEPARATOR, *group)][1:]
    attention = bool(problems) or any(watcher.needs_attention() for watcher in service.watchers)
    return TrayView(_icon(outlook, attention), lines[0], tuple(menu))


def _notes(lines: list[str]) -> tuple[MenuItem, ...]:
    return tuple(MenuItem(plain(line, LINE_WIDTH)) for line in lines)


def _coming(lines: list[str]) -> tuple[MenuItem, ...]:
    if len(lines) <= MAX_COMING:
        return _notes(lines)
    first, rest = lines[: MAX_COMING - 1], lines[MAX_COMING - 1 :]
    return (*_notes(first), MenuItem(_("Later"), children=_notes(rest)))


def _icon(outlook: Outlook, attention: bool) -> Icon:
    shape = headlines.shape(outlook)
    level = round(outlook.progress * ICON_LEVELS) if shape is Shape.WAITING else 0
    return Icon(shape, level, attention)


def _troubles(messages: list[str]) -> list[MenuItem]:
    """A menu cannot wrap a line, so a long message becomes several."""
    if not messages:
        return []
    import textwrap

    wrapped = (
        textwrap.wrap(
            f"⚠ {plain(each, 600)}", LINE_WIDTH, break_long_words=False, break_on_hyphens=False
        )
        for each in messages[:MAX_TROUBLES]
    )
    return [MenuItem(line) for lines in wrapped for line in lines]


def _mend_settings(service: Service) -> list[MenuItem]:
    needs_mending = service.settings_file.problem or service.settings_file.warnings
    return [MenuItem(_("Edit the settings file"), running.OpenSettings())] if needs_mending else []


def _answers(service: Service, outlook: Outlook) -> list[MenuItem]:
    if not outlook.due and not any(each.every for each in outlook.reminders):
        return []
    snoozes = (
        MenuItem(wording.duration(each), timers.Snooze([write_duration(each)])) for each in SNOOZES
    )
    meant = [each.name for each in service.engine.targets(())]
    others = [each.name for each in outlook.due if each.name not in meant][:MAX_ANSWERS]

    def done(answered: list[str]) -> str:
        labels = ", ".join(names.label(name, service.settings) for name in answered)
        return plain(_("Done: {title}").format(title=labels), LINE_WIDTH)

    return [
        MenuItem(_("Done") if meant == [WATER] and not others else done(meant), timers.Done()),
        *(MenuItem(done([name]), timers.Done([name])) for name in others),
        MenuItem(_("Snooze"), children=tuple(snoozes)),
        MenuItem(_("Reset timer"), timers.Reset()),
    ]


def _silence(outlook: Outlook, settings: Settings) -> list[MenuItem]:
    is_quiet = Hold.QUIET in outlook.holds
    quiet = MenuItem(_("Quiet mode"), timers.Quiet(["off" if is_quiet else "on"]), checked=is_quiet)
    if Hold.PAUSED in outlook.holds:
        return [quiet, MenuItem(_("Resume"), timers.Resume())]

    def for_a_while(length: timedelta) -> MenuItem:
        end = wording.clock((outlook.now + length).astimezone(outlook.zone))
        text = _("{duration} (until {time})").format(duration=wording.duration(length), time=end)
        return MenuItem(text, timers.Pause([write_duration(length)]))

    day = settings.hours.next_morning(outlook.now, outlook.zone)
    morning = wording.clock(settings.hours.morning(day, outlook.zone).astimezone(outlook.zone))
    pauses = (
        *map(for_a_while, PAUSES),
        MenuItem(_("Until tomorrow ({time})").format(time=morning), timers.Pause(["tomorrow"])),
        MenuItem(_("Until resumed"), timers.Pause()),
    )
    return [quiet, MenuItem(_("Pause"), children=pauses)]


def _water(settings: Settings) -> list[MenuItem]:
    water = settings.water
    if not water.log:
        return []
    glass = _("A glass ({amount})").format(amount=show_amount(water.glass, water.unit))
    amounts = (f"{size} {water.unit}" for size in DRINKS[water.unit])
    drinks = (
        MenuItem(glass, Drink()),
        *(MenuItem(amount, Drink([amount])) for amount in amounts),
        SEPARATOR,
        MenuItem(_("Take the last one back"), UndoDrink()),
    )
    return [MenuItem(_("Log a drink"), children=drinks)]


def _sleep(service: Service) -> list[MenuItem]:
    state, sleep = service.state, service.settings.sleep
    if state.is_night:
        return [
            MenuItem(_("Good morning"), Morning()),
            MenuItem(_("Take goodnight back"), CancelGoodnight()),
        ]
    if not (sleep.bedtime or sleep.diary or state.shift):
        return []
    entries = [
        MenuItem(_("Goodnight"), Goodnight()),
        MenuItem(_("Good morning"), Morning()),
        MenuItem(_("Skip tonight"), SkipNight()),
    ]
    if service.engine.coach.rate is not Rate.FULL or state.coaching.skipped:
        entries.append(MenuItem(_("Remind me every night"), KeepBedtime()))
    diary = MenuItem(_("Keep a diary"), SwitchDiary(not sleep.diary), checked=sleep.diary)
    return [MenuItem(_("Sleep"), children=(*entries, SEPARATOR, diary))]


def _choices(settings: Settings, plan: Plan | None) -> list[MenuItem]:
    return [
        MenuItem(_("Interval"), children=_intervals(settings)),
        MenuItem(_("Bedtime"), children=_plan_moves(plan) if plan else _bedtimes(settings)),
        MenuItem(_("Reminders"), children=_reminders(settings)),
    ]


def _plan_moves(plan: Plan) -> tuple[MenuItem, ...]:
    moves: dict[Move, str] = {"resume": _("Resume the plan")}
    if not plan.paused:
        moves = {"advance": _("Continue"), "hold": _("Hold")}
        moves |= {"back": _("Go back")} if plan.stage else {}
        moves["pause"] = _("Pause the plan")
    moves["cancel"] = _("Cancel the plan")
    return tuple(MenuItem(text, MoveShift(move)) for move, text in moves.items())


def _option(text: str, action: Action, chosen: bool) -> MenuItem:
    return MenuItem(text, action, checked=chosen, radio=True)


def _intervals(settings: Settings) -> tuple[MenuItem, ...]:
    current = settings.reminders[WATER].every
    return tuple(
        _option(
            wording.duration(each),
            SetConfig({"reminders.water.every": write_duration(each)}),
            each == current,
        )
        for each in sorted({*INTERVALS, current or INTERVALS[0]})
    )


def _bedtimes(settings: Settings) -> tuple[MenuItem, ...]:
    """Each choice shows its reminder's time, since choosing one is the user's yes to that."""
    sleep = settings.sleep
    options = [_option(_("Off"), SleepOff(), sleep.bedtime is None)]
    for each in sorted(
        {*BEDTIMES, sleep.bedtime or BEDTIMES[0]}, key=lambda at: (at.hour < 12, at)
    ):
        text = wording.clock(each)
        if sleep.wind_down:
            earlier = wording.clock(time_at(since_midnight(each) - sleep.wind_down))
            text = _("{bedtime} (wind down at {time})").format(bedtime=text, time=earlier)
        options.append(
            _option(text, SetConfig({"sleep.bedtime": write_time(each)}), each == sleep.bedtime)
        )
    return tuple(options)


def _reminders(settings: Settings) -> tuple[MenuItem, ...]:
    items = []
    for name in dict.fromkeys([*PRESETS, *settings.reminders]):
        is_on = name in settings.reminders and settings.reminders[name].enabled
        text = plain(names.label(name, settings), LINE_WIDTH)
        switch = SwitchReminder(name, not is_on)
        items.append(MenuItem(text, switch, checked=is_on))
    return tuple(items)


def _housekeeping(autostart: AutostartState) -> list[MenuItem]:
    at_login = autostart is AutostartState.ON
    return [
        MenuItem(_("Open"), running.OpenWindow()),
        MenuItem(_("Settings"), running.OpenWindow("settings")),
        MenuItem(_("Start at login"), running.StartAtLogin(not at_login), checked=at_login),
        MenuItem(_("Quit"), running.Quit()),
    ]
