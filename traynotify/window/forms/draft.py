"""A form of settings: what it asks for is checked as a whole, and saved by one command."""

from collections.abc import Iterable, Mapping
from itertools import groupby

from msgspec.structs import replace

from traynotify.app.client import is_running
from traynotify.app.commands.config import SaveSettings
from traynotify.app.words import names
from traynotify.core import events, simulation, wording
from traynotify.core.errors import UserError
from traynotify.core.settings.editing import edited
from traynotify.core.settings.reading import Path, SettingError, read_settings
from traynotify.window import dates
from traynotify.window.forms.fields import by_day
from traynotify.window.forms.form import Field, Form
from traynotify.window.forms.rows import Ranges, Week
from traynotify.window.pages import files, run
from traynotify.window.plain_words import without_keys

MAX_PREVIEWED = 10


class Draft(Form):
    """Each changed field with a `path` is written there. A subclass may `complete` that."""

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
        self._settings, self._warnings = files().settings, list[str]()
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
        document = files().settings_file.document
        for path, value in self.writes.items():
            try:
                edited(document, {path: value})
            except SettingError as error:
                self._refuse_setting(error)
        if not self.mistakes:
            try:
                self._settings, self._warnings = read_settings(edited(document, self.writes))
            except SettingError as error:
                self._refuse_setting(error)

    def _refuse_setting(self, error: SettingError) -> None:
        name = next((each.name for each in self.fields.values() if each.path == error.path), "")
        self.refuse(name, without_keys(error.reason, self._settings))

    def save(self) -> bool:
        """False if the form must be shown, with any reasons why nothing was saved."""
        if self.is_ready and (self.writes or self.rename):
            try:
                run(SaveSettings([*self.writes.items()], self.rename), quietly=True)
            except UserError as error:
                self.refuse("", str(error))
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
        try:
            coming = simulation.preview(service.engine, 7, MAX_PREVIEWED, running=is_running())
        except UserError as error:
            return {"problems": [str(error)]}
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
            "problems": [without_keys(each, settings) for each in news],
        }
