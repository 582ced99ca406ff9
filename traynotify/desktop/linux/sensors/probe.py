"""Reads one source so that its failures stay its own.

Each read runs on a thread that ends with it, so a source that hangs keeps nobody waiting, and
nothing is left running in between.
"""

import logging
import threading
import time
from collections.abc import Callable

from traynotify.core.language.text import plain
from traynotify.desktop.linux.bus.connection import TIMED_OUT, BusError
from traynotify.desktop.linux.sensors.source import (
    Answer,
    Evidence,
    Source,
    UnreadableError,
    not_offered,
)
from traynotify.desktop.sensor_reader import ANSWER_AWAITED, READINGS_TIMEOUT, LateAnswers
from traynotify.i18n import _

log = logging.getLogger(__name__)


class NoAnswerYetError(UnreadableError):
    def __init__(self, problem: str, awaited_for: float) -> None:
        super().__init__(problem)
        self.awaited_for = awaited_for


Outcome = Answer | UnreadableError


class Probe:
    def __init__(self, source: Source, changed: Callable[[], None], late: LateAnswers) -> None:
        self.source = source
        self._changed = changed
        self._late = late
        self._state = threading.Condition()
        self._outcome: Outcome = None
        self._running = False
        self._again = False
        self._awaited = False
        self._hanging = False
        self._closed = False
        self._told: frozenset[Evidence] | None = None
        """The reasons for a yes that the app knows of; None until it has asked."""
        self._problem = ""
        source.watch(self._nudge)

    def present(self) -> bool:
        if self.source.present():
            return True
        self._told = frozenset()
        return False

    def start(self) -> None:
        """Begin a read, which `finish` must collect."""
        with self._state:
            self._awaited = not self._hanging
            if not self._late.is_fresh(self):
                self._launch()

    def finish(self, deadline: float) -> Outcome:
        with self._state:
            if self._awaited:
                self._state.wait_for(lambda: not self._running, deadline - time.monotonic())
            self._awaited = False
            self._hanging |= self._running
            outcome = self._outcome
            if self._running:
                problem = str(self._explain(TimeoutError()))
                outcome = NoAnswerYetError(problem, self._late.expect(self))
            self._told = _findings(outcome)
            return outcome

    def read_here(self, deadline: float) -> Outcome:
        """Read on this thread if connected. Connecting can block, so that takes a thread."""
        with self._state:
            if self.source.connected and not self._running:
                outcome = self._attempt(max(deadline - time.monotonic(), 0.01))
                if not isinstance(outcome, UnreadableError):
                    return outcome
        self.start()
        return self.finish(deadline)

    def close(self) -> None:
        with self._state:
            self._closed = True
            if not self._running:
                self.source.close()

    def _nudge(self) -> None:
        with self._state:
            if self._told is not None or self._running:
                self._again = self._running
                self._launch()

    def _launch(self) -> None:
        if self._running or self._closed:
            return
        try:
            threading.Thread(target=self._run, name=self.source.name, daemon=True).start()
        except RuntimeError as error:  # the system has no more threads to give
            self._outcome = self._explain(OSError(str(error)))
        else:
            self._running = True

    def _run(self) -> None:
        began = time.monotonic()
        outcome = self._attempt(ANSWER_AWAITED)
        with self._state:
            self._running = False
            self._outcome = outcome
            slow = time.monotonic() - began > READINGS_TIMEOUT
            self._hanging = slow and isinstance(outcome, UnreadableError)
            if self._closed:
                self.source.close()
            elif self._again:
                self._again = False
                self._launch()
            else:
                was_late = self._late.arrived(self)
                if was_late or (not self._awaited and self._told != _findings(outcome)):
                    self._told = _findings(outcome)
                    self._changed()
            self._state.notify_all()

    def _attempt(self, timeout: float) -> Outcome:
        try:
            answer = self.source.read(timeout) if self.source.present() else None
        except Exception as error:  # noqa: BLE001 - whatever went wrong, the sensor is unknown
            self.source.close()
            if isinstance(error, BusError) and not_offered(error):
                return None
            problem = self._explain(error)
            if str(problem) != self._problem and not self._closed:
                self._problem = str(problem)
                # Only the error's kind: its text may quote an app's name.
                log.info("A sensor is unknown (%s): %s", type(error).__name__, problem)
            return problem
        self._problem = ""
        return answer

    def _explain(self, error: Exception) -> UnreadableError:
        reason = ""
        if isinstance(error, UnreadableError):
            return UnreadableError(str(error))  # without the traceback, and all that it holds
        if isinstance(error, TimeoutError) or getattr(error, "name", "") == TIMED_OUT:
            text = _("{source} does not answer.")
        elif isinstance(error, OSError | BusError):
            text = _("{source} could not be read ({reason}).")
            reason = error.name if isinstance(error, BusError) else error.strerror or str(error)
        else:
            text = _("{source} gave an answer that makes no sense.")
        return UnreadableError(text.format(source=self.source.name, reason=plain(reason)))


def _findings(outcome: Outcome) -> frozenset[Evidence]:
    return frozenset(outcome if isinstance(outcome, list) else ())
