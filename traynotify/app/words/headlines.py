"""Rule 19 in words: the lines that top the menu, the tooltip and `status`."""

from collections.abc import Mapping
from datetime import datetime, tzinfo

from traynotify.app.feature import todo_of
from traynotify.app.service import Service
from traynotify.app.words.names import label
from traynotify.app.words.water import water_line
from traynotify.core.events import MISSED, Hold, Subject
from traynotify.core.language import wording
from traynotify.core.language.text import plain
from traynotify.core.outlook import Coming, Outlook
from traynotify.core.settings.schema import Settings
from traynotify.core.sleep.coach import Rate
from traynotify.core.sleep.plan import Plan
from traynotify.desktop.protocols import Reading, Sensor, Shape
from traynotify.i18n import N_, _

Readings = Mapping[Sensor, Reading]

_STANDING = {
    Hold.DND: N_("No longer waiting for Do Not Disturb to end"),
    Hold.CALL: N_("No longer waiting for the call to end"),
    Hold.FULLSCREEN: N_("No longer waiting for fullscreen to end"),
    Hold.SHARING: N_("No longer waiting for screen sharing to end"),
    Hold.MEETING: N_("No longer waiting for the meeting to end"),
}


def headlines(outlook: Outlook, settings: Settings, readings: Readings) -> list[str]:
    """At least one line. The first says what comes next, or why there is silence."""
    lines = [hold_line(hold, outlook, readings) for hold in outlook.holds]
    if outlook.undeliverable:
        lines.append(_("Waiting: notifications cannot be shown"))
    if due := [label(each.name, settings) for each in outlook.due]:
        lines.append(_("Due now: {names}").format(names=", ".join(due)))
    if _rests(outlook):
        lines.append(_outside_hours(outlook))
    elif outlook.next and not outlook.holds:
        lines.append(coming_line(outlook.next, outlook, settings))
    if not lines:
        lines.append(
            _("No reminder fits into its hours")
            if outlook.reminders
            else _("All reminders are off")
        )
    return list(dict.fromkeys([*lines, *calendar_lines(outlook)]))


def first_moment(outlook: Outlook) -> datetime | None:
    """What the first headline waits for: the end of its hold, or the next reminder."""
    if hold := next(iter(outlook.holds), None):
        return _end_of(hold, outlook)
    is_about_the_next = not (outlook.undeliverable or outlook.due or _rests(outlook))
    return outlook.next.next if outlook.next and is_about_the_next else None


def _end_of(hold: Hold, outlook: Outlook) -> datetime | None:
    return outlook.meeting_ends if hold is Hold.MEETING else outlook.holds.get(hold)


def _rests(outlook: Outlook) -> bool:
    """It is outside hours, and nothing comes before they start."""
    coming = outlook.next
    return outlook.outside_hours and not (
        coming and coming.every is None and _before(coming.next, outlook.hours_start)
    )


def calendar_lines(outlook: Outlook) -> list[str]:
    """They are true whether or not they keep a reminder back."""
    lines = [_day_off_line(outlook)] if outlook.day_off else []
    return [hold_line(Hold.MEETING, outlook, {}), *lines] if outlook.meeting_ends else lines


def _day_off_line(outlook: Outlook) -> str:
    if not outlook.hours_start:
        return _("Day off")
    return _("Day off until {time}").format(time=moment(outlook.hours_start, outlook))


def shape(outlook: Outlook) -> Shape:
    """Of the tray's icon, and of the window's dial."""
    if Hold.PAUSED in outlook.holds:
        return Shape.PAUSED
    if outlook.due:  # rule 13: also in quiet mode
        return Shape.DUE
    if Hold.QUIET in outlook.holds:
        return Shape.QUIET
    return Shape.OUTSIDE_HOURS if outlook.outside_hours else Shape.WAITING


def _before(first: datetime | None, second: datetime | None) -> bool:
    return first is not None and (second is None or first < second)


def _outside_hours(outlook: Outlook) -> str:
    if outlook.day_off:
        return _day_off_line(outlook)
    if stopped := next((each for each in outlook.reminders if each.stopped_by), None):
        return _stopped_line(stopped, outlook)
    if outlook.hours_start is None:
        return _("Outside hours: no day has any")
    return _("Outside hours until {time}").format(time=moment(outlook.hours_start, outlook))


def _stopped_line(water: Coming, outlook: Outlook) -> str:
    if water.next is None:
        return _("{name} has no time ahead").format(name=_("Water"))
    if water.stopped_by == "goal":
        line = _("Goal reached: no water reminder until {time}")
    else:
        line = _("Bedtime is near: no water reminder until {time}")
    return line.format(time=moment(water.next, outlook))


def full_label(name: str, service: Service) -> str:
    """As `label`, and says which notice it is, if its feature knows."""
    if name == MISSED.name:
        return _("Missed")
    detail = todo.title() if (todo := todo_of(service, Subject.named(name))) else ""
    return " · ".join(filter(None, [label(name, service.settings), detail]))


def dose(name: str, due: datetime, service: Service) -> str:
    """One time of a user's own clock reminder."""
    return _("{name} at {time}").format(
        name=plain(label(name, service.settings), 40),
        time=wording.dated(due, service.now, service.zone),
    )


def missed_lines(outlook: Outlook, service: Service) -> list[str]:
    doses = ", ".join(dose(each.reminder, each.due, service) for each in outlook.missed)
    return [_("Missed: {names}").format(names=doses)] if doses else []


def moment(at: datetime, outlook: Outlook) -> str:
    return wording.moment(at, outlook.now, outlook.zone)


def until_morning(settings: Settings, now: datetime, zone: tzinfo) -> str:
    """What `pause tomorrow` is called. At 01:00, or on a night shift, it ends on the same date."""
    day = settings.hours.next_morning(now, zone)
    is_today = day == now.astimezone(zone).date()
    line = _("Until {time} today") if is_today else _("Until tomorrow ({time})")
    return line.format(time=wording.clock(settings.hours.morning(day, zone).astimezone(zone)))


def coming_lines(outlook: Outlook, settings: Settings) -> list[str]:
    """One for each reminder of which the headlines do not say all that is known."""
    untold = (each for each in outlook.reminders if each.next or not each.due)
    return [coming_line(each, outlook, settings) for each in untold]


def coming_line(coming: Coming, outlook: Outlook, settings: Settings) -> str:
    name = label(coming.name, settings)
    if coming.stopped_by:
        return _stopped_line(coming, outlook)
    is_waiting = coming.due and not coming.appeared
    if coming.next and is_waiting and not (coming.held_by or outlook.undeliverable):
        line = _("{name} at {time}, after a short wait")
        return line.format(name=name, time=moment(coming.next, outlook))
    if coming.next:
        is_open = coming.due and coming.appeared
        line = _("{name} again at {time}") if is_open else _("{name} at {time}")
        return line.format(name=name, time=moment(coming.next, outlook))
    if coming.held_by:
        return _("{name} is waiting").format(name=name)
    return _("{name} has no time ahead").format(name=name)


def hold_line(hold: Hold, outlook: Outlook, readings: Readings) -> str:
    end = _end_of(hold, outlook)
    until = moment(end, outlook) if end else ""
    match hold:
        case Hold.PAUSED if end:
            return _("Paused until {time}").format(time=until)
        case Hold.PAUSED:
            return _("Paused until you resume")
        case Hold.QUIET:
            return _("Quiet until {time}").format(time=until)
        case Hold.AWAY:
            is_locked = readings.get(Sensor.LOCK, Reading(None)).value
            return _("Waiting: the screen is locked") if is_locked else _("Waiting: you are away")
        case Hold.DND:
            return _("Waiting: Do Not Disturb is on")
        case Hold.CALL:
            return _call_line(readings.get(Sensor.CALL, Reading(None)))
        case Hold.FULLSCREEN:
            app = _app(readings, Sensor.FULLSCREEN)
            line = _("Waiting: {app} is fullscreen") if app else _("Waiting: an app is fullscreen")
            return line.format(app=app)
        case Hold.MEETING:
            return _("In a meeting until {time}").format(time=until)
        case Hold.SHARING if app := _app(readings, Sensor.SHARING):
            return _("Waiting: {app} is sharing your screen").format(app=app)
        case Hold.SHARING:
            return _("Waiting: you are sharing your screen")
        case Hold.NOT_RUNNING:
            return _("traynotify is not running")


def _app(readings: Readings, sensor: Sensor) -> str:
    return plain(readings.get(sensor, Reading(None)).app, 40)


def _call_line(reading: Reading) -> str:
    app = plain(reading.app, 40)
    if reading.device == "camera":
        line = (
            _("Waiting: {app} is using the camera") if app else _("Waiting: the camera is in use")
        )
    else:
        line = (
            _("Waiting: {app} is using the microphone")
            if app
            else _("Waiting: the microphone is in use")
        )
    return line.format(app=app)


def playing_lines(readings: Readings) -> list[str]:
    """It holds nothing, but explains why a user who touches nothing is not away."""
    if not readings.get(Sensor.PLAYING, Reading(None)).value:
        return []
    if app := _app(readings, Sensor.PLAYING):
        return [_("{app} is playing, so you do not count as away").format(app=app)]
    return [_("A video is playing, so you do not count as away")]


def standing_line(hold: Hold, app: str) -> str:
    """Of a signal that has held for too long, and holds no more."""
    if app:
        return _("No longer waiting for {app}").format(app=plain(app, 40))
    return _(_STANDING[hold])


def standing_advice(hold: Hold) -> str:
    if hold is Hold.DND:
        return _(
            "It has been on for hours. Your desktop may still hide the pop-ups, "
            "so the icon and its menu show what is due."
        )
    return _("It has gone on for hours, so reminders now come silently.")


def ignore_label(app: str) -> str:
    return _("Never wait for {app}").format(app=plain(app, 30))


def side_lines(service: Service, outlook: Outlook) -> list[str]:
    """What is worth knowing, below the headlines."""
    settings, plan = service.settings, service.state.bedtime_plan
    lines = [rate_line(outlook.sleep_rate), plan_line(plan) if plan else ""]
    if outlook.skipped_tonight:
        lines.append(_("No sleep reminders tonight"))
    if settings.water.log:
        lines.insert(0, water_line(service.drunk_today(), settings))
    return [line for line in lines if line]


def rate_line(rate: Rate) -> str:
    if rate is Rate.EVERY_OTHER_NIGHT:
        return _("Sleep reminders have backed off to every other night")
    return _("Sleep reminders have backed off to once a week") if rate is Rate.WEEKLY else ""


def plan_line(plan: Plan) -> str:
    line = _("Bedtime {time}: stage {number} of {count}")
    return line.format(
        time=wording.clock(plan.bedtime), number=plan.stage + 1, count=len(plan.stages)
    )
