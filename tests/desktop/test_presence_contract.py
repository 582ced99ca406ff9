"""What every Presence promises.

To hold a backend to it, subclass `World` and `PresenceContract`:

    class TestMine(PresenceContract):
        @pytest.fixture
        def world(self):
            return MyWorld()
"""

import contextlib
import itertools
import logging
import time

import pytest

from tests.desktop.fake_presence import FakePresence
from traynotify.desktop.protocols import Sensor

SWITCHES = [sensor for sensor in Sensor if sensor is not Sensor.IDLE]
WITH_APPS = [Sensor.FULLSCREEN, Sensor.CALL, Sensor.SHARING, Sensor.PLAYING]


def eventually(condition, seconds=20):
    """Wait until `condition()` is true, and return what it gave."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


class CountingListener:
    def __init__(self):
        self.changes = 0

    def presence_changed(self):
        self.changes += 1

    def desktop_changed(self):
        pass


class World:
    """A Presence and the means to change what it senses. What a world cannot do is skipped."""

    presence = None
    listener = None
    """The CountingListener that the Presence was given."""
    switches = ()
    """The sensors that `turn` can set. Each starts at no."""
    signalled = ()
    """Those of them whose changes reach the listener."""
    apps = {}  # noqa: RUF012 - replaced, never changed
    """For those WITH_APPS, the name of the app that `turn` uses, where it is known."""
    breakable = ()
    """The sensors for which `broken` works."""

    def turn(self, sensor, on):
        raise NotImplementedError

    def touch(self):
        """Give one input, and then none."""
        pytest.skip("this world cannot give input")

    def broken(self, sensor):
        """A context in which the sensor's source hangs or fails."""
        raise NotImplementedError

    def read(self, sensor, ignore=()):
        return self.presence.read([sensor], ignore)[sensor]

    def wait_for(self, sensor, value, ignore=()):
        def matching():
            reading = self.read(sensor, ignore)
            return reading if reading.value is value else None

        return eventually(matching)

    def set(self, sensor, on):
        self.turn(sensor, on)
        return self.wait_for(sensor, on)


def need(sensor, among):
    if sensor not in among:
        pytest.skip(f"this world cannot do that to {sensor}")


class PresenceContract:
    def test_it_answers_for_exactly_the_sensors_asked(self, world):
        for asked in [[], *itertools.combinations(Sensor, 1), WITH_APPS, set(Sensor)]:
            assert set(world.presence.read(asked)) == set(asked)

    def test_a_reading_has_a_value_and_a_source_or_else_says_why_not(self, world):
        for sensor, reading in world.presence.read(list(Sensor)).items():
            if reading.value is None:
                assert reading.problem, sensor
                continue
            assert reading.source, sensor
            if sensor is Sensor.IDLE:
                assert type(reading.value) in (int, float)
                assert 0 <= reading.value < float("inf")
            else:
                assert type(reading.value) is bool, sensor

    def test_idle_time_grows_until_there_is_input(self, world):
        world.touch()
        eventually(lambda: (world.read(Sensor.IDLE).value or 0) >= 1.5)

        def input_is_seen():
            world.touch()
            idle = world.read(Sensor.IDLE).value
            return idle is not None and idle < 1.5

        eventually(input_is_seen)

    @pytest.mark.parametrize("sensor", SWITCHES)
    def test_a_sensor_follows_the_desktop_and_moves_no_other(self, world, sensor):
        need(sensor, world.switches)
        world.wait_for(sensor, False)
        world.set(sensor, True)
        readings = world.presence.read(world.switches)
        assert [other for other in readings if readings[other].value] == [sensor]
        reading = world.set(sensor, False)
        assert (reading.app, reading.device) == ("", "")

    @pytest.mark.parametrize("sensor", [Sensor.LOCK, Sensor.SLEEP, Sensor.DND])
    def test_a_signalled_change_reaches_the_listener_unasked(self, world, sensor):
        need(sensor, world.signalled)
        world.wait_for(sensor, False)
        for on in (True, False):
            before = world.listener.changes
            world.turn(sensor, on)
            eventually(lambda before=before: world.listener.changes > before)
            world.wait_for(sensor, on)

    def test_reading_is_not_a_change(self, world):
        """The app reads when it is told of a change, so this would never end."""
        for _ in range(5):
            world.presence.read(list(Sensor))
        assert world.listener.changes == 0

    def test_a_call_names_its_device(self, world):
        need(Sensor.CALL, world.switches)
        assert world.set(Sensor.CALL, True).device in ("microphone", "camera")

    @pytest.mark.parametrize("sensor", WITH_APPS)
    def test_an_app_is_named_can_be_ignored_and_is_never_logged(self, world, sensor, caplog):
        need(sensor, world.apps)
        caplog.set_level(logging.DEBUG, "traynotify")
        app = world.apps[sensor]
        assert world.set(sensor, True).app == app
        world.wait_for(sensor, False, ignore=["another", app.swapcase()])
        world.wait_for(sensor, True, ignore=["another", app[:-1], ""])
        assert app.casefold() not in caplog.text.casefold()

    @pytest.mark.parametrize("sensor", SWITCHES)
    def test_a_broken_sensor_is_unknown_until_it_returns(self, world, sensor):
        need(sensor, world.breakable)
        world.set(sensor, True)
        with world.broken(sensor):
            assert world.wait_for(sensor, None).problem
        world.wait_for(sensor, True)


class FakeWorld(World):
    switches = signalled = breakable = SWITCHES
    apps = {Sensor.FULLSCREEN: "Videos", Sensor.CALL: "Firefox"}  # noqa: RUF012

    def __init__(self):
        self.listener = CountingListener()
        self.presence = FakePresence(self.listener, clock=itertools.count().__next__)

    def turn(self, sensor, on):
        self.presence.turn(sensor, on, app=self.apps.get(sensor, ""))

    def touch(self):
        self.presence.leave()

    @contextlib.contextmanager
    def broken(self, sensor):
        self.presence.fail(sensor)
        yield
        self.presence.recover(sensor)


class TestFakePresence(PresenceContract):
    @pytest.fixture
    def world(self):
        return FakeWorld()
