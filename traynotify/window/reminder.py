"""One form to add or edit a reminder, with all its options."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from traynotify.app.commands.reminders import RemoveReminder, RenameReminder
from traynotify.core import wording
from traynotify.core.errors import UserError
from traynotify.core.parsing import parse_duration
from traynotify.core.schedule import DAILY, Period, parse_repeat
from traynotify.core.settings.schema import PRESET_BREAKS, PRESETS, WATER
from traynotify.i18n import _
from traynotify.window import typed
from traynotify.window.differences import differences
from traynotify.window.draft import Draft
from traynotify.window.fields import reminder_fields
from traynotify.window.pages import files, go_to, name_of, page, run, tell
from traynotify.window.settings import tell_saved

routes = Blueprint("reminder", __name__, url_prefix="/settings/reminder")

ONLY_WITH = {"every": ("every", "hours"), "at": ("at", "date", "repeat", "until", "late")}
"""The fields that belong to each answer to "When"."""
_REPEATS = ("1 day", "2 days", "1 week", "2 weeks", "1 month", "1st mon", "last fri", "1 year")


class ReminderDraft(Draft):
    def __init__(self, stored_name: str | None) -> None:
        settings = files().settings
        self.stored_name = stored_name
        self.preset = request.args.get("preset") if request.args.get("preset") in PRESETS else None
        has_times = bool(stored_name and settings.reminders[stored_name].at)
        others = {"name": stored_name or "", "when": "at" if has_times else "every"}
        fields = reminder_fields(files().settings_file.document, stored_name)
        super().__init__(fields, others, self._overrides())
        self.name = self._chosen_name()
        self._fill_in_dates()
        self.take_fields(("reminders", stored_name or self.name))
        if not self.edit.shown[when := "at" if self.edit.shown["when"] == "at" else "every"]:
            self.errors[when] = _("Say when it should come.")
        self._refuse_a_past_time()
        self.check(elsewhere="name")

    def _overrides(self) -> dict[str, str]:
        form = request.form
        if self.preset and not form:
            return {"name": name_of(self.preset), "every": _in_words(PRESETS[self.preset])}
        if not (self.stored_name or form):
            return {"when": request.args.get("when", "every")}
        if self.stored_name and form.get("when") == form.get("was:when"):
            return {}
        hidden = (keys for when, keys in ONLY_WITH.items() if when != form.get("when", when))
        return {key: "" for keys in hidden for key in keys if key != "late"}

    def _chosen_name(self) -> str:
        """`Pills` is `pills`, and `Augen` is the preset `eyes`."""
        name = " ".join(self.edit.shown["name"].split())
        if "name" not in self.edit.changes and self.stored_name:
            return self.stored_name
        taken = files().settings.reminders.keys() - {self.stored_name}
        known = [*taken, *([] if self.stored_name else PRESETS)]
        alike = (e for e in known if name.casefold() in (e.casefold(), name_of(e).casefold()))
        if not name:
            self.errors["name"] = _("Give it a name of its own.")
        elif (name := next(alike, name)) in taken:
            message = _("{name} exists already. Choose another name.")
            self.errors["name"] = message.format(name=name_of(name))
        return name

    def _fill_in_dates(self) -> None:
        """A repeat counts from today, and a first and a last day mean each day between."""
        shown, changes, today = self.edit.shown, self.edit.changes, str(files().today)
        if not changes.keys() & {"date", "repeat", "until"}:
            return
        if "" < shown["date"] < shown["until"] and not shown["repeat"]:
            shown["repeat"] = changes["repeat"] = wording.repeat(DAILY)
        if not shown["date"] and _needs_a_first_day(shown["repeat"]):
            shown["date"] = changes["date"] = today
        last = "until" if shown["repeat"] or not shown["date"] else "date"
        if "" < changes.get(last, "") < today:
            self.errors[last] = _("That day has passed. Choose a later one.")

    def _refuse_a_past_time(self) -> None:
        shown, now = self.edit.shown, files().now.astimezone(files().zone)
        is_only_today = shown["date"] == str(now.date()) and not shown["repeat"]
        is_new = self.edit.changes.keys() & {"date", "at"}
        if not (is_only_today and is_new and shown["at"]) or self.errors:
            return
        if max(typed.clocks(shown["at"]).split(", ")) < f"{now:%H:%M}":
            self.errors["at"] = _("That time has passed. Choose a later one.")


def _needs_a_first_day(text: str) -> bool:
    try:
        rule = parse_repeat(typed.repeat(text))
    except UserError:
        return False  # it is empty, or its field says what is wrong
    return isinstance(rule, Period) and rule != DAILY


def _in_words(duration: str) -> str:
    return typed.shown_duration(parse_duration(duration))


def _stored_name() -> str | None:
    name = request.args.get("name")
    return name if name in files().settings.reminders else None


@routes.route("", methods=["GET", "POST"])
def show() -> ResponseReturnValue:
    draft, is_sent = ReminderDraft(_stored_name()), request.method == "POST"
    if "name" in request.args and not draft.stored_name:
        if not is_sent:
            tell(_("{name} is deleted.").format(name=name_of(request.args["name"])), "warning")
            return go_to("settings.show")
        draft.edit.shown |= draft.sent
        gone = _("Meanwhile this was deleted or renamed elsewhere. Save again to add it.")
        draft.errors, draft.edit.conflicts = {"": gone}, {}
    if is_sent and draft.save() and _rename(draft):
        return go_to("settings.show")
    name = draft.stored_name or draft.preset
    offer = PRESET_BREAKS.get(name or "")
    return page(
        "reminder.html",
        draft.objections if is_sent else None,
        name=draft.stored_name,
        label=name and name_of(name),
        keeps_its_name=name in PRESETS,
        is_built_in=name == WATER,
        edit=draft.edit,
        fields=draft.fields,
        only_with={key: when for when, keys in ONLY_WITH.items() for key in keys},
        suggestions={
            "repeat": [wording.repeat(parse_repeat(each)) for each in _REPEATS],
            "break": [_in_words(each) for each in ([offer] if offer else PRESET_BREAKS.values())],
        },
        preview=_preview(draft),
    )


def _rename(draft: ReminderDraft) -> bool:
    """And say all that was saved."""
    lines = differences()
    if draft.stored_name not in (None, draft.name):
        try:
            reply = run(RenameReminder(str(draft.stored_name), draft.name), quietly=True)
        except UserError as error:
            draft.errors["name"] = str(error)
            if lines:
                tell_saved(lines)
            return False
        lines.append(reply.text)
    tell_saved(lines)
    return True


@routes.post("/preview")
def preview() -> str:
    return render_template("preview.html", preview=_preview(ReminderDraft(_stored_name())))


def _preview(draft: ReminderDraft) -> dict[str, object]:
    """A form that is still being filled in is not scolded for what it lacks."""
    if problems := [text for key, text in draft.errors.items() if draft.edit.shown.get(key)]:
        return {"problems": problems}
    if draft.errors:
        return {"summary": _("Give it a name and a time to see when it comes.")}
    return draft.preview(only=draft.stored_name or draft.name)


@routes.post("/delete")
def delete() -> ResponseReturnValue:
    label = name_of(name := request.args["name"])
    try:
        run(RemoveReminder(name), quietly=True)
    except UserError as error:
        tell(str(error), "bad")
    else:
        tell(_("{name} is deleted. Undo brings it back.").format(name=label))
    return go_to("settings.show")
