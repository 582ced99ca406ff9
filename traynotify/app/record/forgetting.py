"""Deleting from the history, so that no content is left behind."""

from collections.abc import Sequence

from traynotify.app.inventory import strangers
from traynotify.app.service import Service
from traynotify.core.errors import Problem
from traynotify.i18n import _
from traynotify.store.history.facts import Dated, Drink, NightEntry
from traynotify.store.history.layout import month_of


def forget(service: Service, facts: Sequence[Dated]) -> list[Problem]:
    """Returns where they remain."""
    history = service.history
    remains = service.month_copies.scrub(facts)  # first, so that a second try finds them
    with history.writing():
        for fact in facts:
            history.delete(fact)
    stuck = _("{path} could not be rewritten, and still holds it.")
    paths = {path for fact in facts for path in history.unscrubbed_files(fact.day)}
    remains += [Problem(stuck.format(path=path)) for path in sorted(paths)]
    months = {each.day.replace(day=1) for each in facts if isinstance(each, NightEntry)}
    if months:
        doubt = _("{path} stays, as traynotify did not write it. It may hold the night too.")
        named = (each for each in strangers(service.folders) if month_of(each.name) in months)
        remains += [Problem(doubt.format(path=path)) for path in named]
    # That is not worth a word at each drink that is taken back where it was logged.
    are_own = all(isinstance(each, Drink) and each.computer == history.computer for each in facts)
    if history.others_files() and not are_own:
        remains.append(Problem(_("Your other computers keep it until this change reaches them.")))
    return remains
