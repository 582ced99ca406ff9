"""The real scheduler on the test's thread, with a recording desktop and a clock that the test moves."""

from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import msgspec

from tests.app.rig import finish_jobs
from traynotify import __version__
from traynotify.app import clock
from traynotify.app.commands import Request
from traynotify.app.loop import scheduler
from traynotify.app.loop.inbox import Inbox, News
from traynotify.app.loop.server import _encoded
from traynotify.desktop.protocols import Health, Reading, Sensor
from traynotify.store.channel import transport
from traynotify.store.paths import find_folders


class Bench:
    """The desktop, its tray, notifier and sensors, and the notifier's thread, all on the test's thread."""

    def __init__(self, monkeypatch, start, zone=UTC, alarm=False):
        """`start` is a time of day on 2 March 2026, or a datetime."""
        reading = datetime.fromisoformat(f"2026-03-02 {start}") if isinstance(start, str) else start
        self.now, self.elapsed = reading.replace(tzinfo=zone).astimezone(UTC), 0.0
        # The user is there, and not typing.
        self.readings = dict.fromkeys(Sensor, Reading(False)) | {Sensor.IDLE: Reading(2.0)}
        self.reads, self.popups, self.on_screen, self.wait = [], [], {}, 0.0
        tray = SimpleNamespace(
            show=lambda view: setattr(self, "view", view), health=lambda: Health("fake")
        )
        notifier = SimpleNamespace(health=lambda: Health("fake"), has_buttons=lambda: True)
        self.desktop, self.zone = SimpleNamespace(tray=tray, notifier=notifier, presence=self), zone
        monkeypatch.setattr(scheduler, "NotifierThread", lambda _: self)
        monkeypatch.setattr(clock, "utc_now", lambda: self.now)
        monkeypatch.setattr(clock, "_elapsed", lambda: self.elapsed)
        monkeypatch.setattr(clock.SystemZone, "current", lambda _: self.zone)
        monkeypatch.setattr("traynotify.app.child.in_child", lambda work, *args: work(*args))
        monkeypatch.setattr(clock, "_suspended", lambda: self.suspended)
        self.suspended, self.followed, self.hears_all = 0.0, set(), True
        self._has_alarm = alarm
        self.begin()

    def begin(self):
        self.launch()

    def launch(self):
        self.inbox, self.wait = Inbox(), 0.0
        if self._has_alarm:
            self.inbox.alarm = SimpleNamespace(
                follow=self.follow, set=lambda _: None, wait=lambda: True, ring=lambda: None
            )
            self.inbox.alarm.heard_a_change = False
        self.app = scheduler.Scheduler(find_folders(), self.inbox, self.desktop, clock.SystemZone())
        self.app.begin()
        self.settle()

    def follow(self, paths):
        self.followed = paths
        return self.hears_all

    def watch_windows(self, on):
        self.watches_windows = on

    def set_idle_alarm(self, seconds):
        self.alarm = seconds

    def read(self, sensors, ignore):
        self.reads.append(set(sensors))
        return {sensor: self.readings[sensor] for sensor in sensors}

    def show(self, compose, report):
        self.popups.append(popup := compose())
        self.on_screen[popup.key] = popup
        report(True)

    def reword(self, popup, failed):
        if popup.key in self.on_screen:
            self.on_screen[popup.key] = popup

    def withdraw(self, key):
        self.on_screen.pop(key, None)

    def finish(self, timeout):
        pass

    def settle(self):
        messages = self.inbox.take(0)
        while True:
            self.wait = self.app.take_turn(messages, self.wait)
            assert not self.app.service.fault
            if finish_jobs(self.app.service):
                self.inbox.post(News.JOB_FINISHED)
            if not (messages := self.inbox.take(0)):
                return

    def serve_commands(self, monkeypatch):
        """Commands in this process now reach this app, as they would over the channel."""

        def ask(_folder, message, _timeout):
            if message == transport.WHICH_VERSION:
                return __version__.encode()
            replies = []
            self.app.ask(msgspec.json.decode(message, type=Request), replies.append, lambda: True)
            self.settle()
            return _encoded(replies[0])

        monkeypatch.setattr(transport, "ask", ask)
        monkeypatch.setattr(transport, "is_listening", lambda _folder: True)

    def move(self, seconds):
        self.now, self.elapsed = self.now + timedelta(seconds=seconds), self.elapsed + seconds

    def suspend(self, seconds):
        self.suspended += seconds
        self.move(seconds)
        self.settle()

    def until(self, reading):
        """Returns how often the scheduler woke."""
        end, wakes = datetime.combine(self.now, datetime.strptime(reading, "%H:%M").time(), UTC), 0
        end += timedelta(days=end < self.now, seconds=1)
        while self.now < end:
            self.move(min(self.wait, (end - self.now).total_seconds()))
            self.settle()
            wakes += 1
        return wakes

    def sense(self, sensor, value, *, signalled=True, **details):
        self.readings[sensor] = Reading(value, **details)
        if signalled:
            self.inbox.presence_changed()
            self.settle()

    def entry(self, *labels):
        """Walks down by the start of each label, and opens submenus to find one."""
        items = self.view.menu
        for label in labels:
            item = next(each for each in _nearest_first(items) if each.label.startswith(label))
            items = item.children
        return item

    def click(self, *labels):
        self.inbox.clicked(self.entry(*labels).action)
        self.settle()

    def press(self, label, popup=None):
        buttons = (popup or self.reminders[-1]).buttons
        self.inbox.clicked(next(each for each in buttons if each.label.startswith(label)).action)
        self.settle()

    def decline_the_greetings(self):
        self.press("No wind-down", self.on_screen["welcome"])
        self.move(2)
        self.settle()
        self.press("No, I", self.on_screen.pop("at login"))

    @property
    def reminders(self):
        return [each for each in self.popups if each.names]

    @property
    def lines(self):
        """The menu's rows, the first without the time that is left."""
        return [self.view.tooltip, *(each.label for each in self.view.menu[1:])]

    def inside(self, *labels):
        return [each.label for each in self.entry(*labels).children if each.label]


def _nearest_first(items):
    while items:
        yield from items
        items = [child for each in items for child in each.children]
