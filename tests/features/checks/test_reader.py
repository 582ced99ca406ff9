"""heartbeat.yaml as people write and save it, and the files that are refused."""

import codecs
from contextlib import suppress
from datetime import time, timedelta

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.features.checks.user import one_check, read
from traynotify.core.errors import UserError
from traynotify.features.checks.file import document
from traynotify.features.checks.model import Env

CLEAN = """\
health:
  - name: größe
    command: |
      echo 85%
      echo more
    warn: "> 80"
settings:
  timeout: 5
"""
ENTRY = "health:\n  - name: a\n    command: x\n"


@pytest.fixture(params=["libyaml", "Python"])
def either_parser(request, monkeypatch):
    """PyYAML has its C parser only where it was built with it."""
    if request.param == "Python":
        monkeypatch.setattr(document, "_LOADER", yaml.SafeLoader)


SAVED = {
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "crlf twice": CLEAN.replace("\n", "\r\r\n").encode(),
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16-be": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "utf-16 with no mark": CLEAN.encode("utf-16-le"),
    "no last newline": CLEAN.rstrip().encode(),
    "ctrl-z": CLEAN.encode() + b"\x1a",
    "a tab on an empty line": CLEAN.encode() + b"\t\n",
    "no-break spaces": CLEAN.replace("  ", "\xa0\xa0").encode(),
    "curly quotes": CLEAN.replace('"> 80"', "“> 80”").encode(),
    "capitals": CLEAN.replace("health", "Health").replace("warn", "WARN").encode(),
    "an end marker": CLEAN.encode() + b"---\n",
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(how, either_parser):
    assert read(SAVED[how]) == read(CLEAN)


def test_a_windows_code_page_is_read_with_a_warning():
    heartbeat = read(CLEAN.encode("cp1252"))
    assert replace(heartbeat, warnings=()) == read(CLEAN)
    assert "UTF-8" in heartbeat.warnings[0]


@pytest.mark.parametrize("name", ["no", "404", "010", "1.10", "null", "12:30", "2026-03-02", "on"])
def test_an_unquoted_name_stays_as_typed(name):
    assert read(f"health:\n- name: {name}\n  command: true\n").checks[0].name == name


def test_what_yaml_takes_for_a_tag_stays_as_typed(either_parser):
    text = "health:\n- name: a\n  command: ! grep x y\n  warn: != ''\n  alert: != 200\n"
    wanted = one_check(command="! grep x y", warn="!= ''", alert="!= 200")
    assert read(text).checks[0].probe == wanted.probe


def test_the_defaults():
    heartbeat = read(ENTRY)
    (check,) = heartbeat.checks
    assert (heartbeat.width, heartbeat.output) == (32, "research/latest.md")
    assert heartbeat.cache_dir == ".heartbeat-cache"
    assert (check.enabled, check.probe.is_json, check.probe.timeout) == (True, False, 30)
    assert (check.timing.every, check.timing.burst) == (timedelta(minutes=30), timedelta(minutes=5))


def test_settings_are_defaults_that_an_entry_overrides():
    inherits, overrides = read("""
        settings: {timeout: 2m, at: 9:30, days: [sat, sun], hours: 9-17, burst: 1m, slowest: 4h,
                   cooldown: 1h, precheck: cheap, env: [A], route: phone, escalate_after: 10m}
        health:
          - {name: a, command: x}
          - {name: b, command: x, timeout: 0.5, every: 1h, precheck: off, env: all, route: none}
    """).checks
    assert (inherits.probe.timeout, inherits.timing.at) == (120, (time(9, 30),))
    assert (inherits.timing.days, inherits.precheck.command) == ({5, 6}, "cheap")
    assert (inherits.env, inherits.route) == (Env(names=("A",)), "phone")
    assert inherits.escalate_after == timedelta(minutes=10)
    assert (overrides.probe.timeout, overrides.timing.at) == (0.5, ())
    assert (overrides.precheck, overrides.env, overrides.route) == (None, Env(True), None)
    assert overrides.cooldown == overrides.timing.every == timedelta(hours=1)
    assert overrides.timing.hours == inherits.timing.hours is not None


def test_anchors_and_merges_work():
    heartbeat = read(
        "x-base: &b {command: x, timeout: 3}\nhealth:\n- {<<: *b, name: a, timeout: 4}"
    )
    probe = heartbeat.checks[0].probe
    assert (probe.command, probe.timeout, heartbeat.warnings) == ("x", 4, ())


def test_an_unknown_key_gets_a_warning_with_the_nearest_real_one():
    (warning,) = read(ENTRY + "    critcal: '> 5'\n").warnings
    assert "line 4" in warning
    assert "Did you mean critical?" in warning


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "has no checks"),
        (ENTRY + "    summary: '{{unread}}'", "is not filled in"),
        (ENTRY + "    hours: 9-5", "Did you mean"),
        (
            "health:\n- {name: a, command: x, alert: changed, cache: a/last}\n"
            "- {name: b, command: x, alert: changed, cache: b/last}",
            "same cache file",
        ),
    ],
)
def test_a_likely_slip_gets_a_warning(text, words):
    assert words in read(text).warnings[0]


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]\n" for n in range(1, 12)
)
MERGE_BOMB = "a0: &a0 {k: v}\n" + "".join(
    f"a{n}: &a{n} {{<<: [*a{n - 1}, *a{n - 1}]}}\n" for n in range(1, 40)
)


@pytest.mark.parametrize(
    ("text", "line", "fix"),
    [
        (ENTRY + "    warn: > 80\n", 4, "Put the condition in quotes"),
        (ENTRY + "    warn: >5\n", 4, "Put the condition in quotes"),
        (ENTRY + "    summary: {{.n}} unread\n", 4, "in quotes"),
        (ENTRY + "    summary: Disk: full\n", 4, "in quotes"),
        (ENTRY + '    summary: "open\n    warn: x\n', 4, "one pair of quotes"),
        (ENTRY + '    cache: "C:\\Users\\me"\n', 4, "single quotes"),
        (ENTRY + '    cache: "C:\\bin\\test.exe"\n', 4, "single quotes"),
        (ENTRY + '    cache: "C:\\temp"\n', 4, "single quotes"),
        (ENTRY + "    precheck: ! [ -f x ]\n", 4, "in quotes"),
        (ENTRY + "\twarn: x\n", 4, "spaces, not tabs"),
        (ENTRY + "   warn: x\n", 4, "lined up"),
        ("```yaml\n" + ENTRY + "```\n", 1, "Remove the lines"),
        (ENTRY + "  - name: a\n    command: y\n", 4, "duplicate of the one on line 2"),
        (ENTRY + "collectors:\n- {name: a, command: y}\n", 2, "Rename"),
        (ENTRY + "    command: y\n", 4, "twice"),
        (ENTRY + "    alert: is big\n", 4, "not a condition"),
        (ENTRY + "    timeout: -1\n", 4, "not a timeout"),
        (ENTRY + "    every: often\n", 4, "not a duration"),
        (ENTRY + "    every: 1h\n    at: 9:00\n", 5, "not both"),
        pytest.param(ENTRY + "    at: " + "9," * 48 + "9", 4, "48 times", id="many times"),
        (ENTRY + "    format: xml\n", 4, "text, json"),
        (ENTRY + "    cache: ../..\n", 4, "names no file"),
        (ENTRY + "    env: [$TOKEN]\n", 4, "name of a variable"),
        (ENTRY + "    summary: !!python/object/apply:os.getpid []\n", 4, "tags"),
        (ENTRY + "    summary: a\0b\n", 4, "control character"),
        (ENTRY + "---\n" + ENTRY, 5, "second document"),
        ("health:\n  - name: a\n", 2, "no `command`"),
        ("health:\n  - command: x\n", 2, "no `name`"),
        ("health:\n  name: a\n", 1, "must be a list"),
        ("- name: a\n", 1, "collectors"),
        ("a: &a [*a]\n", 1, "anchor"),
        pytest.param("a: " + "[" * 500, 1, "nested", id="deep"),
        pytest.param(BOMB, 5, "aliases", id="bomb"),
        pytest.param(MERGE_BOMB, 14, "aliases", id="merge bomb"),
    ],
)
def test_a_bad_file_is_refused_with_its_line_and_the_fix(text, line, fix, either_parser):
    with pytest.raises(UserError, match=f"^heartbeat.yaml, line {line}: ") as refusal:
        read(text)
    assert fix in str(refusal.value)


@given(
    st.integers(0, len(CLEAN)),
    st.integers(0, 9),
    st.lists(st.sampled_from("-:[]{}&*!|>'\"\\#? \n\tax0"), max_size=9).map("".join),
)
def test_any_damage_is_either_read_or_refused(start, length, typed):
    with suppress(UserError):
        checks = read(CLEAN[:start] + typed + CLEAN[start + length :]).checks
        assert all(check.name and check.probe.command for check in checks)
