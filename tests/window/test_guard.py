"""Only the user's own browser gets in."""

import re
import time

import pytest

from tests.window.browsing import neighbour, see
from tests.window.visitor import ACCESS, choose, setting
from traynotify.app.client import is_running
from traynotify.store.files import MIB
from traynotify.window.app import create_app
from traynotify.window.server.access import COOKIE_NAME, TOKEN_SECONDS, Access

COOKIE = f"{COOKIE_NAME}={ACCESS.cookie}"
OURS = {"Host": ACCESS.host, "Origin": ACCESS.origin, "Cookie": COOKIE}
STRANGERS = {
    "no cookie": {"Cookie": None},
    "a wrong cookie": {"Cookie": f"{COOKIE_NAME}=é{ACCESS.cookie}"},
    "another server's cookie": {"Cookie": f"{COOKIE_NAME}={Access(1, 'other').cookie}"},
    "another host": {"Host": f"example.test:{ACCESS.port}"},
    "localhost": {"Host": f"localhost:{ACCESS.port}"},
    "another origin": {"Origin": "https://example.test"},
    "another port's origin": {"Origin": "http://127.0.0.1:8000"},
    "no origin to speak of": {"Origin": "null"},
    "a picture in another port's page": {"Origin": None, "Sec-Fetch-Site": "same-site"},
}


def every_route(app):
    examples = {"filename": "window.css", "night": "2026-01-01", "form": "json"}
    examples |= {"day": "2026-01-01", "drink_id": "0", "name": "merge"}
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<(?:[^>]*:)?(\w+)>", lambda found: examples[found[1]], rule.rule)
        yield from ((method, path) for method in rule.methods)
    yield "GET", "/no/such/page"


def send(app, method, path, changes=None, under=ACCESS.path, **options):
    headers = {name: value for name, value in (OURS | (changes or {})).items() if value}
    return app.test_client(use_cookies=False).open(
        under + path, method=method, headers=headers, **options
    )


def enter(app, link, **changes):
    return send(app, "GET", link[link.index("/enter") :], {"Cookie": None} | changes)


@pytest.mark.parametrize("stranger", STRANGERS)
def test_every_route_refuses(app, home, stranger):
    for method, path in every_route(app):
        assert send(app, method, path, STRANGERS[stranger]).status_code == 403, (method, path)
    assert not home.exists()


@pytest.mark.parametrize("under", ["", Access(1, "other").path, ACCESS.path + "0", "/é"])
def test_the_cookie_opens_nothing_without_the_secret_path(app, under):
    for method, path in every_route(app):
        response = send(app, method, path, under=under)
        assert response.status_code == 403, (method, path)
        assert ACCESS.path not in f"{response.headers}{response.text}"


def test_another_local_server_is_sent_neither_the_cookie_nor_the_path(browser, served):
    with browser.new_page() as page, neighbour(served) as next_door:
        page.goto(served.link("history"), wait_until="commit")
        page.wait_for_url(f"{served.root}/history")
        page.evaluate(f"location.assign('{next_door}/history/export.json')")
        see(page, "Next door")


def test_text_that_looks_like_an_address_is_left_as_it_is(app):
    choose({"reminders.water.message": 'see href="/here"'})
    page = send(app, "GET", "/settings/reminder?name=water").text
    assert "see href=&#34;/here&#34;" in page


def test_the_same_requests_pass_for_the_user_under_a_strict_policy(app):
    for method, path in every_route(app):
        response = send(app, method, path)
        assert response.status_code != 403, (method, path)
        assert response.status_code < 500, (method, path)
        policy = response.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        response.close()
    assert not is_running()  # an empty request starts nothing,
    assert setting("tasks.folder") is None  # and makes no folder


def test_only_the_user_keeps_the_server_alive():
    visits = []
    app = create_app(ACCESS, lambda: visits.append(True))
    send(app, "GET", "/alive", {"Cookie": None})
    assert not visits
    send(app, "GET", "/alive")
    assert visits


def test_a_post_must_name_its_origin(app):
    assert send(app, "POST", "/today/drink", {"Origin": None}).status_code == 403


def test_every_route_refuses_a_body_over_its_limit(app, home):
    for method, path in every_route(app):
        size = 65 * MIB if (method, path) == ("POST", "/history/import") else MIB
        assert send(app, method, path, data=b"x" * (size + 1)).status_code == 413, (method, path)
    assert not home.exists()


def test_a_token_buys_one_strict_cookie_once(app):
    link = ACCESS.link("sleep")
    first = enter(app, link)
    assert first.headers["Set-Cookie"] == f"{COOKIE}; HttpOnly; Path={ACCESS.path}; SameSite=Strict"
    assert f"url={ACCESS.path}/sleep" in first.text
    again = enter(app, link)
    assert (again.status_code, again.headers.get("Set-Cookie")) == (403, None)
    assert "traynotify open" in again.text


def test_a_token_under_another_host_is_refused_and_not_spent(app):
    link = ACCESS.link("today")
    assert enter(app, link, Host="example.test").status_code == 403
    assert enter(app, link).status_code == 200


def test_a_token_of_another_key_or_an_altered_one_is_refused(app):
    assert enter(app, Access(ACCESS.port, "other").link("today")).status_code == 403
    assert enter(app, ACCESS.link("today").replace("token=", "token=9")).status_code == 403


def test_an_unused_token_expires(app, monkeypatch):
    link, later = ACCESS.link("today"), time.time() + TOKEN_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert enter(app, link).status_code == 403


def test_a_link_leads_only_to_our_own_pages(app):
    assert f"url={ACCESS.path}/today" in enter(app, ACCESS.link("/example.test")).text


@pytest.mark.parametrize("path", ["/today/answer", "/sleep/answer", "/sleep/shift/move"])
@pytest.mark.parametrize("command", ["check.trust", "forward.list", "data.erase", "delete", ""])
def test_a_button_cannot_name_another_command(visitor, path, command):
    assert visitor.post(path, do=command).status == 400
