"""state.json: intervals, timers, snoozes, pause and quiet mode."""

from datetime import UTC, date, datetime, timedelta
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

import msgspec

from traynotify.core.errors import UserError
from traynotify.core.events import Subject
from traynotify.core.settings.schema import SLEEP_REMINDERS
from traynotify.core.state import State, new_state
from traynotify.i18n import _
from traynotify.store.files import CannotReadError
from traynotify.store.versioned import DamagedError, VersionedFile, upgraded

_EARLIEST = datetime(2000, 1, 1, tzinfo=UTC)
_FARTHEST = timedelta(days=400)  # a pause lasts a year at most
_WRONG_BY = timedelta(days=100 * 365)
_RENAMED_IN_3 = {"timers": "intervals", "countdowns": "timers"}


class _Saved(State, kw_only=True):
    saved_at: datetime


def _to_version_2(document: dict[str, Any]) -> None:
    """Version 1 had a notice's subject only in its name, and one shape for all clock reminders."""
    clocks, coaching = document.get("clocks"), document.get("coaching")
    if isinstance(clocks, dict):
        own = [name for name in clocks if name not in SLEEP_REMINDERS]
        document["own_clocks"] = {name: {"inherited": clocks.pop(name)} for name in own}
    if isinstance(coaching, dict) and coaching.get("unanswered"):
        coaching["left_up"] = 1
    notices, latest = document.get("notices"), document.get("last_popup")
    for name, notice in notices.items() if isinstance(notices, dict) else ():
        if isinstance(notice, dict):
            notice["subject"] = msgspec.to_builtins(Subject.named(name))
        if latest == [name]:
            document["last_popup_was_a_notice"] = True


def _to_version_3(document: dict[str, Any]) -> None:
    """Version 2 took answers out of the history when the clock went back, and put them by."""
    for old, new in _RENAMED_IN_3.items():
        if old in document:
            document[new] = document.pop(old)
    set_backs = _converted(document.pop("set_backs", None), list[dict[str, Any]]) or []
    clocks, doubted = document.get("own_clocks"), []
    for back in set_backs if isinstance(clocks, dict) else ():
        put_by = _converted(back.get("entries"), dict[str, list[dict[str, Any]]]) or {}
        for name, entries in put_by.items():
            answers = [each for each in entries if each.get("answered_at")]
            doubted += [each["answered_at"] for each in answers]
            document["own_clocks"].setdefault(name, {}).setdefault("entries", []).extend(answers)
    if set_backs:
        times = {key: set_backs[-1].get(key) for key in ("reading", "since")}
        document["set_back"] = times | {"known_until": times["reading"], "doubted": doubted}


_UPGRADES = [_to_version_2, _to_version_3]


def as_document(state: State) -> dict[str, Any]:
    """For a backup."""
    return {"version": len(_UPGRADES) + 1, **msgspec.to_builtins(state, str_keys=True)}


def from_document(document: dict[str, Any], path: Path, now: datetime) -> State:
    """Raises what `upgraded` and msgspec do."""
    document = upgraded(document, path, _UPGRADES)
    return msgspec.convert(_mend(document, State, _bounds({}, now)), State)


class StateFile:
    def __init__(self, folder: Path) -> None:
        self._file = VersionedFile(folder / "state.json", _Saved, _UPGRADES)
        self._on_disk = b""
        self._saved_at: datetime | None = None
        self.problem = ""
        """Why the state could not be loaded. Once a new file is saved, that is only news."""
        self.news = ""

    @property
    def is_blank(self) -> bool:
        """No state was found, and none has been saved since."""
        return self._saved_at is None

    def load(self, now: datetime, *, may_write: bool) -> tuple[State, datetime]:
        """Return the state and when it was saved. What cannot be used is named in `problem`."""
        try:
            saved = self._file.load(
                lambda document: _mend(document, _Saved, _bounds(document, now))
            )
        except DamagedError as error:
            saved = None
            self.problem = self._set_aside() if may_write else str(error)
        except UserError as error:
            saved, self.problem = None, str(error)
        if saved is None:
            return new_state(), now
        fields = msgspec.structs.asdict(saved)
        del fields["saved_at"]
        state = State(**fields)
        self._on_disk = msgspec.json.encode(state)
        self._saved_at = saved.saved_at
        return state, saved.saved_at

    def advice_for_the_app(self) -> str:
        """The app reads the file once, and must not overwrite a plan that it never saw."""
        if not isinstance(self._file.failure, CannotReadError):
            return ""
        message = _("Once {path} can be read, quit traynotify and start it again.")
        return message.format(path=self._file.path)

    def _set_aside(self) -> str:
        try:
            aside = self._file.set_aside()
        except UserError as error:
            return _("{path} is damaged.").format(path=self._file.path) + f" {error}"
        message = _("{path} was damaged, so the timers start from now. It is kept as {aside}.")
        return message.format(path=self._file.path, aside=aside.name)

    def take_as_saved(self, state: State) -> None:
        self._on_disk = msgspec.json.encode(state)

    def save(self, state: State, now: datetime, *, dated: bool = True) -> None:
        """Writes only if something changed. Unless `dated`, the file keeps its old `saved_at`."""
        content = msgspec.json.encode(state)
        if content != self._on_disk:
            self._saved_at = now if dated else min(self._saved_at or now, now)
            self._file.save(_Saved(**msgspec.structs.asdict(state), saved_at=self._saved_at))
            self._on_disk = content
            self.news, self.problem = self.news or self.problem, ""


class _Bounds(NamedTuple):
    first: datetime
    now: datetime
    last: datetime


def _bounds(document: dict[str, Any], now: datetime) -> _Bounds:
    """Which times can be meant. The clock may be the one that is wrong, and not the file."""
    set_back = _converted(document.get("set_back"), dict[str, Any]) or {}
    readings = [document.get("saved_at"), set_back.get("reading")]
    times = (_converted(each, datetime) for each in readings)
    clocks = [now, *(at for at in times if at and at.tzinfo and abs(at - now) < _WRONG_BY)]
    return _Bounds(min(_EARLIEST, min(clocks) - _FARTHEST), now, max(clocks) + _FARTHEST)


def _mend(value: Any, shape: Any, bounds: _Bounds) -> Any:
    """Replace each bad time or date with now, and each bad length of time with none."""
    earliest, now, latest = bounds
    if get_origin(shape) is UnionType:
        first, *others = get_args(shape)
        return value if value is None and NoneType in others else _mend(value, first, bounds)
    if shape is datetime:
        at = _converted(value, datetime)
        is_good = at and at.tzinfo and earliest <= at <= latest
        return at.astimezone(UTC) if is_good else now
    if shape is date:
        day = _converted(value, date)
        return day if day and earliest.date() <= day <= latest.date() else now.date()
    if get_origin(shape) is list and isinstance(value, list):
        return [_mend(item, get_args(shape)[0], bounds) for item in value]
    if shape is timedelta:
        length = _converted(value, timedelta)
        return length if length and timedelta(0) < length < _FARTHEST else timedelta(0)
    if isinstance(value, dict):
        for key, item in value.items():
            inner = get_args(shape)[1] if get_origin(shape) is dict else _hints(shape).get(key)
            value[key] = _mend(item, inner, bounds)
    return value


def _converted(value: object, kind: type) -> Any:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError:
        return None


@cache
def _hints(shape: Any) -> dict[str, Any]:
    return get_type_hints(shape) if hasattr(shape, "__struct_fields__") else {}
