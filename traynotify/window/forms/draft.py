"""A form of settings: what it asks for is checked as a whole, and saved by one command."""

from collections.abc import Iterable, Mapping
from itertools import groupby

from msgspec.structs import replace

from traynotify.app.client import is_running
from traynotify.app.commands.config import SaveSettings
from traynotify.app.words import names
from traynotify.core import events
from traynotify.core.errors import Problem, UserError
from traynotify.core.language import wording
from traynotify.core.settings.editing import edited
from traynotify.core.settings.never import refuse_what_never_comes
from traynotify.core.settings.reading import Path, read_settings
from traynotify.core.simulation import playing
from traynotify.window import dates
from traynotify.window.forms.fields import by_day
from traynotify.window.forms.form import Field, Form
from traynotify.window.forms.rows import Ranges, Week
from traynotify.window.pages.common import files, run, worded

MAX_PREVIEWED = 10


class Draft(Form):
    """Each changed field with a `path` is written there. A subclass may `complete` that."""

    independent: tuple[str, ...] = ()
    """The fields whose mistakes need not hold up the check of the rest as a whole."""

    def __init__(
        self, fields: Iterable[Field], offered: Mapping[str, object] | None = None
    ) -> None:
        super().__init__(by_day(fields), offered=offered)
        self.rename: tuple[str, str] | None = None
        self.writes: dict[Path, object] = {
            field.path: self._setting_of(field)
            for name, field in self.fields.items()
            if field.path and name in self.changes
        }
        self._settings, self._warnings = files().settings, list[Problem]()
        self.complete()
        self._check()

    def complete(self) -> None:
        """Add the `writes` that no one field stands for, and `refuse` what cannot be."""

    def _setting_of(self, field: Field) -> object:
        if not isinstance(field.control, Ranges):
            return self.values[field.name]
        days = [self.values[each.name] for each in self.fields.values() if each.path == field.path]
        # A reminder with no hours of its own has the usual ones.
        return Week.joined(days) or (None if field.path[0] == "reminders" else {})

    def _check(self) -> None:
        """Each value is tried alone, so that every mistake is found at once."""
        service, good = files(), {}
        for path, value in self.writes.items():
            try:
                edited(service.settings_file.document, {path: value})
                good[path] = value
            except UserError as error:
                self._refuse_setting(error.problem)
        if self.mistakes.keys() <= {*self.independent}:
            try:
                document = edited(service.settings_file.document, good)
                self._settings, self._warnings = read_settings(document)
                refuse_what_never_comes(service.settings, self._settings, service.now, service.zone)
            except UserError as error:
                self._refuse_setting(error.problem)

    def _refuse_setting(self, problem: Problem) -> None:
        name = self.field_for(problem.field)
        self.refuse(name, problem.cause if name else worded(problem))

    def field_for(self, key: str) -> str:
        found = (each.name for each in self.fields.values() if ".".join(each.path) == key)
        return next(found, "") if key else ""

    def save(self) -> bool:
        """False if the form must be shown, with any reasons why nothing was saved."""
        if self.is_ready and (self.writes or self.rename):
            try:
                run(SaveSettings([*self.writes.items()], self.rename), quietly=True)
            except UserError as error:
                self._refuse_setting(error.problem)
        return self.is_ready

    def preview(self, *, only: str | None = None) -> dict[str, object]:
        """Plays the draft through a copy of the app's own rules."""
        if self.mistakes:
            return {"problems": list(self.mistakes.values())}
        service, settings = files(), self._settings
        # Nobody answers in a preview, so asking again would fill it.
        played = {
            name: replace(each, again=None, enabled=each.enabled and only in (None, name))
            for name, each in settings.reminders.items()
        }
        service.send(events.SettingsChanged(replace(settings, reminders=played)))
        coming = playing.preview(service.engine, 7, MAX_PREVIEWED, running=is_running())
        days = [
            (
                dates.named_day(day),
                [(wording.clock(each.at), names.label(each.reminder, settings)) for each in shown],
            )
            for day, shown in groupby(
                (each for each in coming if only in (None, each.reminder)),
                lambda each: each.at.date(),
            )
        ]
        news = (each for each in self._warnings if each not in service.settings_file.warnings)
        return {
            "summary": only and names.timing(settings.reminders[only]),
            "days": days,
            "problems": [*map(worded, news)],
        }
