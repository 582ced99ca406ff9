"""Lock and sleep, against python-dbusmock's logind."""

import os

import pytest

from tests.desktop.test_presence_contract import eventually
from tests.real_desktop import situations
from traynotify.desktop.linux.sensors import logind as source
from traynotify.desktop.protocols import Sensor

pytestmark = pytest.mark.desktop


@pytest.fixture
def logind(desktop):
    return situations.Logind(desktop)


@pytest.fixture
def world(logind, sense):
    world = sense()
    world.wait_for(Sensor.LOCK, False)
    return world


@pytest.mark.parametrize(("awake", "asleep"), [(60, 0), (0, 60)], ids=["failed", "slept"])
def test_sleep_ends_without_its_signal(logind, world, monkeypatch, awake, asleep):
    logind.sleep(True)
    world.wait_for(Sensor.SLEEP, True)
    clocks = source._clocks()
    monkeypatch.setattr(source, "_clocks", lambda: (clocks[0] + awake, clocks[1] + asleep))
    world.wait_for(Sensor.SLEEP, False)


def test_nothing_sticks_when_logind_restarts(desktop, logind, world):
    logind.lock(True)
    logind.sleep(True)
    world.wait_for(Sensor.LOCK, True)
    world.wait_for(Sensor.SLEEP, True)
    situations.end(logind.process)
    assert "Install" in eventually(lambda: world.read(Sensor.SLEEP).problem)
    world.wait_for(Sensor.LOCK, None)

    logind = situations.Logind(desktop)
    world.wait_for(Sensor.SLEEP, False)
    world.wait_for(Sensor.LOCK, False)
    before = world.listener.changes
    logind.lock(True)
    eventually(lambda: world.listener.changes > before)


def test_only_the_users_own_session_counts(logind, sense, monkeypatch):
    logind.lock(True, logind.add_session("other", os.getuid() + 1))
    logind.lock(True)
    ours = logind.add_session("ours", os.getuid())
    monkeypatch.setenv("XDG_SESSION_ID", "ours")
    world = sense()
    world.wait_for(Sensor.LOCK, False)
    logind.lock(True, ours)
    world.wait_for(Sensor.LOCK, True)


def test_switching_to_another_user_is_a_lock(logind, world):
    logind.update(Type=("s", "x11"), State=("s", "online"), Active=("b", False))
    eventually(lambda: world.listener.changes)
    world.wait_for(Sensor.LOCK, True)


def test_a_session_that_has_ended_gives_way_to_the_next(logind, world):
    """An app that was started inside tmux outlives its session."""
    logind.update(LockedHint=("b", True), State=("s", "closing"))
    logind.add_session("c2", os.getuid())
    world.wait_for(Sensor.LOCK, False)


def test_a_request_to_lock_holds_until_unlock_or_input(desktop, logind, world, monkeypatch):
    def locked():
        return world.presence.read([Sensor.IDLE, Sensor.LOCK])[Sensor.LOCK].value

    logind.request("Lock")
    eventually(locked)
    logind.request("Unlock")
    eventually(lambda: locked() is False)

    logind.request("Lock")
    eventually(locked)
    monkeypatch.setattr(source, "_INPUT_SLACK", 0)
    situations.touch(desktop)
    eventually(lambda: locked() is False)
