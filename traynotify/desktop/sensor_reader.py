"""Reads sensors of which some ask another process, and so can hang."""

import threading
import time
from collections.abc import Callable, Collection, Mapping

from traynotify.desktop.protocols import Reading, Sensor

SIGNALS_TRUSTED_FOR = 60.0
"""Seconds. Not longer, as a system may signal a change a moment before it shows."""

Source = Callable[[], Reading]


class SensorReader:
    def __init__(self, read_safely: Callable[[Source], Reading]) -> None:
        self._read_safely = read_safely
        self._threads: dict[Sensor, threading.Thread] = {}

    def read(
        self,
        sensors: Collection[Sensor],
        instant: Mapping[Sensor, Source],
        slow: Mapping[Sensor, Source],
        timeout: float,
        late: Reading,
    ) -> dict[Sensor, Reading]:
        """A slow source gets a thread, and is not asked again until it has answered."""
        readings: dict[Sensor, Reading] = {}

        def ask(sensor: Sensor, source: Source) -> None:
            readings[sensor] = self._read_safely(source)

        deadline, started = time.monotonic() + timeout, []
        for sensor in sensors:
            if sensor in instant:
                ask(sensor, instant[sensor])
            elif sensor not in self._threads or not self._threads[sensor].is_alive():
                thread = threading.Thread(target=ask, args=(sensor, slow[sensor]), daemon=True)
                thread.start()
                self._threads[sensor] = thread
                started.append(thread)
        for thread in started:
            thread.join(max(0, deadline - time.monotonic()))
        return {sensor: readings.get(sensor, late) for sensor in sensors}
