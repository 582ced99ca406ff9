"""Reads `heartbeat.yaml`. A bad file is refused whole, with its line and the fix."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from datetime import time, timedelta
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from msgspec.structs import replace

from traynotify.core.errors import UserError
from traynotify.core.hours import Hours, parse_hours
from traynotify.core.language.parsing import (
    normalise,
    parse_days,
    parse_duration,
    parse_switch,
    parse_time,
    quoted,
)
from traynotify.core.language.text import nearest, plain
from traynotify.core.settings.kinds import choice, duration
from traynotify.features.checks.file.conditions import parse_condition
from traynotify.features.checks.file.nodes import LineError, Node, Tree
from traynotify.features.checks.file.summaries import parse_template
from traynotify.features.checks.model import Check, Env, Heartbeat, Level, Probe, Timing
from traynotify.i18n import _
from traynotify.store.encoding import decode, not_utf8
from traynotify.store.files import read_file

MAX_CHECKS = 1000
MAX_WARNINGS = 20
MAX_TIMES = 48
LONGEST_NAME = 100
LONGEST_TIMEOUT = 24 * 3600

T = TypeVar("T")
Keys = dict[str, Node]

_LISTS = {"collectors": "collector", "health": "health"}
_LEVELS = {"critical": Level.CRITICAL, "warn": Level.WARN, "alert": Level.ACTION}
_SHARED = (
    *("timeout", "every", "at", "days", "hours", "burst", "slowest", "cooldown"),
    *("precheck", "env", "route", "escalate_after"),
)
_ENTRY = ("name", "command", *_LEVELS, "summary", "format", "cache", "enabled", *_SHARED)
_SETTINGS = ("parallel", "output", "cache_dir", *_SHARED)
_PRECHECK_CONDITIONS = ("when", "condition", "alert")
_PRECHECK = ("command", *_PRECHECK_CONDITIONS, "format", "timeout")
_OFF = ("", "off", "no", "false", "none")
_INTERVAL = duration("1s", "365d").read
_WAIT = duration("0s", "365d").read


def read_content(path: Path) -> bytes:
    if (content := read_file(path)) is None:
        message = _("There is no file {path}. Check the name, or start a new one.")
        raise UserError(message.format(path=path), "check init")
    return content


def parse_heartbeat(content: bytes, path: Path) -> Heartbeat:
    """Raises UserError, as do its two halves."""
    return heartbeat_of(parse_tree(content, path), path)


def parse_tree(content: bytes, path: Path) -> Tree:
    """The heavy half."""
    from traynotify.features.checks.file.document import parse_document

    decoded = decode(content)
    if path.suffix.lower() in (".md", ".markdown") and not re.search(
        r"\bcommand\"?:", decoded.text
    ):
        message = _("{path} is a checklist for an assistant, and holds no commands to run.")
        raise UserError(message.format(path=path), "check init")
    with _naming_the_line(path):
        return Tree(parse_document(decoded.text), not decoded.guessed, sha256(content).hexdigest())


def heartbeat_of(tree: Tree, path: Path) -> Heartbeat:
    reader = _Reader(path)
    reader.warnings += [] if tree.is_utf8 else [not_utf8(path)]
    with _naming_the_line(path):
        return reader.heartbeat(tree.root)


@contextmanager
def _naming_the_line(path: Path) -> Iterator[None]:
    try:
        yield
    except LineError as error:
        raise UserError(at_line(path, error.line, str(error))) from None


def at_line(path: Path, line: int, reason: str) -> str:
    return _("{path}, line {line}: {reason}").format(path=path, line=line, reason=reason)


class _Reader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.warnings: list[str] = []

    def heartbeat(self, root: Node) -> Heartbeat:
        top = self._keys(root, (*_LISTS, "settings"))
        settings = self._keys(top.get("settings"), _SETTINGS)
        defaults = self._shared(settings, Check("", "", Probe("")))
        checks: dict[str, Check] = {}
        for key, kind in _LISTS.items():
            for entry in _entries(top.get(key)):
                _add(checks, self._check(entry, replace(defaults, type=kind)))
        self._warn_of_shared_caches(checks.values())
        if not checks:
            message = _("{path} has no checks. List them under `collectors` or `health`.")
            self.warnings.append(message.format(path=self._path))
        usual = Heartbeat(self._path)
        return Heartbeat(
            self._path,
            tuple(checks.values()),
            _get(settings, "parallel", parse_switch, usual.parallel),
            _get(settings, "output", _unless_off(_path), usual.output),
            _get(settings, "cache_dir", _path, usual.cache_dir),
            tuple(self.warnings),
        )

    def _warn(self, line: int, reason: str) -> None:
        if len(self.warnings) < MAX_WARNINGS:
            self.warnings.append(at_line(self._path, line, reason))

    def _keys(self, node: Node | None, known: Collection[str]) -> Keys:
        if node is None or node.is_null:
            return {}
        if not isinstance(node.value, dict):
            message = _("Write `key: value` lines here, with keys such as {keys}.")
            raise LineError(node.line, message.format(keys=", ".join(list(known)[:3])))
        keys: Keys = {}
        for typed, value in node.value.items():
            key = typed.strip().lower().replace("-", "_")
            if key in keys:
                message = _("The key {key} is there twice. Remove one.")
                raise LineError(value.line, message.format(key=quoted(key)))
            if key in known:
                keys[key] = value
            elif not key.startswith("x_") and len(self.warnings) < MAX_WARNINGS:
                self._warn(value.line, _unknown(typed, known))
        return keys

    def _check(self, entry: Node, defaults: Check) -> Check:
        keys = self._keys(entry, _ENTRY)
        name = _required(keys, "name", entry, _name)
        check = self._shared(keys, defaults)
        summary = _get(keys, "summary", lambda text: parse_template(text) if text else None, None)
        for placeholder in summary.unknown if summary else ():
            message = _("{value} is not filled in. Write {examples}.")
            examples = "{{output}}, {{.field}}"
            self._warn(
                keys["summary"].line, message.format(value=quoted(placeholder), examples=examples)
            )
        return replace(
            check,
            name=name,
            line=keys["name"].line,
            probe=_probe(keys, entry, _LEVELS, check.probe.timeout),
            summary=summary,
            cache=_get(keys, "cache", _last_part, None),
            enabled=_get(keys, "enabled", parse_switch, True),
        )

    def _shared(self, keys: Keys, base: Check) -> Check:
        """Apply the keys that both `settings` and an entry may have."""
        timeout = _get(keys, "timeout", _seconds, base.probe.timeout)
        precheck = base.precheck
        if "precheck" in keys:
            precheck = self._precheck(keys["precheck"], timeout)
        return replace(
            base,
            probe=replace(base.probe, timeout=timeout),
            timing=self._timing(keys, base.timing),
            cooldown=_get(keys, "cooldown", _WAIT, base.cooldown),
            precheck=precheck,
            env=_get_node(keys, "env", _env, base.env),
            route=_get(keys, "route", _unless_off(_name), base.route),
            escalate_after=_get(keys, "escalate_after", _unless_off(_WAIT), base.escalate_after),
        )

    def _timing(self, keys: Keys, base: Timing) -> Timing:
        every: timedelta | None = _get(keys, "every", _INTERVAL, None)
        at: tuple[time, ...] = _get_node(keys, "at", _times, ())
        if every and at:
            raise LineError(keys["at"].line, _("Use `every` or `at`, not both."))
        hours: Hours | None = _get_node(keys, "hours", _hours, None)
        for warning in hours.warnings if hours else ():
            self._warn(keys["hours"].line, warning)
        return Timing(
            every or base.every,
            at or (() if every else base.at),
            _get_node(keys, "days", lambda node: parse_days(",".join(_texts(node))), base.days),
            hours or base.hours,
            _get(keys, "burst", _INTERVAL, base.burst),
            _get(keys, "slowest", _unless_off(_INTERVAL), base.slowest),
        )

    def _precheck(self, node: Node, timeout: float) -> Probe | None:
        if isinstance(node.value, str):
            is_off = node.is_null or node.value.strip().lower() in _OFF
            return None if is_off else Probe(node.value.strip(), timeout=timeout)
        keys = self._keys(node, _PRECHECK)
        levels = dict.fromkeys(_PRECHECK_CONDITIONS, Level.ACTION)
        return _probe(keys, node, levels, _get(keys, "timeout", _seconds, timeout))

    def _warn_of_shared_caches(self, checks: Collection[Check]) -> None:
        owners: dict[str, str] = {}
        for check in checks:
            if not (check.cache and check.probe.watches_change):
                continue
            if (owner := owners.setdefault(check.cache.lower(), check.name)) != check.name:
                message = _("{name} has the same cache file. Give each check its own.")
                self._warn(check.line, message.format(name=quoted(owner)))


def _unknown(key: str, known: Collection[str]) -> str:
    if near := nearest(key, known):
        message = _("The key {key} is not known, and is ignored. Did you mean {near}?")
        return message.format(key=quoted(key), near=near)
    message = _("The key {key} is not known, and is ignored. The keys here are: {keys}.")
    return message.format(key=quoted(key), keys=", ".join(known))


def _entries(node: Node | None) -> list[Node]:
    if node is None or node.is_null:
        return []
    if not isinstance(node.value, list):
        raise LineError(node.line, _("This must be a list. Start each check with `- name:`."))
    return [entry for entry in node.value if not entry.is_null]


def _add(checks: dict[str, Check], check: Check) -> None:
    if twin := checks.get(check.name):
        message = _("The name {name} is a duplicate of the one on line {line}. Rename one.")
        raise LineError(check.line, message.format(name=quoted(check.name), line=twin.line))
    if len(checks) == MAX_CHECKS:
        message = _("There are more than {limit} checks. Remove some.")
        raise LineError(check.line, message.format(limit=MAX_CHECKS))
    checks[check.name] = check


def _probe(keys: Keys, entry: Node, levels: dict[str, Level], timeout: float) -> Probe:
    conditions = tuple(
        (level, condition)
        for key, level in levels.items()
        if (
            condition := _get(keys, key, lambda text: parse_condition(text) if text else None, None)
        )
    )
    is_json = _get(keys, "format", choice("text", "json").read, "text") == "json"
    return Probe(
        _required(keys, "command", entry, _without_nul),
        conditions,
        is_json or any(condition.reads_json for _level, condition in conditions),
        timeout,
    )


def _get_node(keys: Keys, key: str, read: Callable[[Node], T], default: T) -> T:
    node = keys.get(key)
    if node is None or node.is_null:
        return default
    try:
        return read(node)
    except UserError as error:
        raise LineError(node.line, f"{key}: {error}") from None


def _get(keys: Keys, key: str, read: Callable[[str], T], default: T) -> T:
    return _get_node(keys, key, lambda node: read(_text(node)), default)


def _required(keys: Keys, key: str, entry: Node, read: Callable[[str], str]) -> str:
    node = keys.get(key, Node(entry.line, ""))
    if not (text := _get({key: Node(node.line, node.value)}, key, read, "")):
        raise LineError(node.line, _("This check has no `{key}`. Add one.").format(key=key))
    return text


def _text(node: Node) -> str:
    if not isinstance(node.value, str):
        raise UserError(_("Write one value here. If it starts with a bracket, put it in quotes."))
    return node.value.strip()


def _texts(node: Node) -> list[str]:
    return [_text(each) for each in (node.value if isinstance(node.value, list) else [node])]


def _unless_off(read: Callable[[str], T]) -> Callable[[str], T | None]:
    return lambda text: None if text.lower() in _OFF else read(text)


def _name(text: str) -> str:
    if len(text) > LONGEST_NAME:
        raise UserError(_("Keep it under {limit} characters.").format(limit=LONGEST_NAME))
    return plain(text)


def _without_nul(text: str) -> str:
    if re.search(r"[\x00\ud800-\udfff]", text):
        raise UserError(_("It has an escape that stands for no character. Use single quotes."))
    return text


def _path(text: str) -> str:
    if not text or re.search(r"[\x00-\x1f\ud800-\udfff]", text):
        message = _("{value} is not a path. Write it with / between folders.")
        raise UserError(message.format(value=quoted(text)))
    return text


def _last_part(text: str) -> str | None:
    if not text:
        return None
    name = re.split(r"[/\\:]", _path(text).rstrip("/\\"))[-1]
    if not name.strip(". "):
        raise UserError(_("{value} names no file. End it with one.").format(value=quoted(text)))
    return name


def _seconds(text: str) -> float:
    """Unlike elsewhere, a bare number is seconds here: the format says so."""
    number = re.fullmatch(r"([0-9]{0,6}\.?[0-9]{1,3}) ?(s|ms)?", normalise(text))
    if number:
        seconds = float(number[1]) / (1000 if number[2] == "ms" else 1)
    else:
        seconds = 0 if normalise(text)[-1:].isdigit() else parse_duration(text).total_seconds()
    if not 0 < seconds <= LONGEST_TIMEOUT:
        message = _("{value} is not a timeout. Write it like 30 or 2m, up to 24h.")
        raise UserError(message.format(value=quoted(text)))
    return seconds


def _times(node: Node) -> tuple[time, ...]:
    written = ",".join(_texts(node)).split(",", MAX_TIMES)
    if len(written) > MAX_TIMES:
        message = _("There are more than {limit} times. Use `every` in their place.")
        raise UserError(message.format(limit=MAX_TIMES))
    return tuple(sorted({parse_time(each) for each in written if each.strip()}))


def _hours(node: Node) -> Hours:
    written: Any = ", ".join(_texts(node)) if not isinstance(node.value, dict) else {}
    for days, ranges in node.value.items() if isinstance(node.value, dict) else ():
        written[days] = None if ranges.is_null else _texts(ranges)
    return parse_hours(written)


def _env(node: Node) -> Env:
    if isinstance(node.value, dict):
        given = {name: None if each.is_null else _text(each) for name, each in node.value.items()}
    else:
        given = {}
        for text in _texts(node):
            name, equals, value = text.partition("=")
            given |= {name: value} if equals else dict.fromkeys(text.replace(",", " ").split())
    if [name.lower() for name in given] == ["all"] and not any(given.values()):
        return Env(everything=True)
    for name in given:
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_()]*", name):
            message = _("{value} is not the name of a variable. List names, or write `all`.")
            raise UserError(message.format(value=quoted(name)))
    return Env(
        names=tuple(name for name, value in given.items() if value is None),
        values=tuple(
            (name, _without_nul(text)) for name, text in given.items() if text is not None
        ),
    )
