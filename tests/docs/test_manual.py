"""The manual is true: its examples run, its tables are whole, and its links lead somewhere."""

import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests import needs
from tests.app.bench import Bench
from tests.core.playing import BERLIN
from tests.running import TRAYNOTIFY, without_desktop
from traynotify.cli.main import traynotify
from traynotify.core.settings.editing import member_at
from traynotify.core.settings.reading import read_settings
from traynotify.core.settings.schema import dotted_keys

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# The pages on checks, tasks, forwarding and the window are run by those parts' own tests.
RUN_HERE = [
    "README",
    "docs/calendar",
    "docs/breaks",
    "docs/commands",
    "docs/languages",
    "docs/privacy",
    "docs/reminders",
    "docs/settings",
    "docs/sleep",
    "docs/timing",
]


def page(name):
    return (ROOT / f"{name}.md").read_text(encoding="utf-8")


def blocks(name, kind):
    return re.findall(rf"^```{kind} ?(\S*)\n(.*?)^```", page(name), re.M | re.S)


def shell(line):
    needs.programs("bash")
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    return subprocess.run(
        ["bash", "-c", line],
        env=without_desktop(PATH=path),
        capture_output=True,
        text=True,
        timeout=60,
    ).stdout


@pytest.mark.parametrize("name", RUN_HERE)
def test_each_command_prints_what_the_page_shows(name, cli, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    Bench(monkeypatch, "14:00", BERLIN).serve_commands(monkeypatch)
    for file, content in filter(all, [*blocks(name, "json"), *blocks(name, "text")]):
        Path(file).write_text(content, encoding="utf-8")
    examples = [
        each for _, block in blocks(name, "console") for each in block.split("$ traynotify ")[1:]
    ]
    assert examples
    for example in examples:
        line, _, shown = example.partition("\n")
        result = cli(line)
        assert re.fullmatch(
            re.escape(shown).replace(re.escape("...\n"), ".*"), result.out + result.err, re.S
        ), result


def test_the_sample_settings_are_good():
    assert (
        read_settings(json.loads(dict(blocks("docs/settings", "json"))["settings.json"]))[1] == []
    )


def test_every_setting_is_listed_with_its_default():
    listed = dict(re.findall(r"^\| `([\w.]+)` \| (?:`(.*?)` )?\|", page("docs/settings"), re.M))
    defaults = {key: member_at(tuple(key.split("."))).default for key in dotted_keys("NAME")}
    assert listed == {
        key: json.dumps(value).strip('"') if value not in (None, ()) else ""
        for key, value in defaults.items()
    }


def test_every_command_is_listed():
    assert [
        name for name in traynotify.list_commands(None) if f"`{name}" not in page("docs/commands")
    ] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text(encoding="utf-8")
    ):
        file = path.parent / target if target else path
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
            ]


def test_the_waybar_and_key_snippets_work(launch, cli):
    needs.programs("jq")
    launch({"hours": "00:00-24:00"}).ready()
    bar = json.loads("{" + dict(blocks("docs/commands", "json"))["waybar"] + "}")[
        "custom/traynotify"
    ]
    keys = re.findall(r"exec (.*)", dict(blocks("docs/commands", "text"))["sway"])
    for line in (bar["on-click-right"], *keys):
        assert cli(shlex.join(shlex.split(line)[1:])).code == 0
    reader, _, drawing = bar["exec"].partition(" | ")
    with subprocess.Popen([*TRAYNOTIFY, *reader.split()[1:]], stdout=subprocess.PIPE) as events:
        status = json.loads(events.stdout.readline())
        events.kill()
    alerted = status | {"alerts": [{"name": "disk", "text": "Disk full"}]}
    calm, alert = (
        json.loads(shell(f"echo {shlex.quote(json.dumps(each))} | {drawing}"))
        for each in (status, alerted)
    )
    assert (calm["text"][:12], calm["class"]) == ("Paused until", ["paused"])
    assert (alert["text"][:18], alert["class"]) == ("Disk full · Paused", ["paused", "alert"])


@pytest.mark.skipif(sys.platform != "linux", reason="needs bash 4.4 or newer")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [("sno", "snooze"), ("sleep goodn", "goodnight"), ("config set hold.del", "hold.delay")],
)
def test_completion_in_bash(typed, offered):
    (start_up,) = re.findall(r"\| bash \| `(.*)` \|", page("docs/commands"))
    words = f"COMP_WORDS=(traynotify {typed}); COMP_CWORD={len(typed.split())}"
    assert (
        shell(f'{start_up}; {words}; _traynotify_completion traynotify; echo "${{COMPREPLY[@]}}"')
        == f"{offered}\n"
    )
