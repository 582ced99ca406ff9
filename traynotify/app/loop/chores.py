"""Daily housekeeping. `schedule` compares naive local times, so it never times a reminder."""

import logging
from collections.abc import Callable

import schedule

from traynotify.app.service import Service
from traynotify.core.errors import UserError

log = logging.getLogger(__name__)


class Chores:
    def __init__(self, service: Service) -> None:
        self._schedule = schedule.Scheduler()
        self._schedule.every().day.do(_attempt, lambda: service.settings_file.thin_snapshots())
        self._schedule.run_all()  # many computers never stay on for a day

    def run_pending(self) -> None:
        self._schedule.run_pending()


def _attempt(chore: Callable[[], None]) -> None:
    try:
        chore()
    except UserError as error:
        log.warning("A chore was left for tomorrow: %s", error)
