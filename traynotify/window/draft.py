"""What a form of settings asks for, checked but not yet saved."""

from collections.abc import Iterable, Mapping
from itertools import groupby

from flask import request
from msgspec.structs import replace

from traynotify.app.client import is_running
from traynotify.app.commands.config import SetConfig
from traynotify.app.words import names
from traynotify.core import events, simulation, wording
from traynotify.core.errors import UserError
from traynotify.core.settings.editing import edited
from traynotify.core.settings.reading import Path, SettingError, read_settings
from traynotify.window import dates, hours_grid
from traynotify.window.edit import Edit
from traynotify.window.fields import Field
from traynotify.window.pages import Errors, files, run
from traynotify.window.plain_words import without_keys

MAX_PREVIEWED = 10


class Draft:
    """Make it, `take` what the user changed, `check` it, and then `save` or `preview` it."""

    def __init__(
        self,
        fields: Iterable[Field],
        others: Mapping[str, str],
        overrides: Mapping[str, str] | None = None,
    ) -> None:
        """`others` has the stored text of each control that is not one setting. `overrides`
        stand in for what was typed."""
        self._document, self._settings = files().settings_file.document, files().settings
        self.fields = {field.name: field for field in fields}
        stored = {name: field.text for name, field in self.fields.items()} | dict(others)
        self.sent = {
            name: field.sent(request.form)
            if (field := self.fields.get(name))
            else request.form.get(name, "")
            for name in stored
            if f"was:{name}" in request.form  # else it came into being after the page was drawn
        } | dict(overrides or {})
        self.edit = Edit(stored, self.sent, self._in_words)
        self.errors: Errors = {}
        self._warnings: list[str] = []
        self._changes: dict[Path, object] = {}
        self._sources: dict[Path, str] = {}

    def _in_words(self, name: str, text: str) -> str:
        return self.fields[name].in_words(text) if name in self.fields else text

    @property
    def objections(self) -> Errors:
        """Anything that stands in the way of saving."""
        return self.errors | self.edit.conflicts

    def take_fields(self, under: Path = ()) -> None:
        """`under` is the place of a reminder's fields."""
        unit = self.edit.shown.get("water.unit", self._settings.water.unit)
        for name, field in self.fields.items():
            path = (*under, name) if under else field.path
            self._sources[path] = name
            if name in self.edit.changes:
                try:
                    value = field.meant(self.edit.changes[name], "oz" if unit == "oz" else "ml")
                except UserError as error:
                    self.errors[name] = str(error)
                else:
                    self.take(path, value, name)

    def take_hours(self) -> None:
        """The weekly grid's days are among the `others`."""
        errors = hours_grid.errors(self.edit.changes)
        self.errors |= errors
        if self.edit.changes.keys() & hours_grid.FIELDS and not errors:
            self.take(("hours",), hours_grid.as_setting(self.edit.shown), hours_grid.FIELDS[0])

    def take(self, path: Path, value: object, source: str) -> None:
        """Each value is tried alone, so that every error is found at once."""
        self._changes[path], self._sources[path] = value, source
        try:
            edited(self._document, {path: value})
        except UserError as error:
            self._refuse(source, error)

    def check(self, elsewhere: str = "") -> None:
        """`elsewhere` is the field for an error that is about no one setting."""
        if self.errors:
            return
        try:
            self._settings, self._warnings = read_settings(edited(self._document, self._changes))
        except SettingError as error:
            self._refuse(self._sources.get(error.path, elsewhere), error)

    def _refuse(self, name: str, error: UserError) -> None:
        reason = error.reason if isinstance(error, SettingError) else str(error)
        self.errors[name] = without_keys(reason, self._settings)

    def save(self) -> bool:
        """As one change, so that Undo takes all of it back. False if the form must show why not."""
        if self._changes and not self.objections:
            changes = {".".join(path): value for path, value in self._changes.items()}
            try:
                run(SetConfig(changes=changes), quietly=True)
            except UserError as error:
                self.errors[""] = str(error)
        return not self.objections

    def preview(self, *, only: str | None = None) -> dict[str, object]:
        """Plays the draft through a copy of the app's own rules."""
        if self.errors:
            return {"problems": list(self.errors.values())}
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
