"""The engine together with its files. Its owner is the running app, or one command without it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, datetime, timedelta, tzinfo
from functools import partial
from typing import Protocol, TypeVar, TypeVarTuple

from traynotify.app.feature import SchedulerAccess, features
from traynotify.app.jobs import Jobs, TimedOutError, on_drive
from traynotify.app.record import drinks
from traynotify.app.record.scribe import Scribe
from traynotify.app.sounds import sound_problems
from traynotify.app.watchers import Watchers
from traynotify.core import events
from traynotify.core.context import Context
from traynotify.core.engine import Engine
from traynotify.core.errors import Problem, Problems, UserError
from traynotify.core.events import Event, Record
from traynotify.core.outlook import Outlook, outlook
from traynotify.core.settings.never import refuse_what_never_comes
from traynotify.core.settings.reading import Path as KeyPath
from traynotify.core.settings.schema import Settings
from traynotify.core.state import State
from traynotify.core.user_day import lived_day
from traynotify.desktop.protocols import Desktop, Reading, Sensor
from traynotify.i18n import _
from traynotify.store.anchors import anchor, has_vanished
from traynotify.store.drives import NoAnswerError, hanging
from traynotify.store.encoding import Encodings, detect
from traynotify.store.history.copies import Copies
from traynotify.store.history.record import History
from traynotify.store.journal import Journal
from traynotify.store.paths import Folders
from traynotify.store.settings_file import SettingsFile
from traynotify.store.state_file import StateFile

T = TypeVar("T")
Args = TypeVarTuple("Args")


RENAME_IS_NEWS_FOR = timedelta(minutes=10)


class NotLoggedError(UserError):
    """The event took effect, but its drink could not be written down."""


class RunningApp(SchedulerAccess, Protocol):
    """What commands can do only while the app runs."""

    @property
    def desktop(self) -> Desktop: ...

    @property
    def readings(self) -> Mapping[Sensor, Reading]: ...

    @property
    def sound_failures(self) -> Mapping[bool | str, str]: ...

    def read_sensors(self) -> None: ...

    def stop(self) -> None: ...

    def withdraw_welcome(self) -> None: ...

    def report_failure(self, reason: str) -> None:
        """Tell the user that what they clicked did not work."""


class Service:
    """Also the features' Host."""

    def __init__(
        self,
        folders: Folders,
        now: datetime,
        zone: tzinfo,
        *,
        may_write: bool,
        app: RunningApp | None = None,
        jobs: Jobs | None = None,
    ) -> None:
        """`may_write` is for the holder of the lock."""
        self.folders: Folders = folders
        self.now = now
        self.app = app
        self.jobs = jobs or Jobs()
        self.watchers: Watchers = Watchers(self)
        self.for_desktop: list[events.ForDesktop] = []
        self.unpublished: list[Record] = []
        """For `traynotify events`."""
        self.fault = ""
        """Set after a bug of ours, which the app survived."""
        self.login_problem: Problem | str = ""
        """The app's entry among what starts at login would start nothing."""
        self.found_by_features: Problems = []
        """As they caught up for a command, with the app stopped."""
        if app:
            anchor(folders.with_user_data)
        self._open(zone, may_write)

    def _open(self, zone: tzinfo, may_write: bool) -> None:
        self.encodings = Encodings(self.folders.state, lambda content: self.heavy(detect, content))
        self.settings_file = SettingsFile(self.folders, self.encodings, may_write=may_write)
        self.journal = Journal(self.folders.state)
        self.history = History(self.folders, may_write=may_write)
        self.month_copies = Copies(self.history)
        self._state_file = StateFile(self.folders.state)
        self._scribe = Scribe(self, self.journal)
        self._renames: dict[events.Renamed, datetime] = {}
        self.save_problem = ""
        self.state_is_saved = True
        state, saved_at = self._state_file.load(self.now, may_write=may_write)
        self.engine = Engine(self.settings_file.settings, state, zone, saved_at)
        self._was_night_when_saved = self.state.is_night
        self._opened_since = saved_at if state.intervals or state.fingerprints else self.now
        self._carry_out(self.engine.take_effects(), is_night=self.state.is_night)
        self.follow_history()
        self.history.refresh()  # opening a damaged month has put a copy beside it

    def stop_work(self) -> None:
        self.watchers.close()
        self.jobs.cancel()

    def start_over(self) -> None:
        """After `erase`: forget everything, so that none of it is written back."""
        signals = self.engine.holds.signals
        self.send(events.Quit())  # withdraws the pop-ups
        self.watchers.unobserved.clear()
        self._open(self.context.system_zone, may_write=True)
        if self.app:
            self.engine.handle(events.Start(signals), self.now)  # its effects would be written
            self.send(events.Welcomed())
            self.send(events.AskedAboutLogin())
        self._state_file.take_as_saved(self.state)

    @property
    def context(self) -> Context:
        """For reading. Only events change it."""
        return self.engine.context

    @property
    def state(self) -> State:
        return self.context.state

    @property
    def state_is_blank(self) -> bool:
        return self._state_file.is_blank

    @property
    def settings(self) -> Settings:
        return self.context.settings

    @property
    def zone(self) -> tzinfo:
        return self.context.zone

    @property
    def today(self) -> date:
        """The day that the user is living."""
        return lived_day(self.now, self.settings, self.zone)

    @property
    def readings(self) -> Mapping[Sensor, Reading]:
        return self.app.readings if self.app else {}

    @property
    def is_app(self) -> bool:
        return self.app is not None

    @property
    def scheduler(self) -> SchedulerAccess:
        assert self.app, "only a watcher has one"
        return self.app

    def watcher(self, kind: type[T]) -> T | None:
        return next((each for each in self.watchers if isinstance(each, kind)), None)

    def heavy(self, function: Callable[[*Args], T], *args: *Args) -> T:
        """For a job's work. Any process but the app's ends soon, and so needs no child."""
        if not self.app:
            return function(*args)
        from traynotify.app.child import in_child

        return in_child(function, *args)

    def outlook(self) -> Outlook:
        return outlook(self.engine)

    def drunk_today(self) -> float:
        return drinks.total(self, self.today)

    def follow_history(self) -> None:
        """Take up what other computers have written, and move old files into the new format."""
        self.history.refresh()
        if self.history.may_write:
            self.history.sweep(self._opened_since)
        self._recall()

    def _recall(self) -> None:
        if recorded := self._scribe.recall():
            effects = self.engine.handle(recorded, self.context.now)
            self._carry_out(effects, is_night=self.state.is_night)

    def send(self, event: Event, at: datetime | None = None) -> None:
        """Raises UserError if the event is refused, or if a drink in it could not be logged."""
        was_night = self.state.is_night
        effects = self.engine.handle(event, at or self.now)
        try:
            self._carry_out(effects, is_night=was_night or self.state.is_night)
        except UserError as error:
            raise NotLoggedError(error.problem.after(_("The drink was not logged."))) from error
        finally:
            self._recall()

    def _carry_out(self, effects: list[events.Effect], *, is_night: bool) -> None:
        for effect in effects:
            if isinstance(effect, events.ForDesktop):
                self.for_desktop.append(effect)
            if isinstance(effect, Record):
                self.watchers.unobserved.append(effect)
                self.unpublished.append(effect)
            elif isinstance(effect, events.Renamed):
                if effect.is_guessed:
                    self._renames[effect] = self.now
                for feature in features() if self.history.may_write else ():
                    feature.follow_rename(self, effect.old, effect.new)
        self._scribe.note(effects, is_night=is_night)

    def follow_clock(self, jumped: timedelta, zone: tzinfo) -> None:
        self.send(events.ClockChanged(jumped, zone))
        for watcher in self.watchers:
            watcher.clock_jumped(jumped)

    async def read_settings(self) -> None:
        """Take up a hand edit. It costs one `stat` when there is none."""
        await self.decode_settings()
        self.follow_settings()

    async def decode_settings(self) -> None:
        file = self.settings_file
        for _attempt in range(3):  # or an edit during the job would be decoded on this thread
            if not file.has_changed():
                break
            stamp = file.stamp()
            with suppress(TimedOutError):  # `refresh` reports it
                await on_drive(file.path, file.detect_encoding)
            if stamp == file.stamp():
                break
        file.refresh()

    def follow_settings(self) -> None:
        """Give the engine what the settings file now says."""
        self.settings_file.refresh()
        if self.settings_file.settings is not self.settings:
            had_bedtime = self.settings.sleep.bedtime is not None
            self.send(events.SettingsChanged(self.settings_file.settings))
            if self.app and not had_bedtime and self.settings.sleep.bedtime is not None:
                self.app.withdraw_welcome()  # its Yes would now replace the user's own time

    def follow_rename(self, old: str, new: str) -> None:
        """The settings file now has a reminder under another name."""
        self.send(events.Rename(old, new, self.settings_file.settings))

    def change_settings(self, changes: Mapping[KeyPath, object]) -> None:
        check = partial(refuse_what_never_comes, self.settings, now=self.now, zone=self.zone)
        self.settings_file.change(changes, check)
        self.follow_settings()

    def save(self) -> None:
        """Write what has changed. A failure is kept in `save_problem`, and tried again next time."""
        self.encodings.save()  # without it, a launch only takes longer
        problems = []
        # The history goes first: the state can learn an answer from it, but not the other way round.
        for write in (self._save_history, self._save_state, self._save_journal):
            try:
                write()
            except UserError as error:
                problems.append(str(error))
        # The first failure stands for all that follow, so the user is told once.
        self.save_problem = (self.save_problem or problems[0]) if problems else ""

    def _save_state(self) -> None:
        self.state_is_saved = False
        state, dated = self.state, self._was_night_when_saved == self.state.is_night
        self._state_file.save(state, self.now, dated=dated)  # undated at goodnight and morning
        self._was_night_when_saved = self.state.is_night
        self.state_is_saved = True

    def _save_journal(self) -> None:
        self.journal.save(self.now)

    def _save_history(self) -> None:
        try:
            self.history.save()
        finally:
            self._recall()

    def problems(self, *, with_desktop: bool = False) -> list[Problem]:
        """What is wrong, each with its fix."""
        if vanished := self._vanished():  # it stands for all that follows from it
            return vanished
        found: list[Problem | str] = [
            self.settings_file.problem,
            self._state_file.problem,
            self._state_file.advice_for_the_app() if self.app else "",
            self.save_problem,
            self.fault,
        ]
        found += (problem for watcher in self.watchers for problem in watcher.problems())
        if self.app:
            found += sound_problems(self.settings, self.app.sound_failures)
        if with_desktop and self.app and not (notifier := self.app.desktop.notifier.health()).works:
            found.append(notifier.problem)
        return _distinct(found)

    def _vanished(self) -> list[Problem]:
        message = _(
            "The folder {path} is gone, so nothing is saved there. Reminders go on. "
            "Connect its drive, or make it anew."
        )
        folders = self.folders.with_user_data if self.app else []
        silent = [NoAnswerError(each).problem for each in hanging()]
        gone = filter(has_vanished, folders)
        return silent or [Problem(message.format(path=each), "config restore") for each in gone]

    def passing_problems(self) -> list[Problem]:
        """Those of the problems that are often over in a moment."""
        file = self.settings_file
        return self._vanished() or _distinct([file.problem] if file.is_lost else [])

    def past_problems(self) -> list[Problem]:
        """What was wrong and has been dealt with, what was guessed, and what the history lacks."""
        recent = (e for e, at in self._renames.items() if abs(self.now - at) < RENAME_IS_NEWS_FOR)
        lacking = [*self.history.problems(), *self.month_copies.problems()]
        return _distinct([self._state_file.news, *map(of_rename, recent), *lacking])

    def warnings(self) -> list[Problem]:
        """What may need a look, though everything works."""
        found = [*self.past_problems(), *self.settings_file.warnings, *self.found_by_features]
        return _distinct([*found, self.login_problem])


def _distinct(problems: Problems) -> list[Problem]:
    return list(dict.fromkeys(Problem.of(each) for each in problems if each))


def of_rename(renamed: events.Renamed) -> Problem:
    message = _("{old} is now called {new}, and keeps its answers.")
    return Problem(message.format(old=renamed.old, new=renamed.new))
