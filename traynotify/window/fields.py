"""The settings as form fields, made from the schema. Every field's value is one piece of text."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct
from werkzeug.datastructures import MultiDict

from traynotify.core import wording
from traynotify.core.parsing import DAY_NAMES
from traynotify.core.schedule import write_days_off
from traynotify.core.settings.editing import effective
from traynotify.core.settings.reading import Path, read_value
from traynotify.core.settings.schema import ReminderSettings, Setting, Settings, members
from traynotify.i18n import LANGUAGES, _
from traynotify.window import dates
from traynotify.window.labels import CHOICES, ICONS, LABELS

Form = MultiDict[str, str]


class Field(Struct):
    path: Path
    setting: Setting
    was: str
    """What the page first showed. A field left like that is not saved, so it undoes nothing."""
    text: str

    @property
    def key(self) -> str:
        return ".".join(self.path)

    @property
    def kind(self) -> str:
        return self.setting.kind.name

    @property
    def section(self) -> str:
        return self.path[0] if len(self.path) > 1 else "general"

    @property
    def wording(self) -> list[str]:
        """Its label and its hint."""
        key = f"reminders.{self.path[-1]}" if self.section == "reminders" else self.key
        return [*map(_, LABELS[key]), ""][:2]

    @property
    def placeholder(self) -> str:
        """What an empty field means."""
        if self.kind == "zone":
            return _(CHOICES["auto"])
        if self.section == "reminders" or self.kind in ("text", "texts", "names", "folder"):
            return ""
        return str(self.setting.default or _("Off"))

    @property
    def choices(self) -> dict[str, str]:
        if self.kind == "days":
            return {DAY_NAMES[day][:3]: wording.weekday(day) for day in dates.week_order()}
        labels = ICONS if self.path[-1] == "icon" else CHOICES
        return {
            each: _(label)
            if (label := labels.get(f"{self.key}={each}", labels.get(each)))
            else LANGUAGES.get(each, each)
            for each in self.setting.kind.choices
        }

    @property
    def value(self) -> object:
        """For `config.set`, to which None means the default."""
        if self.kind == "texts":
            return self.text.splitlines() or None
        return self.text if self.text or self.kind == "days" else None

    def fill_from(self, form: Form) -> None:
        if (was := form.get(f"was:{self.key}")) is None:
            return  # it came into being after the page was drawn
        typed = form.get(self.key, "").strip()
        if self.kind == "switch":
            typed = "on" if typed else "off"
        elif self.kind == "sound":
            typed = (form.get(f"{self.key}:file", "").strip() or "on") if typed else "off"
        elif self.kind == "days":
            typed = ",".join(day[:3] for day in DAY_NAMES if day[:3] in form.getlist(self.key))
        self.was, self.text = was.replace("\r\n", "\n"), typed.replace("\r\n", "\n")


def fields_of(document: Mapping[str, Any]) -> list[Field]:
    """Every setting but the main hours, which have their grid."""
    found = []
    for path, setting, value in _walk(Settings, effective(document), ()):
        if path != ("hours",):
            text = _as_text(setting, value, path)
            found.append(Field(path, setting, text, text))
    return found


def _walk(
    section: type[Struct], values: Mapping[str, Any], path: Path
) -> Iterator[tuple[Path, Setting, Any]]:
    for key, member in members(section).items():
        if isinstance(member, Setting):
            yield (*path, key), member, values[key]
        elif member is ReminderSettings:
            for name, own in values[key].items():
                yield from _walk(member, own, (key, name))
        else:
            yield from _walk(member, values[key], (*path, key))


def _as_text(setting: Setting, value: Any, path: Path) -> str:
    read = read_value(setting, value, path)
    if read is None:
        return ""
    if isinstance(read, bool):
        return "on" if read else "off"
    match setting.kind.name:
        case "time":
            return dates.typed_time(read)
        case "times":
            return ", ".join(map(dates.typed_time, read))
        case "days_off":
            return ", ".join(write_days_off(read))
        case "days":
            return ",".join(DAY_NAMES[day][:3] for day in sorted(read))
        case "texts" | "names" as kind:
            return ("\n" if kind == "texts" else ", ").join(read)
        case "hours" if isinstance(value, Mapping):
            return "; ".join(f"{days} {_listed(text)}" for days, text in value.items() if text)
        case "hours" | "amount":
            return _listed(value)
    return str(setting.kind.write(read) if setting.kind.write else read)


def _listed(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value).strip()
