"""Sources that hang, dawdle, fail and change their minds."""

import logging
import threading
import time

import pytest

from tests.desktop.test_presence_contract import CountingListener, eventually
from traynotify.desktop.linux.sensors.probe import Probe
from traynotify.desktop.linux.sensors.source import Evidence, Source, UnreadableError
from traynotify.desktop.sensor_reader import LateAnswers

YES = [Evidence()]


class Scripted(Source):
    name = "Scripted"

    def __init__(self):
        self.answer = []
        self.threads = []
        self.may_answer = threading.Event()
        self.may_answer.set()

    def present(self):
        return True

    def watch(self, nudge):
        self.nudge = nudge

    def read(self, timeout):
        answer = self.answer
        self.threads.append(threading.current_thread())
        self.may_answer.wait(60)
        if isinstance(answer, Exception):
            raise answer
        return answer

    def settle(self):
        self.may_answer.set()
        for thread in self.threads:
            thread.join()


@pytest.fixture
def source():
    return Scripted()


@pytest.fixture
def listener():
    return CountingListener()


@pytest.fixture
def probe(source, listener):
    return Probe(source, listener.presence_changed, LateAnswers())


def read(probe, wait=30):
    probe.start()
    return probe.finish(time.monotonic() + wait)


def test_a_hanging_source_is_neither_waited_for_nor_asked_again(probe, source):
    source.may_answer.clear()
    assert str(read(probe, wait=0)) == "Scripted does not answer."
    eventually(lambda: source.threads)
    assert isinstance(read(probe, wait=120), UnreadableError)  # waiting would outlast the hang
    assert len(source.threads) == 1
    source.settle()
    assert read(probe) == []


@pytest.mark.parametrize("answer", [YES, []])
def test_a_late_answer_is_announced_and_serves_the_read_that_follows(
    probe, source, listener, answer
):
    source.answer = answer
    source.may_answer.clear()
    assert read(probe, wait=0).awaited_for > 0
    source.settle()
    eventually(lambda: listener.changes == 1)
    source.may_answer.clear()
    assert read(probe, wait=0) == answer


def test_a_signal_reaches_the_listener_only_if_the_answer_changed(probe, source, listener):
    read(probe)
    for count, (answer, changes) in enumerate([([], 0), (YES, 1), (YES, 1), ([], 2)], 2):
        source.answer = answer
        source.nudge()
        eventually(lambda count=count: len(source.threads) == count)
        source.settle()
        assert listener.changes == changes


def test_a_change_in_the_middle_of_a_read_is_not_lost(probe, source):
    source.may_answer.clear()
    probe.start()
    eventually(lambda: source.threads)
    source.answer = YES
    source.nudge()
    source.may_answer.set()
    assert probe.finish(time.monotonic() + 30) == YES


def test_a_failure_is_logged_once_and_without_its_text(probe, source, caplog):
    caplog.set_level(logging.INFO)
    source.answer = KeyError("Secret App")
    for _ in range(3):
        assert str(read(probe)) == "Scripted gave an answer that makes no sense."
    assert len(caplog.records) == 1
    assert "Secret" not in caplog.text


def test_an_open_line_is_read_on_the_calling_thread(probe, source):
    source.answer, source.connected = 4.0, True
    assert probe.read_here(time.monotonic() + 30) == 4.0
    assert source.threads == [threading.current_thread()]
