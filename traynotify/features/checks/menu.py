"""The checks' part of the tray menu."""

from collections.abc import Collection, Sequence

from traynotify.app.commands.answering import Done, Snooze
from traynotify.app.view.rows import LINE_WIDTH
from traynotify.core.events import Subject
from traynotify.core.language.text import plain
from traynotify.desktop.protocols import Action, MenuItem
from traynotify.features.checks import CHECK
from traynotify.features.checks.model import Level, Result
from traynotify.i18n import _, ngettext

MAX_ALERTS = 8

_ORDER = (Level.CRITICAL, Level.ERROR, Level.ACTION, Level.WARN)


def checks_menu(
    alerts: Sequence[Result], notices: Collection[str], check_now: Action | None
) -> list[MenuItem]:
    worst_first = sorted(alerts, key=lambda alert: _ORDER.index(alert.level))
    items = [_alert(alert, notices) for alert in worst_first[:MAX_ALERTS]]
    if more := len(alerts[MAX_ALERTS:]):
        items.append(MenuItem(ngettext("{n} more alert", "{n} more alerts", more).format(n=more)))
    if len(alerts) > 1:
        count = ngettext("{n} alert", "{n} alerts", len(alerts)).format(n=len(alerts))
        items = [MenuItem(f"⚠ {count}", children=tuple(items))]
    return [*items, MenuItem(_("Check now"), check_now)] if check_now else items


def _alert(alert: Result, notices: Collection[str]) -> MenuItem:
    label = plain(f"⚠ {': '.join(filter(None, (alert.name, alert.summary)))}", LINE_WIDTH)
    if (notice := Subject(CHECK, alert.name).name) not in notices:
        return MenuItem(label)  # it came back within its cooldown
    answers = (
        MenuItem(_("Done"), Done([notice])),
        MenuItem(_("Snooze"), Snooze([notice])),
    )
    return MenuItem(label, children=answers)
