"""What the user changed in a form, as against what was changed elsewhere while it stood open."""

from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
from flask import request
from msgspec import Struct

from traynotify.core.errors import UserError
from traynotify.core.settings.reading import Path
from traynotify.i18n import _
from traynotify.window.forms.controls import Control, Parts
from traynotify.window.pages.common import Errors


class Field(Struct, frozen=True):
    name: str
    control: Control
    value: Any = None
    """As it is stored now."""
    label: str = ""
    hint: str = ""
    placeholder: str = ""
    missing: str = ""
    """The error if it is left empty. Without one, it may be."""
    only_with: tuple[str, str] | None = None
    """It is shown, checked and saved only while that other field has that answer."""
    path: Path = ()
    """The setting that it stands for, if any."""

    @property
    def words(self) -> str:
        return "" if self.value is None else self.control.words(self.value)


class _Mistake(Struct, frozen=True):
    parts: Parts
    text: str


class Form:
    """Draw it with `controls.html`. If it was sent and has no errors, act on its `changes`."""

    def __init__(
        self,
        fields: Iterable[Field],
        *,
        is_sent: bool | None = None,
        offered: Mapping[str, object] | None = None,
        prefix: str = "",
    ) -> None:
        """`offered` values fill in a form that is not yet sent. `prefix` sets its ids apart."""
        self.fields, self.prefix = {field.name: field for field in fields}, prefix
        self.is_sent = request.method == "POST" if is_sent is None else is_sent
        self.was = {name: field.control.parts(field.value) for name, field in self.fields.items()}
        """What the next changes are measured from."""
        self.shown = dict(self.was)
        self.values = {name: self._meaning(name, parts) for name, parts in self.was.items()}
        """What each field would hold after saving."""
        self.changes: dict[str, Any] = {}
        self.mistakes: Errors = {}
        self.conflicts: Errors = {}
        """For the fields that were changed in both places. Sending again overwrites."""
        sent, drawn = dict(self.was), dict(self.was)
        for name, field in self.fields.items():
            if self.is_sent and (name in request.form or f"was:{name}" in request.form):
                parts = request.form.getlist(name)
                sent[name] = parts + self.was[name][len(parts) : field.control.size]
                if was := request.form.get(f"was:{name}"):
                    drawn[name] = msgspec.json.decode(was, type=Parts)
            elif offered and name in offered and not self.is_sent:
                sent[name] = field.control.parts(offered[name])
        self._compare(sent, drawn)
        self._find_mistakes()

    @property
    def errors(self) -> Errors:
        """All that stands in the way of saving."""
        both = self.mistakes, self.conflicts
        names = {**self.mistakes, **self.conflicts} if self.is_sent else {}
        return {name: " ".join(each[name] for each in both if name in each) for name in names}

    @property
    def is_ready(self) -> bool:
        return self.is_sent and not self.errors

    def is_shown(self, name: str, parts: Mapping[str, Parts] | None = None) -> bool:
        need = self.fields[name].only_with
        return not need or (parts or self.shown)[need[0]] == [need[1]]

    def refuse(self, name: str, text: str) -> None:
        """The first reason stands. One about no field that can be seen heads the form."""
        self.mistakes.setdefault(name if name in self.fields and self.is_shown(name) else "", text)

    def keep_as_new(self, why: str) -> None:
        """What it was about is gone, so all that was sent is shown, to be sent again."""
        self.shown = {name: request.form.getlist(name) for name in self.fields}
        self.was = {name: field.control.parts(field.value) for name, field in self.fields.items()}
        self.mistakes, self.conflicts = {"": why}, {}

    def _meaning(self, name: str, parts: Parts) -> Any:
        try:
            return self.fields[name].control.read(parts)
        except UserError as error:
            return _Mistake([part.strip() for part in parts], str(error))

    def _compare(self, sent: dict[str, Parts], drawn: dict[str, Parts]) -> None:
        mine = {name: self._meaning(name, parts) for name, parts in sent.items()}
        # A browser sends half a time or date as nothing at all.
        for name in mine.keys() & request.form.getlist("unfinished") if self.is_sent else ():
            mine[name] = _Mistake(sent[name], _("Fill in all of this, or empty it."))
        before = {name: self._meaning(name, parts) for name, parts in drawn.items()}
        edited = {name for name in mine if mine[name] != before[name]}
        elsewhere = {name for name in mine if self.values[name] != before[name]}
        hidden = {name for name in mine if not self.is_shown(name, sent)}
        for name, field in self.fields.items():
            if field.only_with and name in edited - hidden:
                edited.add(field.only_with[0])  # whoever fills it in means that answer
            elif field.only_with and name in elsewhere & hidden:
                elsewhere.add(field.only_with[0])  # changing the answer would drop that change
        for name in (name for name in self.fields if name in edited):
            self.shown[name] = sent[name]
            if name in hidden:
                self.was[name] = drawn[name]
            elif mine[name] != self.values[name]:
                self.changes[name] = self.values[name] = mine[name]
                if name in elsewhere:
                    self.conflicts[name] = self._conflict(name)

    def _find_mistakes(self) -> None:
        for name, value in self.values.items():
            if isinstance(value, _Mistake):
                self.values[name] = None
                if self.changes.pop(name, None):
                    self.refuse(name, value.text)
            elif value is None and self.fields[name].missing and self.is_shown(name):
                self.refuse(name, self.fields[name].missing)

    def _conflict(self, name: str) -> str:
        if not (words := self.fields[name].words):
            return _("Meanwhile this was emptied elsewhere. Save again to use yours.")
        message = _("Meanwhile this was changed to {value} elsewhere. Save again to use yours.")
        return message.format(value=words)
