import io
import os
import shlex
import sys
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import HealthCheck, settings

from tests.running import App, Result, write_settings
from traynotify.cli.main import run
from traynotify.i18n import use_language

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("TRAYNOTIFY_TEST_EXAMPLES", "100")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """These wait for minutes, so a parallel run must not leave them for last."""
    items.sort(key=lambda item: item.path.parent.name != "real_desktop")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets a folder of its own, so that none can touch the user's files."""
    folder = tmp_path / "home"
    monkeypatch.setenv("TRAYNOTIFY_HOME", str(folder))
    monkeypatch.setenv("TRAYNOTIFY_PROGRAM", "traynotify")
    # The login entry and the launcher live outside TRAYNOTIFY_HOME.
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "xdg-config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "xdg-data"))
    if sys.platform == "darwin":
        monkeypatch.setenv("HOME", str(tmp_path))
    for name in os.environ.keys() & {"LANGUAGE", "LC_ALL", "LC_MESSAGES", "LC_TIME"}:
        monkeypatch.delenv(name)
    monkeypatch.setenv("LANG", "C.UTF-8")
    use_language("en", "24")
    return folder


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs a command line in this process. `typing` is what a user at a terminal answers."""

    def run_line(line, *more, typing=None):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typing or ""))
        monkeypatch.setattr(sys.stdin, "isatty", lambda: typing is not None)
        code = run([*shlex.split(line), *map(str, more)])
        return Result(code, *capsys.readouterr())

    return run_line


@pytest.fixture
def at(monkeypatch):
    """Sets the time and zone that commands see while the app is not running."""

    def set_time(reading, zone="Europe/Berlin"):
        now = datetime.fromisoformat(reading).replace(tzinfo=ZoneInfo(zone)).astimezone(UTC)
        monkeypatch.setattr("traynotify.app.clock.utc_now", lambda: now)
        monkeypatch.setattr("traynotify.app.clock.SystemZone.current", lambda _: ZoneInfo(zone))

    set_time("2026-03-02 12:00")
    return set_time


@pytest.fixture
def launch(home):
    """Starts real apps with no desktop, which only Linux can be without."""
    if sys.platform != "linux":
        pytest.skip("needs Linux, where the app can run with no desktop")
    apps = []

    def start(settings=None, **options):
        if settings is not None:
            write_settings(home, settings)
        apps.append(App(**options))
        return apps[-1]

    yield start
    for app in apps:
        app.end()
