"""Files and `--json` outputs of each released format version. Later versions must read and match them.

Never change a file under `v1`. A new version gets a folder of its own.
"""

import hashlib
import json
import os
import shutil
from pathlib import Path

import click
import msgspec
import pytest

from tests.running import in_a_process
from traynotify.app.inventory import own_files
from traynotify.cli.main import traynotify
from traynotify.features.checks.file.nodes import Tree
from traynotify.features.checks.monitor import Monitor
from traynotify.features.forwarding.ledger import Ledger
from traynotify.features.tasks.memory import Memory
from traynotify.store.encoding import Encodings
from traynotify.store.history import layout
from traynotify.store.journal import Entries
from traynotify.store.paths import find_folders
from traynotify.store.versioned import VersionedFile

V1 = Path(__file__).with_name("v1")
CALENDARS_V1 = V1.with_name("calendars_v1")
OUTPUTS = json.loads((V1 / "outputs.json").read_text(encoding="utf-8"))
OUTPUTS |= json.loads(V1.with_name("added_outputs.json").read_text(encoding="utf-8"))
"""Those of commands that came after that release are taken on the same files."""
LIVE_OUTPUTS = json.loads((V1 / "live_outputs.json").read_text(encoding="utf-8"))
"""With the app running. A list there has one item, which stands for each."""


@pytest.fixture
def restored(home, at, monkeypatch):
    """The sample files, at the moment when their outputs were recorded."""
    shutil.copytree(V1 / "home", home)
    shutil.copytree(V1 / "inputs", home.with_name("inputs"))
    shutil.copy(V1 / "export.json", home.with_name("inputs"))
    shutil.copy(CALENDARS_V1 / "work.ics", home.with_name("inputs"))
    # Trust is bound to a path, so its seal is made here, by the recipe of version 1.
    trusted = [str(home / "heartbeat.yaml"), ["echo 85"], [False, [], []], [None, None]]
    seal = hashlib.sha256(json.dumps(trusted).encode()).hexdigest()
    for path in (each for each in home.rglob("*") if each.is_file()):
        text = path.read_text(encoding="utf-8").replace("@SEAL@", seal)
        path.write_text(
            text.replace("@HOME@/", json.dumps(f"{home}{os.sep}")[1:-1]), encoding="utf-8"
        )
        path.chmod(0o600)
    monkeypatch.chdir(home)
    at("2026-03-02 15:00")
    return home


def assert_holds(actual, expected, where="output"):
    """Keys may be added. "*" stands for what is no promise: a path, a sentence or a timing."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_holds(actual[key], value, f"{where}.{key}")
    elif isinstance(expected, list):
        assert len(actual) == len(expected), where
        for index, pair in enumerate(zip(actual, expected, strict=True)):
            assert_holds(*pair, f"{where}[{index}]")
    else:
        assert expected in ("*", actual), where


@pytest.mark.parametrize("command", OUTPUTS)
def test_the_output_still_matches(restored, cli, command, monkeypatch):
    for name in OUTPUTS[command].get("files", []):
        Path(shutil.copy(V1.parent / name, restored)).chmod(0o600)
        monkeypatch.setattr("traynotify.app.web.way_to", lambda *_: pytest.fail("no server is up"))
    for earlier in OUTPUTS[command].get("after", []):
        assert cli(earlier).code == 0
    result = cli(command)
    assert result.code == OUTPUTS[command]["exit"]
    assert_holds(result.json, OUTPUTS[command]["json"])


@pytest.mark.parametrize("command", LIVE_OUTPUTS)
def test_the_output_beside_a_running_app_still_matches(restored, launch, command):
    launch().ready()
    actual = in_a_process(*command.split()).json
    expected = {
        key: value * max(len(actual[key]), 1) if isinstance(value, list) else value
        for key, value in LIVE_OUTPUTS[command].items()
    }
    assert_holds(actual, expected)


def commands_with_json(command, path=""):
    if any("--json" in each.opts for each in command.params):
        yield path.strip()
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from commands_with_json(command.get_command(None, name), f"{path} {name}")


def test_every_json_output_has_a_sample():
    offered = sorted(commands_with_json(traynotify), key=len, reverse=True)
    sampled = {
        next(each for each in offered if line.startswith(f"{each} "))
        for line in OUTPUTS | LIVE_OUTPUTS
    }
    assert set(offered) - sampled == set()


def test_the_app_opens_every_file_without_a_word(restored, launch, cli):
    launch().ready()
    status = cli("status --json").json
    assert (status["problems"], status["warnings"], list(restored.rglob("*.damaged-*"))) == (
        [],
        [],
        [],
    )


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("checks.json", Monitor),
        ("forwarding.json", Ledger),
        ("journal.json", Entries),
        ("tasks.json", Memory),
    ],
)
def test_a_file_that_would_be_started_afresh_in_silence_opens_whole(restored, name, shape):
    file = VersionedFile(restored / name, shape)
    before = json.loads(file.path.read_bytes())
    del before["version"]
    assert_holds(json.loads(msgspec.json.encode(file.load())), before)


def test_a_month_stays_whole_when_a_new_kind_of_record_raises_the_format(cli, monkeypatch):
    cli("drink 300")
    before = cli("drinks")
    monkeypatch.setattr(layout, "VERSION", layout.VERSION + 1)
    after = cli("drinks")
    assert (after.out, after.err) == (before.out, "")


def test_the_caches_still_open():
    """Or else the launch after an upgrade would start the detector and the parser again."""
    caches = V1.with_name("caches_v1")
    tree = VersionedFile(caches / "checks-parsed.json", Tree).load()
    assert (tree.root.is_null, bool(tree.digest)) == (False, True)
    encodings = Encodings(caches, detector=lambda _content: pytest.fail("it was forgotten"))
    assert encodings.decode(Path("settings.json"), b"{}\n").text == "{}\n"


def test_the_export_still_imports(cli, at):
    assert cli("import", V1 / "export.json").code == 0
    assert_holds(cli("export").json, json.loads((V1 / "export.json").read_text(encoding="utf-8")))


def test_an_export_with_the_state_and_a_calendar_still_imports(cli, at):
    at("2026-03-02 20:10", "UTC")
    assert cli("import", V1.with_name("export_with_state.json")).code == 0
    status = cli("status --json").json
    assert (status["holds"], status["calendars"][0]["name"]) == (["paused", "quiet"], "work")
    assert cli("timer list --json").json[0]["name"] == "tea"
    assert [each["state"] for each in cli("day --json").json] == ["missed", "open"]


def test_stored_calendars_still_open_and_erase_knows_them(home, at, cli):
    shutil.copytree(CALENDARS_V1 / "home", home)
    (home / "calendars.json").chmod(0o600)
    assert set(own_files(find_folders())) == {each for each in home.rglob("*") if each.is_file()}
    times = OUTPUTS["calendar show --json"]["json"]
    shown = cli("calendar show --json")  # from the copy
    assert (shown.json, shown.err) == (times, "")
    (exported,) = cli("export").json["calendars"]  # from meetings.json
    assert_holds(exported, {"name": "work", "source": "127.0.0.1", **times})


def test_calendars_of_format_2_open_whole(home, at, cli):
    shutil.copytree(CALENDARS_V1.with_name("calendars_v2"), home)
    times = {"meetings": [], "days_off": ["2026-03-06"]}
    assert cli("calendar show --json").json == times  # from the copy
    (exported,) = cli("export").json["calendars"]  # from meetings.json
    assert_holds(exported, {"name": "holidays", "unticked_days": ["2026-03-05"], **times})


def test_erase_knows_every_file_but_the_users_own(restored):
    files = {path for path in restored.rglob("*") if path.is_file()}
    theirs = {restored / "heartbeat.yaml", restored / "scenario.json", *restored.glob("tasks/*")}
    assert files - set(own_files(find_folders())) == theirs


def test_time_at_the_computer_still_reads(restored, cli):
    shutil.copy(V1.with_name("month_with_screen.json"), restored / "history" / "2026-03.json")
    totals = {"minutes": 181, "longest_minutes": 55, "breaks": 3}
    assert cli("report --week --json").json["screen"] == totals
