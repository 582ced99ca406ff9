"""The set-up's first step: what to be reminded of."""

from msgspec import Struct

from traynotify.app.words import names
from traynotify.core import wording
from traynotify.core.errors import UserError
from traynotify.core.parsing import parse_duration
from traynotify.core.settings.reading import Path
from traynotify.core.settings.schema import PRESET_BREAKS, PRESETS, WATER
from traynotify.core.text import matching_name
from traynotify.i18n import _
from traynotify.window import typed
from traynotify.window.draft import Draft
from traynotify.window.pages import files, name_of

PILLS = "pills"


class Offer(Struct, frozen=True):
    key: str
    """Its field."""
    name: str
    label: str
    timing: str
    guided_break: str = ""


class FirstReminders(Draft):
    def __init__(self, *, wants_bedtime: bool) -> None:
        settings = files().settings
        self.offers = [_offer(key) for key in (WATER, *PRESET_BREAKS, PILLS)]
        stored = {"bedtime": _ticked(settings.sleep.bedtime), "pills.at": ""}
        for offer in self.offers:
            reminder = settings.reminders.get(offer.name)
            stored[offer.key] = _ticked(reminder and reminder.enabled)
            if offer.guided_break:
                stored[f"{offer.key}.break"] = _ticked(reminder and reminder.break_)
        super().__init__([], stored, {"bedtime": "on"} if wants_bedtime else None)
        for offer in self.offers:
            self._take_offer(offer, exists=offer.name in settings.reminders)
        if self.edit.changes.get("bedtime") == "":  # a new one has a step of its own
            for key in ("bedtime", "weekend_bedtime"):
                self.take(("sleep", key), None, "bedtime")
        self.check()

    def _take_offer(self, offer: Offer, *, exists: bool) -> None:
        key, path, changes = offer.key, ("reminders", offer.name), self.edit.changes
        if key in changes and exists:
            self.take((*path, "enabled"), bool(changes[key]), key)
        elif changes.get(key) and key in PRESETS:
            self.take((*path, "every"), PRESETS[key], key)
        elif changes.get(key):
            self._take_pills(path)
        if self.edit.shown[key] and (wanted := changes.get(f"{key}.break")) is not None:
            self.take((*path, "break"), PRESET_BREAKS[key] if wanted else None, key)

    def _take_pills(self, path: Path) -> None:
        if not (text := self.edit.shown["pills.at"]):
            self.errors["pills.at"] = _("Say when it should come.")
            return
        try:
            values = {"at": typed.clocks(text), "icon": "pill"}
        except UserError as error:
            self.errors["pills.at"] = str(error)
            return
        for key, value in values.items():
            self.take((*path, key), value, "pills.at")


def _ticked(value: object) -> str:
    return "on" if value else ""


def _offer(key: str) -> Offer:
    reminders = files().settings.reminders
    new_name = _("Pills").lower() if key == PILLS else key
    name = matching_name(key, reminders) or matching_name(new_name, reminders) or new_name
    if name in reminders:
        label, timing = name_of(name), names.timing(reminders[name])
    elif key in PRESETS:
        every = wording.duration(parse_duration(PRESETS[key]))
        label, timing = name_of(key), _("every {duration}").format(duration=every)
    else:
        label, timing = _("Pills"), ""
    if key not in PRESET_BREAKS:
        return Offer(key, name, label, timing)
    own = reminders[name].break_ if name in reminders else None
    return Offer(
        key, name, label, timing, wording.duration(own or parse_duration(PRESET_BREAKS[key]))
    )
