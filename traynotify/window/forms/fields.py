"""The settings as fields, made from the schema."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from msgspec import Struct
from msgspec.structs import astuple, replace

from traynotify.core.language import wording
from traynotify.core.language.amounts import GLASS_LIMITS, GOAL_LIMITS, Unit
from traynotify.core.settings import kinds
from traynotify.core.settings.reading import Path, read_value
from traynotify.core.settings.schema import ReminderSettings, Setting, Settings, members
from traynotify.i18n import LANGUAGES, _
from traynotify.window.forms import controls, rows
from traynotify.window.forms.controls import WEEKDAYS, Control
from traynotify.window.forms.form import Field
from traynotify.window.labels import CHOICES, ICONS, LABELS, USUAL_UNITS

PILL = {"icon": "pill", "important": True, "again": "15m"}
"""What a new pill is offered with."""

_CONTROLS: dict[str, Control] = {
    "switch": controls.Switch(),
    "days": controls.Days(),
    "time": controls.Time(),
    "date": controls.Date(),
    "repeat": controls.Repeat(),
    "texts": controls.Lines(),
    "names": controls.Lines(),
    "sound": controls.Sound(),
    "own_sound": controls.Sound(may_follow=True),
    "times": rows.Times(),
    "days_off": rows.DaysOff(),
    "hours": rows.Week(),
}
_zones = cache(available_timezones)


def fields_of(settings: Settings) -> list[Field]:
    """Every setting, each named by its key."""
    return [_field(*each, settings.water.unit) for each in _walk(settings, ())]


def reminder_fields(settings: Settings, name: str) -> list[Field]:
    """One reminder's, which need not exist yet, named without the reminder."""
    path, own = ("reminders", name), settings.reminders.get(name)
    blank = (
        ((*path, key), each, read_value(each, None, path))
        for key, each in members(ReminderSettings).items()
        if isinstance(each, Setting)
    )
    found = _walk(own, path) if own else blank
    return [replace(_field(*each, "ml"), name=each[0][-1]) for each in found]


def pill_values() -> dict[str, Any]:
    own = members(ReminderSettings)
    return {key: each.kind.read(PILL[key]) for key in PILL if isinstance(each := own[key], Setting)}


def by_day(fields: Iterable[Field]) -> Iterator[Field]:
    """With each week as seven fields, such as `hours.mon`."""
    for field in fields:
        if not isinstance(field.control, rows.Week):
            yield field
            continue
        for day, name in enumerate(WEEKDAYS):
            own = rows.Week.on(day, field.value)
            named = replace(field, name=f"{field.name}.{name}", label=wording.weekday(day))
            yield replace(named, control=rows.Ranges(), value=own, missing="")


def _walk(section: Struct, path: Path) -> Iterator[tuple[Path, Setting, Any]]:
    for (key, member), value in zip(members(type(section)).items(), astuple(section), strict=True):
        if isinstance(member, Setting):
            yield (*path, key), member, value
        elif member is ReminderSettings:
            for name, own in value.items():
                yield from _walk(own, (key, name))
        else:
            yield from _walk(value, (*path, key))


def _field(path: Path, setting: Setting, value: Any, unit: Unit) -> Field:
    topic = f"reminders.{path[-1]}" if path[0] == "reminders" else ".".join(path)
    control = _control(topic, setting.kind, value, unit)
    label, *hint = map(_, LABELS[topic])
    field = Field(".".join(path), control, value, label, " ".join(hint), path=path)
    if control.look not in ("quantity", "time"):
        return field
    if setting.default is None:
        return replace(field, placeholder=_("Off"))
    default = control.words(setting.kind.read(setting.default))
    return replace(field, missing=_("Fill this in. The default is {value}.").format(value=default))


def _control(topic: str, kind: kinds.Kind, value: Any, unit: Unit) -> Control:
    match kind.name:
        case "duration":
            return controls.Duration(kind.limits, USUAL_UNITS.get(topic, "minute"))
        case "amount" if kind is kinds.GLASS:
            return controls.Amount(unit, GLASS_LIMITS)
        case "amount":
            return controls.Amount(unit, GOAL_LIMITS, glass=250)
        case "zone":
            zones = sorted(_zones() | ({str(value)} if value else set()))
            return controls.Choice({"": _(CHOICES["auto"])} | {each: each for each in zones})
        case "choice":
            return controls.Choice({each: _choice(topic, each) for each in kind.choices})
    return _CONTROLS.get(kind.name, Control())


def _choice(topic: str, value: str) -> str:
    labels = ICONS if topic == "reminders.icon" else CHOICES
    label = labels.get(f"{topic}={value}", labels.get(value))
    return _(label) if label else LANGUAGES.get(value, value)
