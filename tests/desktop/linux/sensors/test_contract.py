"""The Presence contract, on XFCE's own services, a real X server and a real sound server."""

import functools

import pytest

from tests.desktop import test_presence_contract as contract
from tests.real_desktop import situations
from traynotify.desktop.protocols import Sensor

pytestmark = pytest.mark.desktop


class XfceWorld(contract.World):
    switches = (Sensor.LOCK, Sensor.SLEEP, Sensor.DND, Sensor.FULLSCREEN, Sensor.CALL)
    breakable = (Sensor.LOCK, Sensor.DND, Sensor.FULLSCREEN, Sensor.CALL)
    signalled = (Sensor.LOCK, Sensor.SLEEP, Sensor.DND)
    apps = {Sensor.FULLSCREEN: "Cinema", Sensor.CALL: "Firefox"}  # noqa: RUF012

    def __init__(self, desktop, logind, sound):
        self.desktop, self.logind, self.sound = desktop, logind, sound
        self.recording = None

    @functools.cached_property
    def window(self):
        return situations.Window(self.desktop)

    def turn(self, sensor, on):
        match sensor:
            case Sensor.LOCK:
                self.logind.lock(on)
            case Sensor.SLEEP:
                self.logind.sleep(on)
            case Sensor.DND:
                situations.xfce_dnd(self.desktop, on)
            case Sensor.FULLSCREEN:
                self.window.fullscreen(on)
            case Sensor.CALL if on:
                self.recording = self.sound.record("Firefox")
            case Sensor.CALL:
                situations.end(self.recording)

    def touch(self):
        situations.touch(self.desktop)

    def broken(self, sensor):
        return {
            Sensor.LOCK: situations.hung(self.logind.process),
            Sensor.DND: self.desktop.hung("xfconfd"),
            Sensor.FULLSCREEN: self.desktop.hung("xvfb"),
            Sensor.CALL: situations.hung(self.sound.process),
        }[sensor]


@pytest.fixture(scope="module")
def services(shared_desktop):
    logind, sound = situations.Logind(shared_desktop), situations.PulseAudio(shared_desktop)
    yield logind, sound
    situations.end(logind.process)
    sound.stop()


class TestLinuxPresence(contract.PresenceContract):
    @pytest.fixture
    def world(self, services, desktop, sense):
        world = sense(XfceWorld(desktop, *services))
        yield world
        world.turn(Sensor.LOCK, False)
        world.turn(Sensor.DND, False)
