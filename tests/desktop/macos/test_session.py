"""Opening files and links, through a stand-in for /usr/bin/open."""

import sys

import pytest

from traynotify.core.errors import UserError

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
OPEN = """#!/bin/sh
case "$1" in *.json) echo "No application knows how to open it" >&2; exit 1;; esac
printf '%s\\n' "$@" > opened
"""


@pytest.fixture
def opened(mac, listener, tmp_path, monkeypatch):
    from traynotify.desktop.macos import session

    monkeypatch.chdir(tmp_path)
    (tmp_path / "open").write_text(OPEN)
    (tmp_path / "open").chmod(0o755)
    monkeypatch.setattr(session, "OPEN", tmp_path / "open")

    def opened(path):
        session.MacDesktop(listener, tmp_path).open_path(path)
        return (tmp_path / "opened").read_text().splitlines()

    return opened


def test_a_link_is_passed_on_and_a_name_is_never_an_option(opened, tmp_path):
    assert opened("http://localhost/?a=b") == ["http://localhost/?a=b"]
    assert opened("-a") == [str(tmp_path / "-a")]


def test_a_file_that_no_app_claims_opens_in_the_text_editor(opened, tmp_path):
    (tmp_path / "settings.json").touch()
    assert opened("settings.json") == ["-t", str(tmp_path / "settings.json")]


def test_a_failure_gives_the_reason(opened):
    with pytest.raises(UserError, match="No application knows"):
        opened("missing.json")


@pytest.mark.parametrize("app", ["/Applications/Firefox.app", None])
def test_the_window_opens_in_the_app_that_takes_links(opened, mac, tmp_path, monkeypatch, app):
    from traynotify.desktop.macos import browser

    monkeypatch.setattr(browser, "OPEN", tmp_path / "open")
    mac.apps_by_scheme = {"http": app}
    browser.open_page(page := tmp_path / "window.html")
    choice = ["-a", app] if app else []
    assert (tmp_path / "opened").read_text().splitlines() == [*choice, str(page)]
