import logging

import pytest

from tests.desktop.listening import RecordingListener
from tests.desktop.macos import fake_mac, fake_runtime


@pytest.fixture(scope="module")
def frameworks():
    with fake_mac.installed():
        yield


@pytest.fixture
def mac(frameworks, caplog):
    """A fresh fake Mac. A broken rule or a logged error fails the test."""
    fake_runtime.mac.reset()
    yield fake_runtime.mac
    fake_runtime.mac.responsive.set()
    assert fake_runtime.mac.faults == []
    records = caplog.get_records("setup") + caplog.get_records("call")
    errors = [record for record in records if record.levelno >= logging.ERROR]
    assert len(errors) == getattr(fake_runtime.mac, "expected_errors", 0), errors


@pytest.fixture
def listener():
    return RecordingListener()
