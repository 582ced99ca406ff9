"""Runs the examples in docs/checks.md, as they stand on the page. Servers are on loopback."""

import http.server
import os
import re
import shlex
import socketserver
import subprocess
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import yaml

from tests import needs
from tests.features.checks.user import posix_only

PAGE = (Path(__file__).parents[3] / "docs" / "checks.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r"^### ([^\n]+)\n.*?```yaml\n(.*?)```", PAGE, re.MULTILINE | re.DOTALL))
FIRST_FILE = re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1]


@pytest.fixture
def user(user, monkeypatch):
    """The working folder is also the home folder, and no proxy stands before loopback."""
    monkeypatch.setenv("HOME", str(user.folder))
    for name in [name for name in os.environ if re.search("_proxy$|^XDG_", name, re.IGNORECASE)]:
        monkeypatch.delenv(name)
    return user


@pytest.fixture
def program(user, monkeypatch):
    """Puts a program that prints this text first on the PATH."""
    monkeypatch.setenv("PATH", f"{user.folder}{os.pathsep}{os.environ['PATH']}")

    def write(name, output):
        (user.folder / name).write_text(f"#!/bin/sh\ncat <<'END'\n{output}\nEND\n")
        (user.folder / name).chmod(0o700)

    return write


def example(title, server=None):
    text = EXAMPLES[title]
    if server:
        text = re.sub(r"(http|imap)s://[\w.]+", rf"\1://127.0.0.1:{server.server_address[1]}", text)
    assert "example.com" not in text
    (entry,) = yaml.safe_load(text)
    return entry


@contextmanager
def serving(handler):
    with socketserver.TCPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class Site(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response_only(self.server.status)
        self.end_headers()


class Mailbox(socketserver.StreamRequestHandler):
    """As much IMAP as it takes to log in and count."""

    def handle(self):
        self.wfile.write(b"* OK ready\r\n")
        for line in self.rfile:
            tag, request = line.decode().strip().split(" ", 1)
            data = {
                "CAPABILITY": "* CAPABILITY IMAP4rev1\r\n",
                "LOGIN NAME PASSWORD": "",
                "STATUS INBOX (UNSEEN)": f"* STATUS INBOX (UNSEEN {self.server.unread})\r\n",
                "LOGOUT": "* BYE\r\n",
            }.get(request)
            self.wfile.write(
                f"{data or ''}{tag} {'NO' if data is None else 'OK'} done\r\n".encode()
            )


def test_every_example_is_free_of_lint(user):
    assert len(EXAMPLES) == 6
    user.file.write_text("health:\n" + "".join(EXAMPLES.values()))
    assert user.check("lint").code == 0


def test_the_table_of_conditions(user):
    rows = re.findall(r"^\| `(.+?)` \| `(.+?)` \|(?: `(.+?)`)? \|.*\|$", PAGE, re.MULTILINE)
    assert len(rows) == 10
    user.write(
        *(
            user.printing(f"{level}{n}", output, alert=condition.replace("\\|", "|"))
            for n, (condition, *outputs) in enumerate(rows)
            for level, output in zip(("action", "ok"), outputs, strict=True)
        )
    )
    assert [name for name, each in user.results().items() if each["level"] != name[:-1]] == []


def test_the_simulation(user):
    user.file.write_text(FIRST_FILE)
    command, shown = re.search(
        r"```console\n\$ traynotify (.*?)\n(.*?)```", PAGE, re.DOTALL
    ).groups()
    assert "".join(user.traynotify(*shlex.split(command)).out.splitlines(True)[1:-1]) == shown


@posix_only
def test_the_first_file(user, program):
    user.file.write_text(FIRST_FILE)
    for unread, version, disk, said in [
        (0, "1.0", " 40%", "HEARTBEAT_OK"),
        (2, "1.1", " 96%", "NEEDS ATTENTION: inbox: 2 unread; version: 1.1; disk: 96%"),
    ]:
        program("mail-count", f'{{"unread": {unread}}}')
        program("df", f"Use%\n{disk}")
        (user.folder / "VERSION").write_text(f"{version}\n")
        assert user.check("--brief")[1:] == (f"{said}\n", "")
    assert (user.folder / ".heartbeat-cache/version.txt").read_text() == "1.1"


@posix_only
def test_disk_space(user, program):
    summary = user.result(example("Disk space") | {"warn": ">= 0"})[1]
    assert re.fullmatch(r"The disk is \d+% full", summary)
    program("df", "Filesystem 1024-blocks Used Available Capacity Mounted on\n/dev/a 9 8 1 96% /")
    assert user.result(example("Disk space")) == ("critical", "The disk is 96% full")


@posix_only
def test_a_web_site(user):
    needs.programs("curl")
    with serving(Site) as server:
        entry, server.status = example("A web site", server), 200
        assert user.result(entry) == ("ok", None)
        server.status = 503
        assert user.result(entry) == ("critical", "The site answers with 503")
        server.RequestHandlerClass = socketserver.BaseRequestHandler  # it hangs up
        assert user.result(entry)[0] == "error"


@posix_only
def test_unread_mail(user):
    needs.programs("curl")
    login = re.search(r"`(machine .*?)`", PAGE)[1].replace("mail.example.com", "127.0.0.1")
    (user.folder / ".netrc").write_text(f"{login}\n")
    with serving(Mailbox) as server:
        entry, server.unread = example("Unread mail", server), 0
        assert user.result(entry) == ("ok", None)
        server.unread = 12
        assert user.result(entry) == ("action", "12 unread")
        (user.folder / ".netrc").write_text(f"{login}-is-wrong\n")
        assert user.result(entry)[0] == "error"


@posix_only
def test_unpushed_git_work(user):
    needs.programs("git")
    git = "git -C project -c user.name=Test -c user.email=test@example.com"
    clone = "git init -q --bare origin && git clone -q origin project"
    subprocess.run(f"{clone} && {git} commit -q --allow-empty -m one", shell=True, check=True)
    assert user.result(example("Unpushed git work")) == ("action", "Commits not pushed: 1")
    subprocess.run(f"{git} push -q origin HEAD", shell=True, check=True)
    assert user.result(example("Unpushed git work")) == ("ok", None)


@posix_only
def test_a_stale_file(user):
    entry, backup = example("A stale file"), user.folder / "backups/latest.tar"
    assert user.result(entry)[0] == "error"
    backup.parent.mkdir()
    backup.touch()
    for hours, level in [(25, "ok"), (27, "warn")]:
        os.utime(backup, (time.time() - hours * 3600,) * 2)
        assert user.result(entry)[0] == level


@posix_only
def test_a_changed_value(user):
    (user.folder / "project").mkdir()
    for version, result in [("1", ("ok", None)), ("2", ("action", "The version is now 2"))]:
        (user.folder / "project/VERSION").write_text(version)
        assert user.result(example("A changed value")) == result
