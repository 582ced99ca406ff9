"""The one thread that changes state. Clicks, commands and readings reach it through the inbox."""

import logging
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec.structs import replace

from traynotify.app.clock import Clock, SystemZone
from traynotify.app.commands import Command, Reply, Request, StateChange, no_answer, reply_to
from traynotify.app.commands.running import OpenWindow
from traynotify.app.jobs import Jobs
from traynotify.app.loop import memory
from traynotify.app.loop.announcer import Announcer, Closed
from traynotify.app.loop.feed import Feed
from traynotify.app.loop.first_day import FirstDay
from traynotify.app.loop.inbox import Inbox, LostPopups, Message, News, Step
from traynotify.app.loop.notifier import NotifierThread
from traynotify.app.loop.sensors import SensorReader
from traynotify.app.service import Service, of_rename
from traynotify.app.view.menu import Menu
from traynotify.app.view.popups import (
    STANDING,
    Composer,
    ask_about_days,
    days_key,
    loss_of,
    offer_to_ignore,
    popup_key,
)
from traynotify.app.view.welcome import WELCOME
from traynotify.core import events
from traynotify.core.clock.localtime import LONG_AGO, MINUTE, SECOND, ZERO
from traynotify.core.errors import Problem, UserError
from traynotify.core.events import Show
from traynotify.core.settings import upgrading
from traynotify.desktop import system_autostart
from traynotify.desktop.autostart import AutostartState
from traynotify.desktop.protocols import Action, Desktop, Notification, Reading, Sensor
from traynotify.i18n import _
from traynotify.store.anchors import look_at_anchors
from traynotify.store.channel.serving import Server
from traynotify.store.drives import hanging, probe
from traynotify.store.paths import Folders

if TYPE_CHECKING:
    from traynotify.app.loop.chores import Chores

log = logging.getLogger(__name__)
T = TypeVar("T")

POLL = 29.5
"""Seconds between looks for what nothing announces, so that a hand edit has applied within 30."""
LONGEST_WAIT = 900.0
"""In case a signal is lost. It ends on the quarter hour, as the day does in every zone."""
LOGIN_LOOK = MINUTE
FAULT_STANDS_FOR = 10 * MINUTE
SETTLING_TIME = SECOND
"""The welcome says where the app lives, so it gives the tray this long to appear."""


class Scheduler:
    """Also the commands' RunningApp."""

    def __init__(self, folders: Folders, inbox: Inbox, desktop: Desktop, zone: SystemZone) -> None:
        self._inbox = inbox
        self.desktop = desktop
        self._clock, self._zone = Clock(), zone
        self._settled_at = self._clock.now + SETTLING_TIME
        self._faulted_at = self._clock.now
        self.failure = ""
        """Set if it ended by a bug, and not because it was asked to."""
        self._after_turn: list[Step] = []
        self._wakes_for_icon_or_sensor = False
        self._hears_of_edits = False
        self._server: Server | None = None
        self._jobs = Jobs(partial(inbox.post, News.JOB_FINISHED), self._guarded)
        self.service = Service(
            folders,
            self._clock.now,
            self._zone.current(),
            may_write=True,
            app=self,
            jobs=self._jobs,
        )
        self._sensors = SensorReader(self.service, self.desktop)
        self._notifier = NotifierThread(self.desktop.notifier)
        self._menu = Menu(self.service)
        self.feed = Feed(partial(inbox.post, lambda: None))
        self._composer = Composer(self.service)
        self._announcer = Announcer(self._notifier, self._inbox.post)
        self._first_day = FirstDay(self.service, self._announcer, self.desktop)
        self._autostart, self._login_seen_at = AutostartState.OFF, LONG_AGO
        self._look_at_login_entry()

    # Safe on any thread.

    def stop(self) -> None:
        self._inbox.stop()

    def post(self, step: Step | Action) -> None:
        self._inbox.post(step)

    def ask(
        self,
        request: Request,
        respond: Callable[[Reply[Any]], None],
        is_waiting: Callable[[], bool],
    ) -> None:
        """Run a command, and respond once what it changed is on disk."""
        self._inbox.post(lambda: self._jobs.start(self._answer(request, respond), self, is_waiting))

    # The rest runs on the scheduler's thread.

    @property
    def readings(self) -> Mapping[Sensor, Reading]:
        return self._sensors.readings

    @property
    def sound_failures(self) -> Mapping[bool | str, str]:
        return self._inbox.sound_failures

    def withdraw_welcome(self) -> None:
        self._announcer.withdraw(WELCOME)

    def report_failure(self, reason: str) -> None:
        self._announcer.reply(_("That did not work"), reason)

    def notify(self, notification: Notification) -> None:
        self._notifier.show(lambda: notification, lambda _taken: None)

    def withdraw(self, key: str) -> None:
        self._notifier.withdraw(key)

    def read_sensors(self) -> None:
        self._sensors.read_all_unless_fresh()

    def run(self, server: Server) -> None:
        self._server = server
        try:
            self.begin()
            wait = 0.0
            while not self._inbox.stopping:
                wait = self.take_turn(self._inbox.take(wait), wait)
                memory.trim()
        except Exception:
            log.exception("The scheduler failed")
            self.failure = self._bug_report()
        finally:
            self._guarded(self._end)
            self.desktop.tray.stop()

    def take_turn(self, messages: list[Message], waited: float) -> float:
        """Everything that one wake does. Returns the seconds until the next."""
        self._guarded(partial(self._catch_up, waited, messages))
        for message in messages:
            self._guarded(self._step_for(message))
        look = self._calls_for_a_look(messages)
        self._guarded(partial(self.service.watchers.turn, self._guarded, look=look))
        self._guarded(self._act)
        if self._server:
            self._guarded(self._server.keep_alive)
        wait = self._guarded(self._next_wait) or POLL
        # Last, since each wakes a thread that would have to take turns with this one.
        self._guarded(self._draw)
        self._respond()
        self._guarded(partial(self.feed.publish, self.service))
        return min(wait, POLL) if self.service.fault else wait

    def _calls_for_a_look(self, messages: list[Message]) -> bool:
        """At the features' files, each of which takes a thread."""
        alarm = self._inbox.alarm
        if alarm and alarm.heard_a_change:
            return True
        if messages:
            return any(each is not News.JOB_FINISHED for each in messages)
        return not self._wakes_for_icon_or_sensor

    def begin(self) -> None:
        service = self.service
        service.send(events.Start())
        self._draw()  # first, as the user is waiting for the icon
        self._announcer.take_as_told(service.settings_file.warnings)
        if not service.state.welcomed:
            self._first_day.greet()
        if not (service.state.welcomed and service.state.asked_about_login):
            self._announcer.wait_until(self._settled_at)
        if not service.state.asked_about_days:
            for name, days in upgrading.in_question(service.settings_file.document).items():
                self._announcer.tell_once(
                    days_key(name),
                    partial(ask_about_days, name, upgrading.question(name, days, service.settings)),
                    partial(service.send, events.AskedAboutDays()),
                )
        self._inbox.post(self._sensors.read_all)

    def _step_for(self, message: Message) -> Step:
        if isinstance(message, Action):
            self._first_day.note(message)
            self._announcer.note(message)
        match message:
            case Closed():
                return lambda: None
            case Command():
                return lambda: self._jobs.start(self._carry_out_click(message), self)
            case Action():  # Reopen
                return self._step_for(OpenWindow())
            case News.JOB_FINISHED:
                return self._jobs.resume
            case News.MENU_OPENING:
                return self._look_around
            case News.PRESENCE_CHANGED:
                return self._sensors.read_all
            case News.DESKTOP_CHANGED:
                return self._try_desktop_again
            case LostPopups():
                return partial(self.service.send, loss_of(message))
            case _:
                return message

    def _catch_up(self, waited: float, messages: list[Message]) -> None:
        """Notice what happened during the wait: sleep, a new time or zone, an edit, idleness."""
        service, passage, zone = self.service, self._clock.look(waited), self._zone.current()
        service.now = passage.now
        if abs(passage.now - self._faulted_at) > FAULT_STANDS_FOR:
            service.fault = ""
        if passage.slept:
            fell_asleep = passage.now - passage.jumped - passage.slept
            dozing = replace(self._sensors.as_of(fell_asleep), asleep=True)
            service.send(events.Sense(dozing), at=fell_asleep)
        if passage.jumped or zone != service.context.system_zone:
            service.follow_clock(passage.jumped, zone)
        if passage.slept or passage.jumped > ZERO:
            for watcher in service.watchers:
                watcher.woke()
        alarm = self._inbox.alarm
        if messages or not (alarm and self._hears_of_edits) or alarm.heard_a_change:
            self._look_at_own_files()
        if service.login_problem or abs(passage.now - self._login_seen_at) >= LOGIN_LOOK:
            self._look_at_login_entry()
        if passage.slept:
            self._sensors.read_all()
        else:
            self._sensors.read_routinely()

    def _look_at_own_files(self) -> None:
        """Each look takes a thread, so an idle wake leaves it to the alarm where it can."""
        look_at_anchors()
        probe(self.service.history.folder)  # it may be a link to a synced drive
        self.service.follow_history()
        if self.service.settings_file.has_changed() and not self._jobs.is_running(self.service):
            self._jobs.start(self._follow_hand_edit(), self.service)

    async def _follow_hand_edit(self) -> None:
        await self.service.read_settings()
        self._sensors.read_all()

    def _act(self) -> None:
        service = self.service
        if not self._inbox.stopping:
            self._sensors.read_before_showing()
            service.send(events.Tick())
        service.save()
        self._deliver()
        self._announce()
        self._chores.run_pending()

    def _announce(self) -> None:
        announcer, holds, now = self._announcer, self.service.engine.holds, self.service.now
        announcer.follow(holds, now)
        self._first_day.turn(self._autostart)
        announcer.report(self.service)
        if announcer.is_ready(now) and self._sensors.read_all_unless_just_read():
            self.post(lambda: None)  # the readings may have consequences of their own
            announcer.follow(holds, now)
        announcer.send(now)
        self._sensors.mind(announcer.on_screen)

    def _deliver(self) -> None:
        effects, self.service.for_desktop = self.service.for_desktop, []
        for effect in effects:
            if isinstance(effect, Show):
                self._show(effect)
            elif isinstance(effect, events.Reword):
                popup = self._composer.reword(effect.show)
                self._notifier.reword(popup, partial(self._inbox.popups_lost, [popup.key]))
            elif isinstance(effect, events.Withdraw):
                self._notifier.withdraw(popup_key(effect))
            elif isinstance(effect, events.Renamed):
                self._tell_of_rename(effect)
            elif effect.app and effect.hold not in self.service.state.offered_to_ignore:
                offered = partial(self.service.send, events.OfferedToIgnore(effect.hold))
                self._announcer.tell_once(STANDING, partial(offer_to_ignore, effect), offered)

    def _tell_of_rename(self, renamed: events.Renamed) -> None:
        if renamed.is_guessed:
            self._announcer.take_as_told([news := of_rename(renamed)])
            popup = partial(Notification, "renamed", _("Renamed"), news.cause)
            self._announcer.tell_once("renamed", popup, lambda: None)

    def _show(self, show: Show) -> None:
        try:
            notification = self._composer.compose(show)
        except BaseException:
            self._report_delivery(show.key, taken=False)  # or the engine would wait for good
            raise
        self._notifier.show(lambda: notification, partial(self._report_delivery, show.key))

    def _report_delivery(self, key: str, taken: bool) -> None:
        event = events.Delivered(key) if taken else events.Undelivered(key)
        self._inbox.post(partial(self.service.send, event))

    def _draw(self) -> None:
        self.desktop.tray.show(self._menu.view(self._autostart))

    async def _answer(self, request: Request, respond: Callable[[Reply[Any]], None]) -> None:
        command, reply = None, Reply[Any](error=no_answer())  # unless it gets to its end
        try:
            command = request.as_command()
            reply = await reply_to(command, self.service)
            if request.command != "status":  # a status bar asks, and nobody may be reading
                self._announcer.take_as_told(reply.warnings)
        except UserError as error:
            reply.error = error.problem
        except Exception:
            reply.error = self._bug_report()
            raise
        finally:
            self._after_turn.append(lambda: respond(self._with_save_problem(command, reply)))

    def _with_save_problem(self, command: object, reply: Reply[Any]) -> Reply[Any]:
        problem = "" if self.service.state_is_saved else self.service.save_problem
        if problem and not reply.error and isinstance(command, StateChange):
            unsaved = Problem(problem).after(_("This lasts only until the app quits."))
            reply.warnings = [*reply.warnings, unsaved]
        return reply

    def _respond(self) -> None:
        waiting, self._after_turn = self._after_turn, []
        for respond in waiting:
            respond()

    def _next_wait(self) -> float:
        service = self.service
        wake_at = min(
            service.engine.wake_at(),
            service.engine.redraw_at(),
            self._announcer.wake_at(),
            self._first_day.wake_at(),
            service.watchers.wake_at(),
        )
        until_due = min((wake_at - service.now) / SECOND, self._jobs.seconds_to_deadline())
        shortest = 1.0 if service.fault else 0.001  # a bug must not spin the processor
        wait = min(until_due, self._longest_wait())
        until_icon = (self._menu.icon_changes_at() - service.now) / SECOND
        until_glance = min(until_icon, self._sensors.longest_wait())
        self._wakes_for_icon_or_sensor = wait > max(until_glance, POLL)
        return max(shortest, min(wait, until_glance))

    def _longest_wait(self) -> float:
        """Nothing announces the end of a problem, such as a full disk, so that is polled for too."""
        service, alarm = self.service, self._inbox.alarm
        files = {service.settings_file.path, *self._zone.files(), *service.watchers.follow()}
        files.update(service.history.follows(service.today))
        files.update(self._server.files() if self._server else ())
        has_problem = service.problems() or service.login_problem
        self._hears_of_edits = bool(alarm and not has_problem and alarm.follow(files))
        if not self._hears_of_edits:
            return POLL
        return LONGEST_WAIT - service.now.timestamp() % LONGEST_WAIT

    def _end(self) -> None:
        self.service.now = self._clock.look(0).now
        for watcher in self.service.watchers:
            self._guarded(watcher.save)
        self.service.stop_work()
        self._guarded(self._sensors.read_idle_time)  # the absence counts from the last input
        self.service.send(events.Quit())
        self.service.save()
        self._respond()
        self.feed.publish(self.service)
        self._deliver()
        self._notifier.finish(timeout=0.5)

    @cached_property
    def _chores(self) -> "Chores":
        from traynotify.app.loop.chores import Chores

        return Chores(self.service)

    async def _carry_out_click(self, command: Command[Any]) -> None:
        reply = await reply_to(command, self.service)
        if reply.error:
            self.report_failure(str(reply.error))
        elif reply.confirmation:
            title, *rest = reply.confirmation
            self._announcer.reply(title, " ".join(rest))
        self._look_at_login_entry()

    def _look_around(self) -> None:
        self._sensors.read_all_unless_fresh()
        self._look_at_login_entry()

    def _look_at_login_entry(self) -> None:
        if hanging():  # the entry may be on the same drive
            return
        status = system_autostart().status()
        self._autostart, self._login_seen_at = status.state, self.service.now
        self.service.login_problem = status.with_remedy if status.starts_nothing else ""

    def _try_desktop_again(self) -> None:
        self.service.send(events.DesktopChanged())
        self._announcer.wait_until(self._settled_at)

    def _guarded(self, step: Callable[[], T]) -> T | None:
        """One failure must not end the reminders."""
        try:
            return step()
        except Exception as error:
            log.exception("A step failed")
            self.service.fault = str(error) if isinstance(error, UserError) else self._bug_report()
            self._faulted_at = self.service.now
            return None

    def _bug_report(self) -> str:
        message = _("Something went wrong inside traynotify. The log in {folder} has the details.")
        return message.format(folder=self.service.folders.log)
