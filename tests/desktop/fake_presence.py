"""A Presence whose readings a test sets by hand."""

import time

from traynotify.desktop.protocols import Reading, Sensor

SOURCE = "fake"


class FakePresence:
    """Starts with the user at the keyboard and every other sensor saying no.

    `asked` holds the set of sensors of each read, for tests of how often the app looks.
    """

    def __init__(self, listener=None, clock=time.monotonic):
        self.listener = listener
        self.asked = []
        self._clock = clock
        self._last_input = None
        self._readings = dict.fromkeys(Sensor, Reading(False, SOURCE))
        self._problems = {}

    def turn(self, sensor, on, app="", device="", signal=True):
        """Make a sensor say yes or no. With `signal=False` the listener is not told."""
        if on and sensor is Sensor.CALL:
            device = device or "microphone"
        reading = Reading(True, SOURCE, app, device) if on else Reading(False, SOURCE)
        changed = reading != self._readings[sensor]
        self._readings[sensor] = reading
        if changed and signal and self.listener:
            self.listener.presence_changed()

    def leave(self, seconds_ago=0.0):
        """The last input was that long ago, and the idle time grows from there."""
        self._last_input = self._clock() - seconds_ago

    def come_back(self):
        """There is input all the time again."""
        self._last_input = None

    def fail(self, sensor, problem="It does not answer."):
        self._problems[sensor] = problem

    def recover(self, sensor):
        del self._problems[sensor]

    def watch_windows(self, on):
        pass

    def set_idle_alarm(self, seconds):
        pass

    def read(self, sensors, ignore=()):
        self.asked.append(frozenset(sensors))
        ignored = {name.casefold() for name in ignore}
        return {sensor: self._read(sensor, ignored) for sensor in sensors}

    def _read(self, sensor, ignored):
        if sensor in self._problems:
            return Reading(None, problem=self._problems[sensor])
        if sensor is Sensor.IDLE:
            idle = 0.0 if self._last_input is None else self._clock() - self._last_input
            return Reading(float(idle), SOURCE)
        reading = self._readings[sensor]
        if reading.app and reading.app.casefold() in ignored:
            return Reading(False, SOURCE)
        return reading
