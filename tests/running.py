"""The commands as a user runs them, and a real app with no desktop."""

import json
import os
import queue
import subprocess
import sys
import threading
from typing import NamedTuple

from tests.real_desktop.waiting import until
from traynotify.store.history.computer import computer_id

TRAYNOTIFY = [sys.executable, "-m", "traynotify"]
QUICK = {
    "hours": "00:00-24:00",
    "hold": {"delay": "1s"},
    "snooze": "2s",
    "reminders": {"water": {"every": "5s"}},
}


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def refused(self, *words):
        """Whether it failed as errors should: a line or two on stderr, with these words in it."""
        assert self.code not in (0, 3), self
        assert len(self.err.splitlines()) <= 2, self
        assert all(word in self.err for word in words), self
        return True


def without_desktop(**extra):
    hidden = (
        "DISPLAY",
        "WAYLAND_DISPLAY",
        "XDG_RUNTIME_DIR",
        "PULSE_SERVER",
        "XDG_CURRENT_DESKTOP",
    )
    nowhere = f"unix:path={os.environ['TRAYNOTIFY_HOME']}/no-bus"
    kept = {name: value for name, value in os.environ.items() if name not in hidden}
    return {
        **kept,
        "DBUS_SESSION_BUS_ADDRESS": nowhere,
        "DBUS_SYSTEM_BUS_ADDRESS": nowhere,
        **extra,
    }


def in_a_process(*arguments, **env):
    done = subprocess.run(
        [*TRAYNOTIFY, *arguments],
        env=without_desktop(**env),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=60,
    )
    return Result(
        done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
    )


def own_month(home, month="2026-03"):
    """This computer's file of the history."""
    return home / "history" / f"{month}.{computer_id(home)}.json"


def write_settings(home, settings):
    home.mkdir(exist_ok=True)
    content = settings if isinstance(settings, str) else json.dumps(settings)
    (home / "settings.json").write_text(content, encoding="utf-8")


class App:
    """It prints its pop-ups, which `line` waits for."""

    def __init__(self, before=None, command=TRAYNOTIFY, **env):
        self.process = subprocess.Popen(
            command,
            env=without_desktop(**env),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            preexec_fn=before,
        )
        self.lines = []
        self._new = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        with self.process.stdout as output:
            for line in output:
                self.lines.append(line.decode(errors="replace"))
                self._new.put(self.lines[-1])

    def line(self, text):
        while text not in (line := self._new.get(timeout=40)):
            pass
        return line

    def count(self, text):
        return sum(text in line for line in self.lines)

    def ready(self):
        from traynotify.app.client import is_running

        until(is_running, "the app to listen")
        return self

    def end(self):
        self.process.kill()
        return self.wait()

    def wait(self):
        code = self.process.wait(30)
        self._reader.join(5)
        return code
