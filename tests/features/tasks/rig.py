"""The rig, with a folder of task files."""

import json
import os
from datetime import UTC, datetime

from tests.app.rig import Rig
from traynotify.features.checks.file.reader import parse_heartbeat
from traynotify.features.checks.trust import TrustStore
from traynotify.features.checks.trusted import present_terms
from traynotify.features.tasks.commands import ListTasks
from traynotify.store.paths import find_folders

MONDAY = datetime(2026, 3, 2, 10, tzinfo=UTC)


class TaskRig(Rig):
    def __init__(self, monkeypatch, home):
        super().__init__(monkeypatch, MONDAY)
        self.home, self.folder = home, home.parent / "my tasks"
        self.folder.mkdir()
        home.mkdir(exist_ok=True)
        self.settings = {
            "zone": "UTC",
            "hours": "00:00-24:00",
            "hold": {"delay": "1s"},
            "reminders": {"water": {"enabled": False}},
            "tasks": {"folder": str(self.folder)},
        }
        self.configure()

    def configure(self, **settings):
        self.settings |= settings
        (self.home / "settings.json").write_text(json.dumps(self.settings))

    def write(self, name, content):
        path = self.folder / name
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=2)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        os.utime(path, (self.now.timestamp(),) * 2)

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def ask(self, command):
        """What it writes is dated by the test's clock."""
        before = {path: path.read_bytes() for path in self.folder.glob("*.*")}
        reply = super().ask(command)
        for path in self.folder.glob("*.*"):
            if before.get(path) != path.read_bytes():
                os.utime(path, (self.now.timestamp(),) * 2)
        return reply

    def trust_checks(self, *names):
        """An alert stands only while its check does. These would run on Saturday night."""
        entries = [{"name": name, "command": "exit 0"} for name in names]
        settings = {"at": "3:00", "days": "sat", "output": "off"}
        path, folders = self.home / "heartbeat.yaml", find_folders()
        path.write_bytes(content := json.dumps({"health": entries, "settings": settings}).encode())
        TrustStore(folders).grant(present_terms(folders, parse_heartbeat(content, path)), content)

    def states(self):
        listed = self.call(ListTasks(everything=True)).data["tasks"]
        return {task["title"]: task["state"] for task in listed}
