"""The settings as form fields, made from the schema. Every field's value is one piece of text."""

import os
import re
from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

from msgspec import Struct
from werkzeug.datastructures import MultiDict

from traynotify.core import wording
from traynotify.core.amounts import GLASS_LIMITS, GOAL_LIMITS, Amount, Unit, show_amount
from traynotify.core.errors import UserError
from traynotify.core.parsing import DAY_NAMES, normalise, parse_days, quoted
from traynotify.core.schedule import write_days_off
from traynotify.core.settings.editing import effective
from traynotify.core.settings.reading import Path, read_value
from traynotify.core.settings.schema import ReminderSettings, Setting, Settings, members
from traynotify.i18n import LANGUAGES, _
from traynotify.window import dates, hours_grid, typed
from traynotify.window.labels import CHOICES, EXAMPLES, ICONS, LABELS
from traynotify.window.pages import files

Form = MultiDict[str, str]

# A bare number is minutes, except in these fields, where up to that size nobody would mean them.
_BARE_NUMBERS = {
    "tasks.stale_after": ("d", 365),
    "screen.limit": ("h", 24),
    **dict.fromkeys(("sleep.wind_down", "sleep.last_glass", "water.stop_before_bed"), ("h", 4)),
    **dict.fromkeys(("hold.limit", "reminders.late"), ("h", 4)),
}


class Field(Struct, frozen=True):
    name: str
    """In its form."""
    path: Path
    setting: Setting
    value: Any
    """As the rules have it now."""
    unit: Unit

    @property
    def kind(self) -> str:
        return self.setting.kind.name

    @property
    def section(self) -> str:
        return self.path[0] if len(self.path) > 1 else "general"

    @property
    def text(self) -> str:
        return self._as_text(self.value)

    @property
    def label(self) -> str:
        return _(LABELS[self._topic][0])

    @property
    def hint(self) -> str:
        sentences = [*map(_, LABELS[self._topic][1:])]
        if example := EXAMPLES.get(self._topic):
            shown = self._as_text(self.setting.kind.read(example))
            sentences.append(_("Such as {example}.").format(example=shown))
        return " ".join(sentences)

    @property
    def placeholder(self) -> str:
        """What an empty field means."""
        if self.kind == "zone":
            return _(CHOICES["auto"])
        if self.setting.default:
            return self._as_text(self.setting.kind.read(self.setting.default))
        is_off = self.kind in ("duration", "time", "amount") and self._topic != "reminders.every"
        return _("Off") if is_off else ""

    @property
    def choices(self) -> dict[str, str]:
        if self.kind == "days":
            return {DAY_NAMES[day][:3]: wording.weekday(day) for day in dates.week_order()}
        if self.kind == "own_sound":
            return {"": _("As usual"), "on": _("On"), "off": _("Off")}
        labels = ICONS if self.path[-1] == "icon" else CHOICES
        return {
            each: _(label)
            if (label := labels.get(f"{self._topic}={each}", labels.get(each)))
            else LANGUAGES.get(each, each)
            for each in self.setting.kind.choices
        }

    def spans(self, text: str) -> dict[str, str]:
        """Days off, each with its words."""
        found = {}
        for each in filter(None, text.split(", ")):
            try:
                first, *last = map(date.fromisoformat, each.split(".."))
            except ValueError:
                found[each] = each
            else:
                found[each] = dates.span(first, (last or [first])[0], files().today)
        return found

    def in_words(self, text: str) -> str:
        """For a sentence about the field."""
        if self.kind == "days" and text:
            return wording.days(parse_days(text))
        if self.kind == "days_off":
            return ", ".join(self.spans(text).values())
        if self.kind in ("switch", "sound"):
            return {"on": _("On"), "off": _("Off")}.get(text, text)
        return self.choices.get(text, text.replace("\n", " / "))

    def sent(self, form: Form) -> str:
        """What its controls hold, as one text."""
        text = form.get(self.name, "")
        match self.kind:
            case "switch":
                return "on" if text else "off"
            case "sound" | "own_sound" if text == "on":
                return form.get(f"{self.name}:file", "").strip() or text
            case "sound":
                return "off"
            case "days":
                return ",".join(day[:3] for day in DAY_NAMES if day[:3] in form.getlist(self.name))
            case "days_off":
                ends = {form.get(f"{self.name}:{end}", "") for end in ("first", "last")} - {""}
                return ", ".join(filter(None, [*form.getlist(self.name), "..".join(sorted(ends))]))
        return text

    def meant(self, text: str, unit: Unit) -> object:
        """For `config.set`, to which None means the default. Raises UserError."""
        if self.kind == "days" and not text:
            raise UserError(_("Choose at least one day."))
        if not text or self.kind == "texts":
            return text.splitlines() or None
        if self.placeholder == _("Off") and normalise(text) in ("off", normalise(_("Off"))):
            return None
        match self.kind:
            case "duration":
                return typed.duration_within(self._with_its_unit(text), self.setting.kind.limits)
            case "time":
                return typed.bedtime(text) if self._is_bedtime else typed.clock(text)
            case "times":
                return typed.clocks(text)
            case "amount":
                limits, glass = (
                    (GLASS_LIMITS, 0) if self.path[-1] == "glass" else (GOAL_LIMITS, 250)
                )
                return typed.amount_within(text, unit, limits, glass)
            case "hours":
                return typed.hours(text)
            case "repeat":
                return typed.repeat(text)
            case "sound" | "own_sound" if text not in ("on", "off"):
                if not os.path.isfile(os.path.expanduser(text)):
                    message = _("There is no file {path}. Check the name.")
                    raise UserError(message.format(path=quoted(text)))
        return text

    def _with_its_unit(self, text: str) -> str:
        unit, largest = _BARE_NUMBERS.get(self._topic, ("", 0))
        is_bare = re.fullmatch(r"[0-9]{1,3}(?:[.,]5)?", clean := normalise(text))
        return clean + unit if is_bare and 0 < float(clean.replace(",", ".")) <= largest else text

    @property
    def _topic(self) -> str:
        return f"reminders.{self.path[-1]}" if self.section == "reminders" else ".".join(self.path)

    @property
    def _is_bedtime(self) -> bool:
        return self.path[-1].endswith("bedtime")

    def _as_text(self, value: Any) -> str:
        if value is None or isinstance(value, bool):
            return {None: "", True: "on", False: "off"}[value]
        match self.kind:
            case "duration":
                return typed.shown_duration(value)
            case "time":
                return typed.shown_bedtime(value) if self._is_bedtime else dates.typed_time(value)
            case "times":
                return ", ".join(map(dates.typed_time, value))
            case "amount":
                amount = value if isinstance(value, Amount) else Amount(ml=value)
                glasses = amount.glasses and typed.shown_glasses(amount.glasses)
                return glasses or show_amount(round(amount.ml), self.unit)
            case "hours":
                return hours_grid.in_one_line(value)
            case "repeat":
                return wording.repeat(value)
            case "days":
                return ",".join(DAY_NAMES[day][:3] for day in sorted(value))
            case "days_off":
                return ", ".join(write_days_off(value))
            case "texts" | "names":
                return ("\n" if self.kind == "texts" else ", ").join(value)
        return str(value)


def fields_of(document: Mapping[str, Any]) -> list[Field]:
    """Every setting, each named by its key."""
    found = list(_walk(Settings, effective(document), ()))
    unit = next(value for path, _setting, value in found if path == ("water", "unit"))
    return [Field(".".join(path), path, setting, value, unit) for path, setting, value in found]


def reminder_fields(document: Mapping[str, Any], name: str | None) -> list[Field]:
    """One reminder's, or a blank one's, named without the reminder."""
    path = ("reminders", name or "")
    values = effective(document, path) if name else {}
    return [
        Field(key[-1], key, setting, value, "ml")
        for key, setting, value in _walk(ReminderSettings, values, path)
    ]


def _walk(
    section: type[Struct], values: Mapping[str, Any], path: Path
) -> Iterator[tuple[Path, Setting, Any]]:
    for key, member in members(section).items():
        if isinstance(member, Setting):
            yield (*path, key), member, read_value(member, values.get(key), (*path, key))
        elif member is ReminderSettings:
            for name, own in values[key].items():
                yield from _walk(member, own, (key, name))
        else:
            yield from _walk(member, values[key], (*path, key))
