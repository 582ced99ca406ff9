from datetime import UTC, datetime

import pytest

from tests.window import sample
from tests.window.browsing import chromium, serving, watched
from tests.window.visitor import ACCESS, Visitor
from traynotify.i18n import use_language
from traynotify.window.app import create_app
from traynotify.window.server.access import COOKIE_NAME


@pytest.fixture(scope="session")
def app():
    """One for all tests, so that each template is compiled once."""
    return create_app(ACCESS)


@pytest.fixture(autouse=True)
def own_login_entry(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    yield
    use_language("en")


@pytest.fixture
def visitor(app):
    app.extensions.pop("memory", None)
    return Visitor(app)


@pytest.fixture
def year(home):
    sample.fill(home, datetime.now(UTC), zone="UTC")


@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def server():
    with serving() as running:
        yield running


@pytest.fixture
def served(server):
    """How to reach a window that remembers nothing of an earlier test."""
    app, access = server
    app.extensions.pop("memory", None)
    return access


@pytest.fixture(scope="package")
def context(browser, server):
    """One for all tests, so that the scripts are fetched and compiled once."""
    _, access = server
    with browser.new_context(base_url=f"{access.root}/") as context:
        context.add_cookies(
            [{"name": COOKIE_NAME, "value": access.cookie, "url": f"{access.root}/"}]
        )
        yield context


@pytest.fixture
def tab(context, served):
    """A page of real Chromium on the test's home, as in `tab.goto("/today")`."""
    with watched(context.new_page()) as page:
        yield page
        page.request.get("alive")  # answered last, so that no request runs on into the next test
