"""The app's service and watchers on real files, with a clock that the test moves."""

import json
import os
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

from tests.app.asking import ask, finish_jobs, watch
from traynotify.app.service import Service
from traynotify.core import events
from traynotify.core.errors import UserError
from traynotify.features.checks.file.reader import parse_heartbeat
from traynotify.features.checks.trust import TrustStore
from traynotify.features.checks.trusted import present_terms
from traynotify.store.paths import find_folders

MONDAY = datetime(2026, 3, 2, 10, tzinfo=UTC)
APP = SimpleNamespace(readings={}, sound_failures={}, read_sensors=lambda: None)


class Rig:
    """Commands work at once, as without the app. `start` adds what the scheduler does."""

    def __init__(self, home, **settings):
        self.home, self.folder, self.now = home, home.parent / "my tasks", MONDAY
        self.folder.mkdir()
        home.mkdir(exist_ok=True)
        self.popups, self.service = [], None
        self.settings = {
            "zone": "UTC",
            "hours": "00:00-24:00",
            "hold": {"delay": "1s"},
            "reminders": {"water": {"enabled": False}},
            "tasks": {"folder": str(self.folder)},
        }
        self.configure(**settings)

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

    def call(self, command, **arguments):
        service = self.service or Service(find_folders(), self.now, UTC, may_write=True)
        before = {path: path.read_bytes() for path in self.folder.glob("*.*")}
        reply = ask(service, command, **arguments)
        service.save()
        for path in self.folder.glob("*.*"):
            if before.get(path) != path.read_bytes():
                os.utime(path, (self.now.timestamp(),) * 2)
        if reply.error:
            raise UserError(reply.error)
        if self.service:
            self.turn()
        return reply

    def trust_checks(self, *names):
        """An alert stands only while its check does. These would run on Saturday night."""
        entries = [{"name": name, "command": "exit 0"} for name in names]
        settings = {"at": "3:00", "days": "sat", "output": "off"}
        path, folders = self.home / "heartbeat.yaml", find_folders()
        path.write_bytes(content := json.dumps({"health": entries, "settings": settings}).encode())
        TrustStore(folders).grant(present_terms(folders, parse_heartbeat(content, path)), content)

    def states(self):
        listed = self.call("tasks.list", everything=True).data["tasks"]
        return {task["title"]: task["state"] for task in listed}

    def start(self):
        self.stop()
        self.service = Service(find_folders(), self.now, UTC, may_write=True, app=APP)
        self.service.send(events.Start())
        self.turn()

    def stop(self):
        if self.service:
            self.service.stop_work()
            self.service.send(events.Quit())
            self.service.save()
            self.service = None

    def send(self, event):
        self.service.send(event)
        self.turn()

    def wait(self, **length):
        self.now += timedelta(**length)
        if self.service:
            self.turn()

    def turn(self):
        """Wake until the jobs have nothing more, and all that is ready is shown."""
        look = True
        while True:
            shown = self.wake(look=look)
            look = not finish_jobs(self.service)
            if shown:
                self.now += timedelta(seconds=1)
            elif look:
                return

    def wake(self, look=True):
        service = self.service
        service.now = self.now
        service.follow_settings()
        watch(service, look=look)
        service.send(events.Tick())
        effects, service.for_desktop = service.for_desktop, []
        shows = [effect for effect in effects if isinstance(effect, events.Show)]
        for show in shows:
            self.popups.append(self.notices.get(show.names[0], show.names[0]))
            service.send(events.Delivered(show.key))
        service.save()
        return shows

    @property
    def notices(self):
        """The title of each, by its name."""
        return {name: n.title for name, n in self.service.engine.context.state.notices.items()}
