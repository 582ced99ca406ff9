"""`traynotify forward`, as a user types it."""

import io
import json
import stat
import sys

import pytest

from tests.features.forwarding import SECRET
from traynotify.cli.main import run
from traynotify.features.forwarding.routes import describe, fingerprint
from traynotify.store.paths import find_folders

ADDRESS = f"jsons://example.org/{SECRET}"
"""Only ever examined."""


@pytest.fixture
def cli(monkeypatch, capsys):
    """Returns the exit code and all output, in which the secret must never be."""

    def type_in(line, given=b""):
        given = given.encode() if isinstance(given, str) else given
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given)))
        code, output = run(line.split()), "".join(capsys.readouterr())
        assert SECRET not in output
        return code, output

    return type_in


def test_add_shows_what_and_where_and_sends_nothing(cli, inbox, home):
    code, output = cli("forward add mail --send alerts,water --when away", inbox.address)
    assert code == 1
    assert output.splitlines() == [
        "The new route mail:",
        "  To: E-Mail (127.0.0.1)",
        "  Recipients: me@example.org",
        "  Sends: every check's alerts, with the output that they quote; the reminder water",
        "  When: only while you are away",
        "Error: Nothing was added. To add this route, add --yes.",
    ]
    assert not (home / "routes.json").exists()
    assert cli("forward add mail --yes", inbox.address)[0] == 0
    assert inbox.mails == []
    assert cli("forward test mail") == (0, "The test was sent.\n")
    assert inbox.mails[0]["Subject"] == "A test from traynotify"


@pytest.mark.parametrize(("answer", "added"), [("y", True), ("n", False), ("", False)])
def test_on_a_terminal_it_asks(cli, home, monkeypatch, answer, added):
    monkeypatch.setattr("traynotify.features.forwarding.cli.has_terminal", lambda: True)
    monkeypatch.setattr("traynotify.cli.terminal.secrets.has_terminal", lambda: True)
    monkeypatch.setattr("click.termui.hidden_prompt_func", lambda _prompt: ADDRESS)
    cli("forward add phone", f"{answer}\n")
    assert (home / "routes.json").exists() == added


def test_a_failed_test_says_why(cli, web):
    web.status = 404
    cli("forward add hook --yes", f'"{web.address}"\r\n'.encode("utf-16"))
    code, output = cli("forward test hook")
    assert (code, web.paths) == (1, [f"/{SECRET}"])
    assert "status 404" in output


@pytest.mark.parametrize(
    ("line", "given", "message"),
    [
        (f"add phone {ADDRESS}", "", "leave the address out"),
        (f"add phone --env={ADDRESS}", "", "leave the address out"),
        (f"remove me:{SECRET}@host", "", "A route's name"),
        ("add phone", "", "No address was given"),
        ("add phone", f"nonsense://{SECRET}", "no address that Apprise knows"),
        ("add phone", f"{ADDRESS}\n{ADDRESS}", "no address that Apprise knows"),
        ("add phone --env NO_SUCH_URL", "", "NO_SUCH_URL is not set"),
        ("add phone --send alert", ADDRESS, "Did you mean alerts?"),
        ("add phone --when away --escalate-after 5m", ADDRESS, "Leave one of them out"),
        ("add phone --escalate-after 0", ADDRESS, "from 1 second"),
        ("test phone", "", "There is no route phone"),
    ],
)
def test_mistakes_are_named_without_the_address(cli, line, given, message):
    code, output = cli(f"forward {line}", given)
    assert code == 1
    assert message in output


def test_without_apprise_it_says_how_to_get_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "apprise", None)
    assert ".[forward]" in cli("forward add phone --yes", ADDRESS)[1]


def test_no_command_shows_the_address_and_erase_removes_it(cli, home):
    cli("forward add phone --yes --escalate-after 90", ADDRESS)
    for line in ("status", "status --json", "export", "export --format csv", "config get"):
        assert cli(line)[1]
    (listed,) = json.loads(cli("forward list --json")[1])["routes"]
    assert (listed["to"], listed["escalate_after"]) == ("Webhook (example.org)", "1h30m")
    cli("erase --yes")
    assert not (home / "routes.json").exists()


def test_a_damaged_file_is_neither_quoted_nor_overwritten(cli, home):
    home.mkdir()
    content = json.dumps({"routes": {"a": {"when": SECRET}}})
    (home / "routes.json").write_text(content)
    assert "is damaged" in cli("forward add phone --yes", ADDRESS)[1]
    assert (home / "routes.json").read_text() == content
    assert describe(find_folders(), "a") is None


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_only_the_user_can_read_the_file(cli, home, web):
    cli("forward add phone --yes", web.address)
    assert stat.S_IMODE((home / "routes.json").stat().st_mode) == 0o600
    (home / "routes.json").chmod(0o644)
    assert "chmod 600" in cli("forward test phone")[1]
    assert web.requests == []


def test_the_fingerprint_follows_the_destination_alone(cli, home, monkeypatch):
    folders, prints = find_folders(), []
    assert (describe(folders, "phone"), fingerprint(folders, "phone")) == (None, None)
    for options, address in (("", ADDRESS), ("--when away", ADDRESS), ("", f"{ADDRESS}2")):
        cli(f"forward add phone --yes {options}", address)
        prints.append(fingerprint(folders, "phone"))
    assert prints[0] == prints[1] != prints[2]
    file = home / "routes.json"
    file.write_text(file.read_text().replace(f"{SECRET}2", f"{SECRET}3"))
    assert fingerprint(folders, "phone") not in prints
    monkeypatch.setenv("PHONE_URL", ADDRESS)
    cli("forward add phone --yes --env PHONE_URL")
    with_variable = fingerprint(folders, "phone")
    monkeypatch.delenv("PHONE_URL")
    assert fingerprint(folders, "phone") == with_variable
    assert describe(folders, "phone").endswith("in the variable PHONE_URL")
