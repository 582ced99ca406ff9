"""Only the user's own browser gets in."""

import re
import time

import pytest

from tests.window.visitor import ACCESS, setting
from traynotify.app.client import is_running
from traynotify.store.files import MIB
from traynotify.window.access import TOKEN_SECONDS, Access
from traynotify.window.app import create_app

COOKIE = f"{ACCESS.cookie_name}={ACCESS.cookie}"
OURS = {"Host": ACCESS.host, "Origin": ACCESS.origin, "Cookie": COOKIE}
STRANGERS = {
    "no cookie": {"Cookie": None},
    "a wrong cookie": {"Cookie": f"{ACCESS.cookie_name}=é{ACCESS.cookie}"},
    "another server's cookie": {"Cookie": f"{ACCESS.cookie_name}={Access(1, 'other').cookie}"},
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


def send(app, method, path, changes=None, **options):
    headers = {name: value for name, value in (OURS | (changes or {})).items() if value}
    return app.test_client(use_cookies=False).open(path, method=method, headers=headers, **options)


def enter(app, link, **changes):
    return send(app, "GET", link.removeprefix(ACCESS.origin), {"Cookie": None} | changes)


@pytest.mark.parametrize("stranger", STRANGERS)
def test_every_route_refuses(app, home, stranger):
    for method, path in every_route(app):
        assert send(app, method, path, STRANGERS[stranger]).status_code == 403, (method, path)
    assert not home.exists()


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


def test_every_route_refuses_a_body_over_a_mebibyte(app, home):
    for method, path in every_route(app):
        assert send(app, method, path, data=b"x" * (MIB + 1)).status_code == 413, (method, path)
    assert not home.exists()


def test_a_token_buys_one_strict_cookie_once(app):
    link = ACCESS.link("sleep")
    first = enter(app, link)
    assert first.headers["Set-Cookie"] == f"{COOKIE}; HttpOnly; Path=/; SameSite=Strict"
    assert "url=/sleep" in first.text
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
    assert "url=/today" in enter(app, ACCESS.link("/example.test")).text


@pytest.mark.parametrize("path", ["/today/answer", "/sleep/answer", "/sleep/shift/move"])
@pytest.mark.parametrize("command", ["check.trust", "forward.list", "data.erase", "delete", ""])
def test_a_button_cannot_name_another_command(visitor, path, command):
    assert visitor.post(path, do=command).status == 400
