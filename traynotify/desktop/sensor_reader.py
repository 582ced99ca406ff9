"""Reads sensors of which some ask another process, and so can be slow, or hang."""

import math
import threading
import time
from collections.abc import Callable, Collection, Hashable, Mapping

from traynotify.desktop.protocols import Reading, Sensor

# Seconds.
SIGNALS_TRUSTED_FOR = 60.0
"""Not longer, as a system may signal a change a moment before it shows."""
READINGS_TIMEOUT = 0.45
"""How long the app stands still for all its readings."""
ANSWER_AWAITED = 5.0
"""How long a pop-up waits for an answer that missed that."""
TIME_TO_COLLECT = 1.0

Source = Callable[[], Reading]


class LateAnswers:
    """Knows which questions missed their read, and for how long their answers are good.

    A late answer makes the app read again, and must serve that read, or a slow sensor would never
    be heard. It also lasts while another is awaited, or two would set each other off for ever.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._awaited_until: dict[Hashable, float] = {}
        self._answered_at: dict[Hashable, float] = {}

    def expect(self, source: Hashable) -> float:
        """Note that it has missed a read. Returns the seconds for which it is still awaited."""
        with self._lock:
            now = time.monotonic()
            return max(0.0, self._awaited_until.setdefault(source, now + ANSWER_AWAITED) - now)

    def arrived(self, source: Hashable) -> bool:
        """Note that it has answered. True if that was late, so that the app has yet to be told."""
        with self._lock:
            if self._awaited_until.pop(source, None) is None:
                self._answered_at.pop(source, None)
                return False
            self._answered_at[source] = time.monotonic()
            return True

    def is_fresh(self, source: Hashable) -> bool:
        """Whether its latest answer was late, and stands in for a new one."""
        with self._lock:
            answered = self._answered_at.get(source, -math.inf)
            last_news = max([answered, *self._answered_at.values(), *self._awaited_until.values()])
            return time.monotonic() < min(last_news, answered + ANSWER_AWAITED) + TIME_TO_COLLECT


class SensorReader:
    def __init__(
        self, read_safely: Callable[[Source], Reading], changed: Callable[[], None]
    ) -> None:
        """`changed` is called when an answer comes that `read` had to leave out."""
        self._read_safely = read_safely
        self._changed = changed
        self._late = LateAnswers()
        self._state = threading.Condition()
        self._running: set[Sensor] = set()
        self._answers: dict[Sensor, Reading] = {}

    def read(
        self,
        sensors: Collection[Sensor],
        instant: Mapping[Sensor, Source],
        slow: Mapping[Sensor, Source],
        timeout: float,
        problem: str,
    ) -> dict[Sensor, Reading]:
        """A slow source gets a thread, and is not asked again until it has answered.

        `problem` goes with a sensor that has not answered after `timeout` seconds.
        """
        readings = {each: self._read_safely(instant[each]) for each in sensors if each in instant}
        others = [each for each in sensors if each not in instant]
        with self._state:
            asked = {each for each in others if not self._late.is_fresh(each)} - self._running
            for sensor in asked:
                threading.Thread(target=self._ask, args=(sensor, slow[sensor]), daemon=True).start()
                self._running.add(sensor)
            self._state.wait_for(lambda: not asked & self._running, timeout)
            return readings | {each: self._latest(each, problem) for each in others}

    def _latest(self, sensor: Sensor, problem: str) -> Reading:
        if sensor in self._running:
            return Reading(None, problem=problem, awaited_for=self._late.expect(sensor))
        return self._answers[sensor]

    def _ask(self, sensor: Sensor, source: Source) -> None:
        answer = self._read_safely(source)
        with self._state:
            self._answers[sensor] = answer
            self._running.remove(sensor)
            was_late = self._late.arrived(sensor)
            self._state.notify_all()
        if was_late:
            self._changed()
