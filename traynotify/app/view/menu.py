"""From the app's state to what the tray shows."""

from datetime import datetime, timedelta
from math import ceil

from traynotify.app.commands import answering, day, running, timers
from traynotify.app.commands.config import IgnoreApp
from traynotify.app.remedies import remedies
from traynotify.app.service import Service
from traynotify.app.view.rows import LINE_WIDTH, awaiting_done, notes, wrapped
from traynotify.app.view.settings_menu import SettingsRows
from traynotify.app.view.welcome import SET_UP, is_not_set_up
from traynotify.app.words import headlines, names
from traynotify.core.clock.localtime import HOUR, MINUTE, NEVER, SECOND, ZERO
from traynotify.core.errors import Problem
from traynotify.core.events import Hold, Occurrence
from traynotify.core.language import wording
from traynotify.core.language.parsing import write_duration
from traynotify.core.language.text import plain
from traynotify.core.outlook import Outlook
from traynotify.core.reminders.interval import Interval
from traynotify.core.settings.schema import WATER, Settings
from traynotify.desktop.autostart import AutostartState
from traynotify.desktop.protocols import ICON_LEVELS, SEPARATOR, Icon, MenuItem, Shape, TrayView
from traynotify.i18n import _

SNOOZES = tuple(minutes * MINUTE for minutes in (5, 10, 30))
PAUSES = tuple(minutes * MINUTE for minutes in (30, 60, 120))
TIMERS = tuple(minutes * MINUTE for minutes in (3, 5, 10, 25, 60))
MAX_ROWS = 12
MAX_COMING = 6
MAX_OCCURRENCES = 12
MAX_ANSWERS = 8
MAX_PROBLEMS = 3
COUNTS_DOWN_FROM = 12 * HOUR

Rows = list[MenuItem]


class Menu:
    """Keeps the rows that only the settings decide, since the app redraws at every wake."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._fixed = SettingsRows(service.settings)

    def view(self, autostart: AutostartState) -> TrayView:
        service = self._service
        if service.settings != self._fixed.made_for:
            self._fixed = SettingsRows(service.settings)
        outlook, problems = service.outlook(), service.problems(with_desktop=True)
        lines = headlines.headlines(outlook, service.settings, service.readings)
        rows = _rows(service, outlook, lines, problems, self._fixed, autostart)
        attention = bool(problems or outlook.missed) or any(
            each.needs_attention() for each in service.watchers
        )
        return TrayView(_icon(outlook, attention), lines[0], tuple(rows))

    def icon_changes_at(self) -> datetime:
        """When the water in the drop next rises."""
        running = [each for each in self._service.engine.intervals if each.span()]
        if not (soonest := min(running, key=Interval.runs_out_at, default=None)):
            return NEVER
        level = round(soonest.progress() * ICON_LEVELS)
        if level == ICON_LEVELS or self._service.state.absence:
            return NEVER
        return soonest.reaches((level + 0.5) / ICON_LEVELS) + SECOND


def _rows(
    service: Service,
    outlook: Outlook,
    lines: list[str],
    problems: list[Problem],
    fixed: SettingsRows,
    autostart: AutostartState,
) -> Rows:
    coming = headlines.coming_lines(outlook, service.settings)
    rest = notes(each for each in lines[1:] if each not in coming)
    first = MenuItem(_with_time_left(plain(lines[0], LINE_WIDTH), outlook))
    standing, to_mend = _standing(outlook), _problems(service, [*problems, *service.warnings()])
    missed, dones = _missed(service, outlook), _dones(service)
    featured = [row for watcher in service.watchers for row in watcher.menu()]
    timer, set_up = [_timer(service, outlook)], _set_up(service)
    unused = [row for watcher in service.watchers for row in watcher.more()]
    if not (service.state.has_used_timers or outlook.timers):
        timer, unused = [], [*unused, *timer]
    groups = [
        [first, *rest, *standing, *to_mend, *missed, _today(service, outlook, coming)],
        [*dones, *_putting_off(outlook)],
        _silence(outlook, service.settings),
        [*featured, *timer],
        [*set_up, MenuItem(_("Open"), running.OpenWindow(), is_default=True)],
    ]
    # On a crowded day, these move under More, in this order.
    spare = [*set_up, *timer, *dones[:0:-1], *featured[::-1], *rest[::-1], *standing]
    return _fitted(groups, spare, unused, _choices(service, fixed, autostart))


def _fitted(groups: list[Rows], spare: Rows, unused: Rows, choices: Rows) -> Rows:
    excess = sum(map(len, groups)) + 2 - MAX_ROWS  # with More and Quit
    moved = {id(row) for row in spare[: max(excess, 0)]}
    folded = [row for group in groups for row in group if id(row) in moved]
    more = MenuItem(_("More"), children=tuple(_separated([[*folded, *unused], choices])))
    kept = _separated([[row for row in group if id(row) not in moved] for group in groups])
    return [*kept, more, MenuItem(_("Quit"), running.Quit())]


def _separated(groups: list[Rows]) -> Rows:
    return [row for group in groups if group for row in (SEPARATOR, *group)][1:]


def _icon(outlook: Outlook, attention: bool) -> Icon:
    shape = headlines.shape(outlook)
    level = round(outlook.progress * ICON_LEVELS) if shape is Shape.WAITING else 0
    return Icon(shape, level, attention)


def _with_time_left(line: str, outlook: Outlook) -> str:
    """No wake keeps it true: an opening menu asks for a new view."""
    at = headlines.first_moment(outlook)
    if at is None or not ZERO < at - outlook.now <= COUNTS_DOWN_FROM:
        return line
    left = wording.duration(ceil((at - outlook.now) / MINUTE) * MINUTE)
    text = _("{line} ({duration} left)") if outlook.holds else _("{line} (in {duration})")
    return text.format(line=line, duration=left)


def _set_up(service: Service) -> Rows:
    is_wanted = is_not_set_up(service.settings, service.state)
    return [MenuItem(_("Set up"), SET_UP, is_default=True)] if is_wanted else []


def _today(service: Service, outlook: Outlook, coming: list[str]) -> MenuItem:
    """Its label is the day's water, so that a glance will do."""
    side = headlines.side_lines(service, outlook)
    label = side.pop(0) if service.settings.water.log else _("Today")
    occurrences = day.of_today(service)
    nearest = sorted(occurrences, key=lambda each: abs(each.due - service.now))[:MAX_OCCURRENCES]
    groups = [
        [_occurrence(each, service) for each in occurrences if each in nearest],
        notes(coming[:MAX_COMING]),
        notes(side),
        [MenuItem(_("The whole day"), running.OpenWindow())],
    ]
    return MenuItem(label, children=tuple(_separated(groups)))


def _occurrence(each: Occurrence, service: Service) -> MenuItem:
    answers = (
        MenuItem(_(day.ANSWER_LABELS[answer]), day.Mark(each.reminder, each.day, each.slot, answer))
        for answer in day.ANSWERS[each.state]
    )
    return MenuItem(day.line(each, service), children=tuple(answers))


def _missed(service: Service, outlook: Outlook) -> Rows:
    """One row, however many there are. The answers to a single one are right inside it."""
    rows = tuple(_occurrence(each, service) for each in outlook.missed[-MAX_OCCURRENCES:])
    return [
        MenuItem(plain(line, LINE_WIDTH), children=rows[0].children if len(rows) == 1 else rows)
        for line in headlines.missed_lines(outlook, service)
    ]


def _standing(outlook: Outlook) -> Rows:
    rows = []
    for hold, app in outlook.standing.items():
        inside = wrapped(headlines.standing_advice(hold))
        if app:
            inside.append(MenuItem(headlines.ignore_label(app), IgnoreApp(app)))
        rows.append(MenuItem(headlines.standing_line(hold, app), children=tuple(inside)))
    return rows


def _problems(service: Service, problems: list[Problem]) -> Rows:
    if not (messages := [each.located for each in problems]):
        return []
    groups = [wrapped(each) for each in messages[:MAX_PROBLEMS]]
    groups.append([MenuItem(each.label, each.command) for each in remedies(service, problems)])
    file = service.settings_file
    if (file.problem or file.warnings) and not file.is_lost:
        groups.append([MenuItem(_("Edit the settings file"), running.OpenSettings())])
    # Its own message begins with a path, which would fill the row.
    is_the_file = problems[0] == Problem.of(file.problem)
    cause = _("The settings file needs a look") if is_the_file else messages[0]
    return [MenuItem(plain(f"⚠ {cause}", LINE_WIDTH), children=tuple(_separated(groups)))]


def _dones(service: Service) -> Rows:
    """The first answers the latest pop-up, and each of the others one reminder alone."""
    if not (waiting := awaiting_done(service)):
        return []
    meant = [each.name for each in service.engine.targets(())]
    alone = [name for name in waiting if [name] != meant][:MAX_ANSWERS]

    def done(answered: list[str], command: answering.Done) -> MenuItem:
        labels = ", ".join(names.label(name, service.settings) for name in answered)
        text = _("Done: {title}").format(title=plain(labels, 40))
        text = names.with_glass(text, service.settings) if WATER in answered else text
        return MenuItem(text, command, is_default=True)

    return [done(meant, answering.Done()), *(done([n], answering.Done([n])) for n in alone)]


def _putting_off(outlook: Outlook) -> Rows:
    snoozes = (
        MenuItem(wording.duration(each), answering.Snooze([write_duration(each)]))
        for each in SNOOZES
    )
    snooze = MenuItem(_("Snooze"), children=tuple(snoozes))
    if any(each.every for each in outlook.reminders):
        return [snooze, MenuItem(_("Reset timer"), answering.Reset(long_too=False))]
    return [snooze] if outlook.due else []


def _timer(service: Service, outlook: Outlook) -> MenuItem:
    lengths = [
        MenuItem(wording.duration(each), timers.StartTimer([write_duration(each)]))
        for each in TIMERS
    ]
    running_now = [
        MenuItem(
            plain(timers.line(each, service), LINE_WIDTH),
            children=(MenuItem(_("Cancel"), timers.CancelTimer(each.name)),),
        )
        for each in outlook.timers
    ]
    return MenuItem(_("Start a timer"), children=tuple(_separated([lengths, running_now])))


def _silence(outlook: Outlook, settings: Settings) -> Rows:
    is_quiet = Hold.QUIET in outlook.holds
    quiet = MenuItem(
        _("Quiet mode"), answering.Quiet(["off" if is_quiet else "on"]), checked=is_quiet
    )
    if Hold.PAUSED in outlook.holds:
        return [quiet, MenuItem(_("Resume"), answering.Resume(), is_default=True)]

    def for_a_while(length: timedelta) -> MenuItem:
        end = wording.clock((outlook.now + length).astimezone(outlook.zone))
        text = _("{duration} (until {time})").format(duration=wording.duration(length), time=end)
        return MenuItem(text, answering.Pause([write_duration(length)]))

    until_morning = headlines.until_morning(settings, outlook.now, outlook.zone)
    pauses = [
        *map(for_a_while, PAUSES),
        MenuItem(until_morning, answering.Pause(["tomorrow"])),
        MenuItem(_("Until resumed"), answering.Pause()),
    ]
    return [quiet, MenuItem(_("Pause"), children=tuple(pauses))]


def _choices(service: Service, fixed: SettingsRows, autostart: AutostartState) -> Rows:
    at_login = autostart is AutostartState.ON
    return [
        *(row for watcher in service.watchers for row in watcher.choices()),
        *fixed.choices,
        MenuItem(_("Start at login"), running.StartAtLogin(not at_login), checked=at_login),
        MenuItem(_("Settings"), running.OpenWindow("settings")),
    ]
