"""The app's service and watchers on real files, with no scheduler: the test sends the events."""

from datetime import UTC, timedelta
from types import SimpleNamespace

from traynotify.app.commands import Reply, reply_to
from traynotify.app.service import Service
from traynotify.core import events
from traynotify.core.errors import UserError
from traynotify.store.paths import find_folders


def finish_jobs(service):
    """True if there were any."""
    were_any = False
    while runs := service.jobs._runs:
        were_any = True
        service.jobs.resume(0.01, runs[0].routine.owner)
    return were_any


class Rig:
    """Commands work at once, as without the app. After `start`, every pop-up is taken."""

    def __init__(self, monkeypatch, now):
        monkeypatch.setattr("traynotify.app.watchers.USUAL_LOOK", 60)  # however busy the machine
        monkeypatch.setattr("traynotify.app.child.in_child", lambda work, *args: work(*args))
        self.now, self.service = now, None
        self.popups = []
        """The title of each notice, and the name of each reminder."""
        self.shown = []
        """The notices alone, with their times and texts."""

    def ask(self, command):
        """Returns the reply, even a refusal, and does not wake the app."""
        service = self.service or Service(find_folders(), self.now, UTC, may_write=True)
        try:
            reply = service.jobs.finish(reply_to(command, service))
        except UserError as error:
            reply = Reply(error=error.problem)
        service.save()
        return reply

    def call(self, command):
        reply = self.ask(command)
        if reply.error:
            raise UserError(reply.error)
        if self.service:
            self.turn()
        return reply

    def start(self):
        self.stop()
        app = SimpleNamespace(readings={}, sound_failures={}, read_sensors=lambda: None)
        self.service = Service(find_folders(), self.now, UTC, may_write=True, app=app)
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
        service.watchers.turn(lambda step: step(), look=look)
        service.send(events.Tick())
        effects, service.for_desktop = service.for_desktop, []
        shows = [effect for effect in effects if isinstance(effect, events.Show)]
        for show in shows:
            notice = service.state.notices.get(show.names[0])
            self.popups.append(notice.title if notice else show.names[0])
            if notice:
                self.shown.append(f"{self.now:%H:%M} {notice.title} | {notice.body}")
            service.send(events.Delivered(show.key))
        service.save()
        return shows

    @property
    def notices(self):
        """The title of each, by its name."""
        return {name: notice.title for name, notice in self.service.state.notices.items()}
