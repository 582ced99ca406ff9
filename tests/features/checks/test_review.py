"""check trust, rollback, lint and simulate, at a terminal with no app running."""

import io

import pytest

from traynotify.app.client import call
from traynotify.core.errors import UserError
from traynotify.features.checks import cli_review as checks_review
from traynotify.features.checks.file.lint import has_secret
from traynotify.features.checks.watcher import CheckNow

DISK = {"name": "disk", "command": "echo ran> ran.txt", "warn": "> 80", "cooldown": "1h"}


def is_trusted(user):
    return user.check("status", "--json").json["trusted"]


@pytest.fixture
def answer(monkeypatch):
    monkeypatch.setattr(checks_review, "has_terminal", lambda: True)
    return lambda text: monkeypatch.setattr("sys.stdin", io.StringIO(f"{text}\n"))


def test_trust_shows_every_command_and_destination_and_runs_none(user):
    hidden = {"name": "off", "command": "one\x1b[2K\u202e\r\ntwo $TOKEN", "enabled": False}
    user.write(DISK | {"precheck": "cheap", "env": "all", "route": "phone"}, hidden)
    code, out, err = user.check("trust")
    for shown in ("$ cheap", "$ echo ran> ran.txt", "all of your variables", "phone", "latest.md"):
        assert shown in out
    assert "$ one\\x1b[2K\\u202e\\r\n    $ two $TOKEN\n    Variables: TOKEN" in out
    assert (code, "--yes" in err, is_trusted(user)) == (1, True, False)
    assert list(user.folder.iterdir()) == [user.file]


@pytest.mark.parametrize(("typed", "trusted"), [("", False), ("n", False), ("y", True)])
def test_only_a_yes_trusts(user, answer, typed, trusted):
    user.write(DISK)
    answer(typed)
    user.check("trust")
    assert is_trusted(user) == trusted


def test_an_edit_between_showing_and_the_yes_is_not_trusted(user, answer, monkeypatch):
    user.write(DISK)
    monkeypatch.setattr(
        "traynotify.features.checks.cli_review.confirm",
        lambda *_, **__: user.write(DISK | {"command": "x"}) or 1,
    )
    code, _out, err = user.check("trust")
    assert (code, "changed after it was shown" in err, is_trusted(user)) == (1, True, False)


@pytest.mark.parametrize(
    ("edit", "settings", "trusted"),
    [
        ({"command": "other"}, {}, False),
        ({"precheck": "other"}, {}, False),
        ({"env": ["TOKEN"]}, {}, False),
        ({"route": "phone"}, {}, False),
        ({"name": "other"}, {}, False),
        ({}, {"env": {"PATH": "."}}, False),
        ({}, {"output": "notes.md"}, False),
        ({}, {"output": "off"}, True),
        ({"warn": "> 70", "every": "1h", "summary": "full"}, {}, True),
    ],
    ids=str,
)
def test_trust_is_bound_to_commands_and_destinations(user, edit, settings, trusted):
    user.write(DISK)
    user.check("trust", "--yes")
    user.write(DISK | edit, **settings)
    assert is_trusted(user) == trusted


def test_trust_marks_what_changed_and_finds_the_file_from_any_folder(user, monkeypatch):
    user.write(DISK, DISK | {"name": "same"})
    user.check("trust", "--yes")
    user.write(DISK | {"command": "x"}, DISK | {"name": "same"}, DISK | {"name": "more"})
    monkeypatch.chdir(user.folder.parent)
    lines = user.check("trust").out.splitlines()
    assert {"  disk (changed)", "  same", "  more (new)"} <= set(lines)


def test_damaged_trust_trusts_nothing_until_it_is_given_again(user, home):
    user.write(DISK)
    user.check("trust", "--yes")
    (home / "trust.json").write_text("{")
    assert "check trust" in user.check("status").err
    assert not is_trusted(user)
    user.check("trust", "--yes")
    assert is_trusted(user)


def test_status_and_untrust(user):
    nothing = {"file": None, "trusted": False, "checks": []}
    user.write(DISK)
    user.check("--config", user.file, "trust", "--yes")
    unknown = dict.fromkeys(("level", "summary", "last_run", "next_run"))
    assert user.check("status", "--json").json == {
        "file": str(user.file.resolve()),
        "trusted": True,
        "checks": [{"name": "disk", "type": "health", **unknown}],
    }
    with pytest.raises(UserError, match="not running"):
        call(CheckNow())
    user.check("untrust")
    assert user.check("status", "--json").json == nothing


def test_rollback_goes_back_a_version_at_a_time_and_keeps_each_that_it_replaces(user):
    versions = [f"health:\r\n- {{name: a, command: v{n}}}".encode("utf-16") for n in range(2)]
    for content in (versions[0], versions[1], versions[1]):
        user.file.write_bytes(content)
        user.check("trust", "--yes")
    user.file.write_bytes(b"broken: [")
    for wanted in reversed(versions):
        assert user.check("rollback").code == 0
        assert (user.file.read_bytes(), is_trusted(user)) == (wanted, True)
    assert (user.check("rollback").code, user.file.read_bytes()) == (1, versions[0])
    kept = [path.read_bytes() for path in sorted(user.folder.glob("*.replaced-*"))]
    assert kept == [b"broken: [", versions[1]]


def test_rollback_never_restores_another_files_version(user):
    user.write(DISK | {"command": "first"})
    user.check("trust", "--yes", "--config", user.file.rename("other.yaml"))
    user.write(DISK)
    assert "no longer run" in user.check("trust", "--yes").out
    assert user.check("rollback").code == 1


def test_erase_leaves_no_trusted_version_behind(user, home):
    user.write(DISK)
    user.check("trust", "--yes")
    user.traynotify("erase", "--yes")
    assert (list(home.rglob("*.json")), user.file.exists()) == ([], True)


def test_lint_points_things_out_and_repeats_no_secret(user):
    user.write(
        DISK,
        DISK | {"name": "a", "warn": None},
        DISK | {"name": "b", "command": "login --password=hunter22"},
        DISK | {"name": "c", "cooldown": None},
        DISK | {"name": "d", "route": "nowhere"},
    )
    found = [(each["name"], each["kind"]) for each in user.check("lint", "--json").json["findings"]]
    kinds = ["no_condition", "inline_secret", "no_cooldown", "unknown_route"]
    assert found == list(zip("abcd", kinds, strict=True))
    code, out, _err = user.check("lint")
    assert (code, out.count(", line "), "hunter22" in out) == (2, 4, False)


@pytest.mark.parametrize(
    "command",
    [
        "curl -H 'Authorization: Bearer {}' x",
        "curl https://me:{}@example.com",
        "curl -u me:{} x",
        "curl 'x?api_key={}'",
        "GH_TOKEN={} gh api",
        'tool --token "{}"',
    ],
)
def test_a_secret_is_told_from_a_variable(command):
    assert has_secret(command.format("s3cr3tvalue"))
    assert not has_secret(command.format("$TOKEN"))


def test_simulate_runs_and_writes_nothing(user, home):
    user.write(DISK)
    (user.folder / "day.txt").write_text("# a day\n\n9:00 disk: 85%\n", encoding="utf-16")
    played = user.check("simulate", "--samples", "day.txt", "9:30 disk: 1", "--json").json
    assert [(each["at"][11:16], each["event"], each["summary"]) for each in played["events"]] == [
        ("09:00", "shown", "85%"),
        ("09:30", "cleared", None),
    ]
    assert "10:00  disk  warn" in user.check("simulate").out
    assert (len(list(user.folder.iterdir())), home.exists()) == (2, False)


@pytest.mark.parametrize(
    ("step", "fix"),
    [("9:00 dsk: 1", "Did you mean disk?"), ("soon disk: 1", "not a time"), ("", "not a step")],
)
def test_a_bad_step_is_explained(user, step, fix):
    user.write(DISK)
    code, _out, err = user.check("simulate", step)
    assert (code, fix in err) == (1, True)
