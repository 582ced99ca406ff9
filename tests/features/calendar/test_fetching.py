"""Fetching, from servers that the tests start on loopback."""

import gzip
import socket
import time
import traceback
from base64 import b64encode
from datetime import datetime

import certifi
import pytest
import trustme

from tests.features.calendar.writing import TITLE, calendar, digest, hour, read, times
from traynotify.core.errors import UserError
from traynotify.features.calendar.fetching import Server, examine, fetch
from traynotify.features.calendar.model import MAX_BYTES, Validators

CONTENT = calendar(hour(":20260302T090000"))
GZIP = {"Content-Encoding": "gzip"}


def replying(*reply):
    return lambda request: request.reply(*reply)


def redirecting(address):
    return replying(302, b"", {"Location": address})


def failure(address, use=fetch, **options):
    with pytest.raises(UserError) as caught:
        use(address, **options)
    error = caught.value
    assert (error.__cause__, error.__context__) == (None, None)
    assert "s3cr3t" not in repr(error) + "".join(traceback.format_exception(error))
    return str(error)


@pytest.mark.parametrize(
    ("address", "server"),
    [
        (" https://Example.org/s3cr3t.ics\n", Server("example.org", True)),
        ("<webcal://me:s3cr3t@example.org:8443/a?b#c>", Server("example.org", True)),
        ("WEBCALS://bücher.example/my calendar", Server("bücher.example", True)),
        ("http://[::1]/a", Server("::1", False)),
    ],
)
def test_an_address_shows_only_its_host(address, server):
    assert examine(address) == server


@pytest.mark.parametrize(
    "address",
    [
        *(
            "",
            "example.org/s3cr3t",
            "file:///s3cr3t",
            "ftp://example.org/s3cr3t",
            "https:///s3cr3t",
        ),
        *("https://a:s3cr3t/", "https://[s3cr3t/", "https://a b/s3cr3t", "https://a/s3cr3t\nb: c"),
        pytest.param("https://example.org/" + "s3cr3t" * 1000, id="long"),
    ],
)
def test_what_is_no_address(address):
    assert "not a calendar's address" in failure(address, examine)


@pytest.mark.parametrize("scheme", ["https", "webcal", "webcals", "http"])
def test_it_fetches(serve, scheme):
    server = serve(replying(200, CONTENT), "http" if scheme == "http" else "https")
    download = fetch(server.address.replace("https", scheme) + "?a=ü b%40#part")
    assert download.content == CONTENT
    assert TITLE not in repr(download)
    assert [each.path for each in server.requests] == ["/s3cr3t/basic.ics?a=%C3%BC%20b%40"]


@pytest.mark.parametrize(
    ("given", "asked"), [("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")]
)
def test_an_unchanged_calendar_is_not_sent_again(serve, given, asked):
    def answer(request):
        if request.headers[asked] == 'W/"1"':
            return request.reply(304)
        return request.reply(200, CONTENT, {given: 'W/"1"'})

    address = serve(answer).address
    assert fetch(address, fetch(address).validators) is None
    assert fetch(address, Validators("old", "old")).content == CONTENT


@pytest.mark.parametrize(
    "certificate",
    [
        {"issuer": trustme.CA()},
        {"name": "example.org"},
        {"not_before": datetime(2001, 1, 1), "not_after": datetime(2002, 1, 1)},
    ],
    ids=["stranger", "other name", "expired"],
)
def test_a_certificate_is_verified(serve, certificate):
    server = serve(replying(200, CONTENT), **certificate)
    assert "certificate is not trusted" in failure(server.address)
    assert server.requests == []


def test_the_bundled_authorities_serve_where_the_system_has_none(serve, monkeypatch, tmp_path):
    monkeypatch.delenv("SSL_CERT_FILE")
    monkeypatch.setattr(certifi, "where", lambda: tmp_path / "authority.pem")
    assert fetch(serve(replying(200, CONTENT)).address).content == CONTENT


def test_a_redirect_may_not_leave_https(serve, tmp_path):
    plain = serve(replying(200, CONTENT), "http")
    (tmp_path / "a.ics").write_bytes(CONTENT)
    file, ftp = (tmp_path / "a.ics").as_uri(), plain.address.replace("http", "ftp")
    for scheme, target in ("https", plain.address), ("http", file), ("http", ftp):
        assert "not secure" in failure(serve(redirecting(target), scheme).address)
    assert plain.requests == []


def test_the_password_follows_a_redirect_only_on_the_same_server(serve):
    other = serve(replying(200, CONTENT))
    first = serve(lambda each: redirecting(other.address if each.path == "/b" else "/b")(each))
    assert fetch(first.address.replace("//", "//me%40a:p%C3%A4ss@")).content == CONTENT
    login = "Basic " + b64encode("me@a:päss".encode()).decode()
    sent = [each.headers["Authorization"] for each in first.requests + other.requests]
    assert sent == [login, login, None]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (replying(401), "refuses access (401)"),
        (replying(404), "no calendar there (404)"),
        (replying(503), "status 503"),
        (replying(304), "status 304"),
        (replying(302), "status 302"),
        (redirecting("/s3cr3t"), "in circles"),
        (replying(200, CONTENT, {"Content-Length": 9999}), "cut off"),
        (replying(200, b"ff\r\nBEGIN", {"Transfer-Encoding": "chunked"}), "cut off"),
        (replying(200, b"", {"Content-Length": 9, "X Y": "s3cr3t"}), "cut off"),
        (replying(200, CONTENT, GZIP), "damaged"),
        (replying(200, b"", {"Content-Length": MAX_BYTES + 1}), "larger than 32 MiB"),
        (lambda request: request.wfile.write(b"s3cr3t\r\n"), "makes no sense"),
    ],
)
def test_a_failure_names_its_cause_and_never_the_address(serve, answer, cause, caplog):
    assert cause in failure(serve(answer).address)
    assert caplog.text == ""


def test_gzip_is_inflated_but_not_past_the_limit(serve):
    assert fetch(serve(replying(200, gzip.compress(CONTENT), GZIP)).address).content == CONTENT
    bomb = gzip.compress(bytes(2**20)) * 2000
    assert "larger than" in failure(serve(replying(200, bomb, GZIP)).address)


def test_half_of_a_packed_calendar_is_not_taken_for_all_of_it(serve):
    address = serve(replying(200, gzip.compress(CONTENT)[:-20], GZIP)).address
    with pytest.raises(UserError, match="cut off"):
        digest(fetch(address).content)


def test_a_body_without_end_is_refused(serve):
    def answer(request):
        request.reply(200, b"", {"Content-Length": None})
        while True:
            request.wfile.write(bytes(2**20))

    assert "larger than" in failure(serve(answer, "http").address)


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_server_that_drips_is_given_up(serve, start):
    def answer(request):
        request.wfile.write(start)
        for _ in range(200):
            time.sleep(0.02)
            request.wfile.write(b"a")

    assert "in time" in failure(serve(answer).address, timeout=0.3)


def test_with_no_network(serve, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"https://127.0.0.1:{closed.getsockname()[1]}/s3cr3t"
        assert "cannot be reached" in failure(address)
    plain = serve(replying(200), "http")
    assert "No secure connection" in failure(plain.address.replace("http", "https"))

    def not_found(*_arguments):
        raise socket.gaierror(socket.EAI_NONAME, "s3cr3t")

    monkeypatch.setattr(socket, "getaddrinfo", not_found)
    assert "not found" in failure(address)


def test_a_sign_in_page_is_no_calendar(serve):
    page = serve(replying(200, b"<html><form>Password</form></html>"))
    with pytest.raises(UserError, match="signing in"):
        digest(fetch(serve(redirecting(page.address)).address).content)


def test_a_change_on_a_real_server_is_seen(radicale):
    radicale.put("a", calendar(hour(":20260302T080000Z", uid="a")))
    first = fetch(radicale.address)
    assert times(read(first.content)) == ["03-02 09:00-10:00"]
    again = fetch(radicale.address, first.validators)
    assert again is None or digest(again.content) == digest(first.content)

    radicale.put("a", calendar(hour(";TZID=Europe/London:20260302T140000", uid="a")))
    changed = fetch(radicale.address, first.validators)
    assert times(read(changed.content)) == ["03-02 15:00-16:00"]
    assert digest(changed.content) != digest(first.content)

    radicale.delete("a")
    assert times(read(fetch(radicale.address).content)) == []
    assert "refuses access" in failure(radicale.address.replace("s3cr3t", "wrong"))
