"""Which zone the app takes for the system's."""

import sys
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from traynotify.app.clock import SystemZone


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_a_name_that_the_clock_contradicts_gives_way_to_the_offset(monkeypatch):
    monkeypatch.delenv("TZ", raising=False)
    monkeypatch.setattr("tzlocal.reload_localzone", lambda: ZoneInfo("Etc/GMT+12"))  # nobody's
    zone = SystemZone().current()
    assert datetime.now(zone).utcoffset() == datetime.now().astimezone().utcoffset()
