"""The set-up's first step: what to be reminded of."""

from collections.abc import Iterator

from msgspec.structs import replace

from traynotify.app.words import names
from traynotify.app.words.names import PILLS
from traynotify.core.language import wording
from traynotify.core.language.parsing import parse_duration
from traynotify.core.language.text import matching_name
from traynotify.core.settings.schema import PRESET_BREAKS, PRESETS, WATER
from traynotify.i18n import _
from traynotify.window.forms.controls import Switch
from traynotify.window.forms.draft import Draft
from traynotify.window.forms.fields import PILL, pill_values, reminder_fields
from traynotify.window.forms.form import Field
from traynotify.window.pages.common import files, name_of

OFFERS = (WATER, *PRESET_BREAKS, PILLS)
_PILL_FIELDS = ("at", "important", "again")


class FirstReminders(Draft):
    def __init__(self, *, wants_bedtime: bool) -> None:
        fields = [field for key in OFFERS for field in _fields(key)]
        bedtime = files().settings.sleep.bedtime
        fields.append(
            Field("bedtime", Switch(), bool(bedtime), _("Bedtime"), _("Time to wind down"))
        )
        super().__init__(fields, {"bedtime": True} if wants_bedtime else None)

    def complete(self) -> None:
        for key in OFFERS:
            path = "reminders", _name(key)
            if key in self.changes and path[1] in files().settings.reminders:
                self.writes[*path, "enabled"] = self.changes[key]
            elif self.changes.get(key) and key in PRESETS:
                self.writes[*path, "every"] = PRESETS[key]
            elif self.changes.get(key):
                shown = {(*path, each): self.values[f"{key}.{each}"] for each in _PILL_FIELDS}
                self.writes |= shown | {(*path, "icon"): PILL["icon"]}
            if (wanted := self.changes.get(f"{key}.break")) is not None:
                self.writes[*path, "break"] = PRESET_BREAKS[key] if wanted else None
        if self.changes.get("bedtime") is False:  # a new one has a step of its own
            self.writes |= {("sleep", "bedtime"): None, ("sleep", "weekend_bedtime"): None}


def _name(key: str) -> str:
    reminders = files().settings.reminders
    in_own_words = matching_name(_("Pills"), reminders) if key == PILLS else None
    return matching_name(key, reminders) or in_own_words or key


def _fields(key: str) -> Iterator[Field]:
    """An offer's switch, and what is asked once it is on."""
    settings, name, once_on = files().settings, _name(key), (key, "on")
    if own := settings.reminders.get(name):
        yield Field(key, Switch(), own.enabled, name_of(name), names.timing(own))
    elif key in PRESETS:
        every = _("every {duration}").format(
            duration=wording.duration(parse_duration(PRESETS[key]))
        )
        yield Field(key, Switch(), False, name_of(key), every)
    else:
        yield Field(key, Switch(), False, _("Pills"))
    if key in PRESET_BREAKS:
        stored = own.break_ if own else None
        length = wording.duration(stored or parse_duration(PRESET_BREAKS[key]))
        label = _("With a guided break of {duration}").format(duration=length)
        hint = _("A small card counts down with you.")
        yield Field(f"{key}.break", Switch(), bool(stored), label, hint, only_with=once_on)
    elif key == PILLS and not (own and own.every):
        fields = {field.name: field for field in reminder_fields(settings, name)}
        fields["at"] = replace(fields["at"], missing=_("Say when it should come."))
        for field in map(fields.__getitem__, _PILL_FIELDS):
            value = field.value if own else pill_values().get(field.name)
            yield replace(field, name=f"{key}.{field.name}", value=value, only_with=once_on)
