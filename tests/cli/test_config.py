"""settings.json and the config commands, with no app running."""

import codecs
import json
import os
import sys

import pytest

from tests.running import write_settings

CLEAN = '{\n  "hours": "09:00-17:00",\n  "reminders": {"water": {"title": "Zoë // 水"}}\n}\n'
COMMENTED = """// mine
{
  "hours": "09:00-17:00", /* work */
  # more
  "reminders": {"water": {"title": "Zoë // 水",},},
}"""
SAVED = {
    "bom": codecs.BOM_UTF8 + CLEAN.encode(),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 with no mark": CLEAN.encode("utf-16-le"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "utf-32": CLEAN.encode("utf-32"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": COMMENTED.replace("\n", "\r").encode(),
    "comments and trailing commas": COMMENTED.encode(),
    "pasted from a web page": CLEAN.replace("  ", "\u00a0\u200b").encode(),
}


def stored(home):
    return json.loads((home / "settings.json").read_bytes())


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(cli, home, way):
    write_settings(home, CLEAN)
    clean = cli("config get --json")
    (home / "settings.json").write_bytes(SAVED[way])
    assert cli("config get --json") == clean
    assert clean.json["reminders"]["water"]["title"] == "Zoë // 水"


def test_a_legacy_encoding_is_read_with_a_warning(cli, home):
    home.mkdir()
    (home / "settings.json").write_bytes(
        '{"reminders": {"water": {"title": "Zoë"}}}'.encode("cp1252")
    )
    result = cli("config get reminders.water.title")
    assert (result.out, "Save it as UTF-8" in result.err) == ("Zoë\n", True)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('{\n"snooze": "5m"\n"hours": "9-17"}', ["line 3", "comma"]),
        ("{\n“snooze”: “5m”}", ["line 2", "straight double quotes"]),
        ('{"sound": "C:\\sounds\\a.wav"}', ["line 1", "backslash"]),
        ('{"snooze": "5m", "snooze": "9m"}', ['"snooze"', "twice"]),
        ("[]", ["one object"]),
        ("\0" * 64, ["not text"]),
        ('{"a":' * 33 + "1" + "}" * 33, ["32 deep"]),
        ('{"a": "' + "x" * 2**20 + '"}', ["1 MiB"]),
        ('{"version": 3}', ["newer", "Update"]),
    ],
    ids=range(9),
)
def test_a_file_that_cannot_be_read_is_named_and_never_touched(cli, home, content, words):
    write_settings(home, content)
    before = (home / "settings.json").read_bytes()
    (problem,) = cli("status --json").json["problems"]
    assert all(word in problem for word in ["settings.json", *words])
    assert cli("config set snooze 7m").refused(*words)
    assert (home / "settings.json").read_bytes() == before


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"snooze": "soon"}, ["snooze", "45m"]),
        ({"reminders": {"water": {"every": "1s"}}}, ["reminders.water.every", "5s"]),
        ({"hold": True}, ["hold", "group"]),
        pytest.param({"zone": "A/" * 400 + "B"}, ["zone"], id="deep zone"),
        ({"zone": "Berlin"}, ["zone", "Europe/Berlin"]),
        ({"reminders": {"watr": {"enabled": False}}}, ["Did you mean reminders.water"]),
        ({"reminders": {"tea": {"evry": "1h"}}}, ["Did you mean reminders.tea.every"]),
        ({"reminders": {"tea": {"every": "1h", "at": "9am"}}}, ["both"]),
        ({"reminders": {"bedtime": {"at": "23:00"}}}, ["built in"]),
        ({"reminders": {f"r{n}": {"every": "1h"} for n in range(200)}}, ["more than 200"]),
    ],
)
def test_a_bad_value_is_named_and_the_last_good_settings_stay(cli, home, settings, words):
    cli("config set snooze 7m")
    write_settings(home, settings)
    result = cli("config get snooze")
    assert result.out == "7m\n"
    assert all(word in result.err for word in ["settings.json", *words])


def test_set_can_mend_a_bad_value(cli, home):
    write_settings(home, {"snooze": "soon", "hours": "9-17"})
    assert cli("config set snooze 5").code == 0
    assert stored(home) == {"version": 2, "snooze": "5m", "hours": "9-17"}


@pytest.mark.parametrize(
    ("settings", "near"),
    [
        ({"snoze": "5m"}, "snooze"),
        ({"hold": {"dealy": "5m"}}, "hold.delay"),
        ({"bedtime": "23:00"}, "sleep.bedtime"),
        ({"Hours": "9-17"}, "hours"),
    ],
)
def test_a_misspelt_key_gets_a_warning_with_the_nearest_real_one(cli, home, settings, near):
    write_settings(home, settings)
    status = cli("status --json").json
    assert (status["problems"], f"Did you mean {near}?" in status["warnings"][0]) == ([], True)


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        (
            "hours 09:00-04:00",
            "overnight, from 09:00 to 04:00 the next day. Did you mean 09:00-16:00?",
        ),
        ("hours 09:00-09:30", "longer than every range"),
        ("sleep.bedtime 11am", "Did you mean 23:00?"),
        ("sleep.weekend_bedtime 1am", "sleep.weekend_bedtime: This has no effect until a bedtime"),
    ],
)
def test_a_doubtful_value_is_taken_with_a_warning(cli, change, warning):
    result = cli(f"config set {change}")
    assert (result.code, warning in result.err) == (0, True)


def test_a_name_like_water_is_asked_about_once(cli):
    assert "Did you mean reminders.water?" in cli("config set reminders.Waste.at 19:00").err
    assert cli("status --json").json["warnings"] == []


def test_a_key_like_no_other_gets_no_guess(cli):
    assert cli("config set reminders.water.colour x").refused("See `traynotify config get`")


def test_set_checks_before_it_writes(cli, home):
    assert cli("config set snooze -5").refused("snooze", "45m")
    assert cli("config set snoze 5").refused("Did you mean snooze")
    assert cli("config set reminders.tea.title Tea").refused('needs "every"')
    assert not (home / "settings.json").exists()


def test_the_file_holds_only_what_was_chosen_and_keys_that_we_do_not_know(cli, home):
    write_settings(home, {"mine": [1], "hold": {"future": 2}})
    for line in (
        "set sleep.bedtime 10:30 PM",
        "set hold.dnd off",
        "set snooze 1 h",
        "unset snooze",
        "set hold.ignore 'obs, mpv'",
    ):
        assert cli(f"config {line}").code == 0
    hold = {"future": 2, "dnd": False, "ignore": ["obs", "mpv"]}
    assert stored(home) == {"version": 2, "mine": [1], "hold": hold, "sleep": {"bedtime": "22:30"}}


def test_undo_steps_back_to_the_very_bytes_comments_included(cli, home):
    write_settings(home, COMMENTED)
    original = (home / "settings.json").read_bytes()
    cli("config set snooze 5m")
    cli("config set snooze 6m")
    cli("config undo")
    assert cli("config get snooze").out == "5m\n"
    cli("config undo")
    assert (home / "settings.json").read_bytes() == original
    assert cli("config undo").refused("nothing to undo")


@pytest.mark.parametrize("edit", ['{"snooze": "9m"}', '{"snooze": '])
def test_undo_takes_back_a_hand_edit_and_keeps_it(cli, home, edit):
    cli("config set snooze 5m")
    write_settings(home, edit)
    cli("config undo")
    assert cli("config get snooze").out == "5m\n"
    assert (home / "snapshots" / "undone.json").read_text() == edit


def test_undo_leaves_a_newer_file_alone(cli, home):
    cli("config set snooze 5m")
    write_settings(home, {"version": 7})
    assert cli("config undo").refused("newer")


def test_twenty_snapshots_are_kept(cli, home):
    for minutes in range(1, 26):
        cli(f"config set snooze {minutes}")
    assert len(list((home / "snapshots").glob("0*.json"))) == 20


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links and file modes")
def test_a_write_follows_a_symlink_and_is_private(cli, home, tmp_path):
    home.mkdir()
    (real := tmp_path / "dotfiles.json").write_text("{}")
    (home / "settings.json").symlink_to(real)
    cli("config set snooze 5m")
    cli("pause")
    assert (home / "settings.json").is_symlink()
    assert json.loads(real.read_text())["snooze"] == "5m"
    assert {os.stat(each).st_mode & 0o077 for each in home.rglob("*")} == {0}


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell")
def test_edit_opens_the_editor_and_checks_the_result(cli, monkeypatch):
    monkeypatch.setenv("VISUAL", 'sh -c \'echo "{\\"snoze\\": 5}" > "$0"\'')
    assert "Did you mean snooze" in cli("config edit").err


def test_the_editor_is_a_shell_command_and_the_path_is_not(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("TRAYNOTIFY_HOME", str(tmp_path / "$HOME & `x` 'y"))
    (edited := tmp_path / "edited.json").write_text('{"snooze": "7m"}')
    monkeypatch.setenv("VISUAL", f'{"type" if sys.platform == "win32" else "cat"} "{edited}" >')
    assert cli("config edit").code == 0
    assert cli("config get snooze").out == "7m\n"
    monkeypatch.setenv("VISUAL", "'unclosed")
    assert cli("config edit").refused("EDITOR", "settings.json")


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_a_relative_xdg_folder_counts_as_none(cli, monkeypatch, tmp_path):
    monkeypatch.delenv("TRAYNOTIFY_HOME")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", "relative")
    assert cli("config path").out == f"{tmp_path}/.config/traynotify/settings.json\n"


def test_a_number_that_cannot_be_written_back_is_refused_before_it_spoils_the_file(cli, home):
    write_settings(home, typed := '{"mine": 1e999}')
    assert '"1e999" is not a number' in cli("config set snooze 8m").err
    assert (home / "settings.json").read_text() == typed
