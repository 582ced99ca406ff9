"""What a route can be told to send."""

from collections.abc import Collection, Iterable

from traynotify.core.errors import UserError
from traynotify.core.events import Subject
from traynotify.core.language.parsing import quoted
from traynotify.core.language.text import nearest, plain
from traynotify.core.settings.schema import SLEEP_REMINDERS
from traynotify.i18n import N_, _

ALERTS = "alerts"
ROUTED = "routed"
TASKS = "tasks"
REMINDERS = "reminders"
REPORT = "report"
WEEKLY_REPORT = "weekly-report"
SLEEP = "sleep"

_OF_NOTICES = {"check": ALERTS, "task": TASKS}
"""By their kind."""
_MEANINGS = {
    ALERTS: N_("every check's alerts, with the output that they quote"),
    ROUTED: N_("the alerts of checks that name this route"),
    TASKS: N_("notifications about tasks, with their titles"),
    REMINDERS: N_("reminders, except those about sleep"),
    REPORT: N_("yesterday's report, each morning"),
    WEEKLY_REPORT: N_("last week's report, each Monday morning"),
    SLEEP: N_("sleep reminders, and your nights in its reports"),
}


def parse(words: Iterable[str], reminders: Collection[str]) -> tuple[str, ...]:
    """Each word may be a list with commas. With none, a route sends alerts."""
    known = {name.lower(): name for name in (*reminders, *SLEEP_REMINDERS, *_MEANINGS)}
    chosen = []
    for word in filter(None, (part.strip() for each in words for part in each.split(","))):
        if _check_in(word):
            chosen.append(word)
        elif word.lower() in known:
            chosen.append(known[word.lower()])
        elif near := nearest(word, known):
            message = _("{value} is nothing that a route can send. Did you mean {near}?")
            raise UserError(message.format(value=quoted(word), near=near))
        else:
            message = _(
                "{value} is nothing that a route can send. "
                "Use a reminder's name, check:NAME, or one of these: {topics}."
            )
            raise UserError(message.format(value=quoted(word), topics=", ".join(_MEANINGS)))
    return tuple(dict.fromkeys(chosen)) or (ALERTS,)


def _check_in(topic: str) -> str:
    """The NAME of `check:NAME`."""
    subject = Subject.named(topic)
    return subject.key if _OF_NOTICES.get(subject.kind) == ALERTS else ""


def describe(topic: str) -> str:
    if topic in _MEANINGS:
        return _(_MEANINGS[topic])
    if check := _check_in(topic):
        text = _("the alerts of the check {name}, with the output that they quote")
        return text.format(name=plain(check))
    return _("the reminder {name}").format(name=plain(topic))


def covers(topics: Collection[str], name: str, subject: Subject | None = None) -> bool:
    """Whether a reminder or a notice is among `topics`. Sleep has to be asked for by name."""
    if name in topics and name not in _MEANINGS:
        return True
    if subject:
        return _OF_NOTICES.get(subject.kind) in topics
    return (SLEEP if name in SLEEP_REMINDERS else REMINDERS) in topics


def report_sections(send: Collection[str]) -> set[str]:
    """All of a report that may leave the computer. Doses and time at the computer never do."""
    return {"alerts", "tasks", "water", *(["nights"] if SLEEP in send else [])}
