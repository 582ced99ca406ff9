"""One form to add or edit a reminder, with all its options."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from msgspec.structs import replace

from traynotify.app.commands.reminders import RemoveReminder
from traynotify.core.errors import UserError
from traynotify.core.language.parsing import parse_days, parse_duration
from traynotify.core.reminders.schedule import (
    DAILY,
    Period,
    Schedule,
    parse_repeat,
    parse_times,
    write_repeat,
)
from traynotify.core.settings.reading import SettingError, read_settings
from traynotify.core.settings.schema import PRESETS, WATER
from traynotify.i18n import _
from traynotify.window.forms.controls import Chips, Control
from traynotify.window.forms.differences import differences, tell_saved
from traynotify.window.forms.draft import Draft
from traynotify.window.forms.fields import pill_values, reminder_fields
from traynotify.window.forms.form import Field
from traynotify.window.labels import LABELS
from traynotify.window.pages.common import files, go_to, name_of, page, run, tell, tell_of

routes = Blueprint("reminder", __name__, url_prefix="/settings/reminder")

ONLY_WITH = {"every": ("every", "hours"), "at": ("at", "date", "repeat", "until", "late", "phone")}
"""The fields that belong to each answer to "When"."""
FIRST = ("when", "every", "at", "days", "repeat", "date", "until", "important", "again", "break")


class ReminderDraft(Draft):
    independent = ("name", "again", "break", "title", "message", "sound", "late")

    def __init__(self, stored_name: str | None) -> None:
        self.stored_name, preset = stored_name, request.args.get("preset", "")
        self.preset = preset if preset in PRESETS and not stored_name else None
        self.in_sight: list[str] = []
        offered: dict[str, object] = {}
        if self.preset:
            offered = {"name": name_of(preset), "every": parse_duration(PRESETS[preset])}
        elif not stored_name and request.args.get("when") == "at":
            offered = {"when": "at"}
        super().__init__(self._fields(), offered)

    def _fields(self) -> list[Field]:
        settings = files().settings
        own = settings.reminders.get(self.stored_name or "")
        answers = Chips({"every": _("Every so often"), "at": _("At set times")})
        unnamed = _("Give it a name of its own.")
        fields = [
            Field("name", Control(), self.stored_name, _("Name"), missing=unnamed),
            Field("when", answers, "at" if own and own.at else "every", _("When")),
        ]
        for field in reminder_fields(settings, self.stored_name or ""):
            when = next((each for each, keys in ONLY_WITH.items() if field.name in keys), None)
            if field.name == when:
                field = replace(field, missing=_("Say when it should come."), placeholder="")
            # A file may hold what has no effect. It stays in sight, so that it can be removed.
            is_stray = when != fields[1].value and field.value and field.name != "late"
            if request.method == "POST":
                is_stray = field.name in request.form.getlist("in_sight")
            if when and is_stray:
                self.in_sight.append(field.name)
            elif when:
                field = replace(field, only_with=("when", when))
            fields.append(field)
        return fields

    def complete(self) -> None:
        name = self._chosen_name()
        self.name = self.stored_name or ("…" if "name" in self.mistakes else name)
        self.rename = (self.name, name) if name != self.name else None
        own = {path[-1]: value for path, value in self.writes.items()}
        if "when" in self.changes:
            others = (keys for when, keys in ONLY_WITH.items() if when != self.values["when"])
            own |= {key: None for keys in others for key in keys if key != "late"}
        if self.values["when"] == "at" and self.changes.keys() & {
            "when",
            "date",
            "repeat",
            "until",
        }:
            own |= self._implied_dates()
        self.writes = {("reminders", self.name, key): value for key, value in own.items()}

    def field_for(self, key: str) -> str:
        return super().field_for(f"reminders.{self.stored_name or ''}.{key.rpartition('.')[2]}")

    def _chosen_name(self) -> str:
        """`Pills` is `pills`, and `Augen` is the preset `eyes`."""
        if "name" not in self.changes:
            return self.stored_name or ""
        name = " ".join((self.values["name"] or "").split())
        taken = files().settings.reminders.keys() - {self.stored_name}
        known = [*taken, *([] if self.stored_name else PRESETS)]
        alike = (e for e in known if name.casefold() in (e.casefold(), name_of(e).casefold()))
        if (name := next(alike, name)) in taken:
            message = _("{name} exists already. Choose another name.")
            self.refuse("name", message.format(name=name_of(name)))
        try:
            read_settings({"reminders": {name: {"every": "1h"}}})
        except SettingError as error:
            self.refuse("name", error.reason)
        return name

    def _implied_dates(self) -> dict[str, str]:
        """A first and a last day mean each day between, and a repeat starts as soon as it can."""
        first, repeat, last = (self.values[key] or "" for key in ("date", "repeat", "until"))
        if "" < last < first:
            self.refuse("until", _("The last day is before the first. Choose a later one."))
        if "" < first < last and not repeat:
            return {"repeat": write_repeat(DAILY)}
        rule = parse_repeat(repeat) if repeat else DAILY
        if (
            first
            or rule == DAILY
            or not isinstance(rule, Period)
            or {"at", "days"} & {*self.mistakes}
        ):
            return {}
        schedule = Schedule(parse_days(self.values["days"]), None, rule, None)
        times = parse_times(self.values["at"])
        return {"date": str(schedule.first_if_unsaid(times, files().now, files().zone))}


def _stored_name() -> str | None:
    name = request.args.get("name")
    return name if name in files().settings.reminders else None


@routes.route("", methods=["GET", "POST"])
def show() -> ResponseReturnValue:
    draft = ReminderDraft(_stored_name())
    if "name" in request.args and not draft.stored_name:
        if not draft.is_sent:
            tell(_("{name} is deleted.").format(name=name_of(request.args["name"])), "warning")
            return go_to("settings.show")
        draft.keep_as_new(
            _("Meanwhile this was deleted or renamed elsewhere. Save again to add it.")
        )
    if draft.save():
        tell_saved(differences(draft.rename), or_else=_("Nothing was changed."))
        return go_to("settings.show")
    name, placed = draft.stored_name or draft.preset, ("name", "icon", *FIRST)
    return page(
        "reminder.html",
        draft.errors,
        form=draft,
        name=draft.stored_name,
        label=name and name_of(name),
        keeps_its_name=name in PRESETS,
        is_built_in=name == WATER,
        first=FIRST,
        rest=[key for key in draft.fields if key not in placed and not key.startswith("hours.")],
        own_hours=[*map(_, LABELS["reminders.hours"])],
        pill={key: draft.fields[key].control.parts(value) for key, value in pill_values().items()},
        preview=_preview(draft),
    )


@routes.post("/preview")
def preview() -> str:
    return render_template("preview.html", preview=_preview(ReminderDraft(_stored_name())))


def _preview(draft: ReminderDraft) -> dict[str, object]:
    """A form that is still being filled in is not scolded for what it lacks."""
    lacks = {field.missing for field in draft.fields.values()}
    if problems := [text for text in draft.mistakes.values() if text not in lacks]:
        return {"problems": problems}
    if draft.mistakes:
        return {"summary": _("Give it a name and a time to see when it comes.")}
    return draft.preview(only=draft.name)


@routes.post("/delete")
def delete() -> ResponseReturnValue:
    label = name_of(name := request.args["name"])
    try:
        run(RemoveReminder(name), quietly=True)
    except UserError as error:
        tell_of(error.problem)
    else:
        tell(_("{name} is deleted. Undo brings it back.").format(name=label))
    return go_to("settings.show")
