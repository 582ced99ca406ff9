"""doctor --interactive: the user tries each part for real. The findings hold no personal data."""

import time
from collections.abc import Callable

import click
from msgspec.structs import replace

from traynotify.app.diagnosis import Diagnosis, Finding
from traynotify.cli.common import confirm
from traynotify.desktop.protocols import (
    Action,
    Button,
    Icon,
    MenuItem,
    Notification,
    Sensor,
    Shape,
    TrayView,
)
from traynotify.i18n import N_, _

SECONDS_TO_TRY = 20.0
_TASKS = {
    Sensor.IDLE: N_("Leave the keyboard and mouse alone for three seconds."),
    Sensor.DND: N_("Switch Do Not Disturb on. You can switch it off again afterwards."),
    Sensor.FULLSCREEN: N_("Make any window fullscreen for a moment."),
    Sensor.CALL: N_("Start a recording or a test call."),
    Sensor.SHARING: N_("Share or record your screen for a moment."),
    Sensor.PLAYING: N_("Play a video in a window, and leave the mouse alone."),
    Sensor.LOCK: N_("Lock the screen, wait three seconds, and unlock it."),
    Sensor.SLEEP: N_("Put the computer to sleep, and wake it."),
}


class _Click(Action, frozen=True):
    on: str


def walk_through(diagnosis: Diagnosis) -> list[Finding]:
    click.echo(
        _("This takes about a minute. Press Enter to try a step, or type n to skip it."), err=True
    )
    findings = [*_notifications(diagnosis), _menu(diagnosis)]
    return findings + [_sensor(diagnosis, each) for each in diagnosis.sensors()]


def _notifications(diagnosis: Diagnosis) -> list[Finding]:
    buttons = (Button(_("Done"), _Click("done")), Button(_("Snooze"), _Click("snooze")))
    sent = diagnosis.send(
        Notification("doctor", _("A test from traynotify"), _("Press Snooze."), buttons)
    )
    if not sent.works:
        return [sent]
    seen = confirm(_("Did a notification appear?"), default=True, err=True)
    findings = [replace(sent, works=seen, reading=_("seen") if seen else _("sent, but not seen"))]
    pressed = diagnosis.buttons()
    if seen and pressed.works:
        pressed = _try(
            pressed, _("Press its Snooze button."), lambda: _Click("snooze") in diagnosis.clicks
        )
    diagnosis.desktop.notifier.withdraw("doctor")
    return [*findings, pressed]


def _menu(diagnosis: Diagnosis) -> Finding:
    entry = MenuItem(_("Choose me"), _Click("menu"))
    diagnosis.desktop.tray.show(TrayView(Icon(Shape.DUE), _("A test from traynotify"), (entry,)))
    if (tray := diagnosis.tray()).works is False:
        return tray
    task = _("A new drop is in the tray. Open its menu, and choose the entry.")
    tried = _try(tray, task, lambda: _Click("menu") in diagnosis.clicks)
    return replace(tried, advice="") if tried.works and not tray.works else tried


def _sensor(diagnosis: Diagnosis, finding: Finding) -> Finding:
    if not finding.works:
        return finding
    sensor = Sensor(finding.part)
    return _try(finding, _(_TASKS[sensor]), lambda: diagnosis.has_sensed(sensor))


def _try(finding: Finding, task: str, has_happened: Callable[[], bool]) -> Finding:
    if not confirm(task, default=True, err=True):
        return replace(finding, works=None, reading=_("skipped"))
    deadline = time.monotonic() + SECONDS_TO_TRY
    while not (happened := has_happened()) and time.monotonic() < deadline:
        time.sleep(0.02)
    outcome = _("confirmed") if happened else _("not noticed")
    click.echo(f"  {outcome}", err=True)
    return replace(finding, works=happened, reading=outcome)
