"""Conditions and summaries, on outputs that are given rather than run."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.features.checks.user import one_check
from traynotify.core.errors import UserError
from traynotify.features.checks.file.conditions import Sample, parse_condition
from traynotify.features.checks.file.summaries import parse_template
from traynotify.features.checks.running.judging import Ending, Ran, judge


def verdict(output, *, status=0, errors="", changed=False, **keys):
    check = one_check(**keys)
    result = judge(check, check.probe, Ran(Ending.EXITED, status, output, errors), changed=changed)
    return result.level, result.summary


@pytest.mark.parametrize(
    ("condition", "fires", "does_not"),
    [
        ("== ok", "ok", "okay"),
        ("== 'a b'", "a b", "'a b'"),
        ('== "a || b"', "a || b", "a"),
        ("!= 200", "200.0", "200"),
        ("!= ''", "x", ""),
        ("contains can't || contains full", "I can't", "fine"),
        ("> 80", "85%", "80%"),
        ("> 80%", "81", "9"),
        (">=80", "80", "79.9"),
        ("< '10'", "9 GB", "10 GB"),
        ("<= .5", "0.5", "1e1"),
        ("< -5", "-7.5C", "-5"),
        ("> −5", "−4", "-6"),
        (".x < -20 || .x > 20", '{"x": 21}', '{"x": 0}'),
        (".x < -20 || .x > 20", '{"x": -21}', '{"x": -20}'),
        (".x >= 3", '{"x": 3}', '{"x": 2}'),
        (".x<=3", '{"x": 3}', '{"x": 4}'),
        (".a.b.c > 9", '{"a": {"b": {"c": "10"}}}', '{"a": {"b": {"c": 9}}}'),
        (".x == 1", '{"x": 1.0}', '{"x": true}'),
        (".x == 0.1", '{"x": 0.10}', '{"x": 0.2}'),
        (".id != 9007199254740993", '{"id": 9007199254740992}', '{"id": 9007199254740993}'),
        (".ok == false", '{"ok": false}', '{"ok": 0}'),
        (".state != 'up'", "{}", '{"state": "up"}'),
        (".day > 2026-03-01", '{"day": "2026-03-02"}', "{}"),
        (".note contains ull", '{"note": "full"}', "{}"),
        (".x == null", "{}", '{"x": 0}'),
        (".x.y == null", '{"x": null}', '{"x": {"y": ""}}'),
        (".x != null && .x > 1", '{"x": 2}', "{}"),
        (".x > 1 || .x == null", "{}", '{"x": 1}'),
        (".a == 1 || .b == 1 && .c == 1", '{"a": 1}', '{"b": 1}'),
        (".length > 0", "[1]", "[]"),
        ("“> 80”", "81", "80"),
    ],
)
def test_a_condition_fires_on_one_output_and_not_on_the_other(condition, fires, does_not):
    assert verdict(fires, alert=condition)[0] == "action"
    assert verdict(does_not, alert=condition) == ("ok", None)


@pytest.mark.parametrize(
    ("output", "condition", "level"),
    [
        ("1,234 unread", "> 80", "error"),
        ("1.234,5", "> 80", "error"),
        ("0,9", "> 0.5", "error"),
        ("0,9", "< 0.5", "error"),
        ("1,234", "> 0", "action"),
        ("85,5%", "> 80", "action"),
        ("0,52, 0,58", "> 4", "ok"),
        ("3, 500", "> 3", "ok"),
    ],
)
def test_a_comma_in_a_number_is_never_guessed_at(output, condition, level):
    assert verdict(output, alert=condition)[0] == level


@pytest.mark.parametrize(
    "text",
    [
        *("80", "> ", "> many", "=> 5", "= 5", "> 1,5", "> 5 ||", "|| > 5", "== || == a"),
        *("== 'open", ".x", "x > 5", "changed twice", ".x > 1 and .y > 2", ".x >> 5"),
        "__import__('os').system('echo')",
        "== " + "a" * 3000,
        " || ".join(["> 1"] * 31),
    ],
    ids=lambda text: text[:30],
)
def test_what_is_no_condition_is_refused(text):
    with pytest.raises(UserError, match="condition"):
        parse_condition(text)


def test_critical_is_tried_before_warn_and_warn_before_alert():
    keys = {"alert": "> 1", "warn": "> 2", "critical": "> 3"}
    assert [verdict(text, **keys)[0] for text in "1234"] == ["ok", "action", "warn", "critical"]


@pytest.mark.parametrize(
    ("output", "keys", "reason"),
    [
        ("n/a", {"warn": "> 80"}, "no number"),
        ("", {"warn": "< 80"}, "no number"),
        ("{}", {"alert": ".unread > 0"}, "no number"),
        ('{"free": "n/a"}', {"alert": ".free < 10"}, "no number"),
        ("<html>", {"format": "json"}, "invalid JSON"),
        ('{"x": NaN}', {"alert": ".x > 0"}, "invalid JSON"),
        pytest.param("[" * 100_000, {"format": "json"}, "invalid JSON", id="deep"),
    ],
)
def test_what_cannot_be_judged_never_passes_as_clear(output, keys, reason):
    level, summary = verdict(output, **keys)
    assert level == "error"
    assert summary.startswith(f"ERROR: {reason}")


def test_a_summary_fills_in_the_output_and_fields():
    summary = "{{.a.b}}/{{ .n }}/{{.gone}}/{{.on}}/{{output}}"
    output = '{"a":{"b":"ü"},"n":3.0,"on":true}'
    assert verdict(output, alert="!= ''", summary=summary)[1] == f"ü/3//true/{output}"


def test_what_is_filled_in_is_not_a_template():
    output = '{"a": "{{.b}} {0.__class__}", "b": "secret"}'
    assert verdict(output, alert="!= ''", summary="{{.a}}")[1] == "{{.b}} {0.__class__}"


def test_without_a_template_the_summary_is_200_characters_of_output():
    assert verdict("x" * 300, alert="!= ''")[1] == "x" * 200


def test_a_failure_quotes_100_characters_of_output_or_else_of_standard_error():
    assert verdict("x" * 300, status=1, errors="no") == ("error", "ERROR: " + "x" * 100)
    assert verdict("", status=1, errors="no") == ("error", "ERROR: no")
    assert verdict("", status=3) == ("error", "ERROR: exit status 3")


def test_a_summary_is_one_line_with_no_terminal_escapes():
    output = "\x1b[31mred\x1b[0m\n\x1b]0;title\x07two\u202e\x9b"
    assert verdict(output, alert="!= ''")[1] == "red two"


PIECES = ["<", ">", "=", "!", "||", "&&", ".", "x", "1", "e9", "-", "'", " ", "changed", "{{", "}}"]


TEXTS = st.lists(st.sampled_from([*PIECES, "[0]", "“", "٣", "\n", "\0"])).map("".join)


@given(TEXTS, TEXTS)
def test_any_text_is_either_refused_or_usable(text, output):
    sample = Sample(output, {"x": output})
    with suppress(UserError):
        assert parse_condition(text).test(sample) in (True, False, None)
    assert isinstance(parse_template(text).fill(sample), str)
