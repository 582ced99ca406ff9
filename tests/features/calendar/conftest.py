"""Servers on loopback: a scripted one, with or without TLS, and a real Radicale."""

import io
import socket
import ssl
import subprocess
import sys
import threading
import urllib.request
from base64 import b64encode
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme

from tests.features.calendar.writing import calendar, hour
from tests.real_desktop.waiting import until
from tests.running import Result
from traynotify.cli.main import run


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self)
        with suppress(OSError):  # the client has had enough
            self.server.answer(self)

    def do_CONNECT(self):
        self.do_GET()

    def reply(self, status=200, body=b"", headers=None):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_arguments):
        pass


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Starts a server that calls `answer(request)`. It has an `address` and keeps its `requests`."""
    authority, servers = trustme.CA(), []
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))

    def start(answer, scheme="https", issuer=authority, name="127.0.0.1", **certificate):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if scheme == "https":
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            issuer.issue_cert(name, **certificate).configure_cert(context)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        server.answer, server.requests = answer, []
        server.address = f"{scheme}://127.0.0.1:{server.server_port}/s3cr3t/basic.ics"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def feed(serve):
    """A server whose `content` and `status` the test changes. It honours its own ETag."""

    def answer(request):
        tag = f'"{hash(server.content)}"'
        if server.status == 200 and request.headers["If-None-Match"] == tag:
            request.reply(304)
        else:
            request.reply(server.status, server.content, {"ETag": tag})

    server = serve(answer)
    server.status, server.content = 200, calendar(hour(":20260302T100000Z"))
    return server


@pytest.fixture
def piped(capsys, monkeypatch):
    """Runs a command line with some text on its standard input."""

    def run_line(text, line):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return Result(run(line.split()), *capsys.readouterr())

    return run_line


class Radicale:
    """One calendar, behind a password that `address` holds."""

    def __init__(self, port):
        self._calendar = f"http://127.0.0.1:{port}/owner/work/"
        self.address = self._calendar.replace("//", "//owner:s3cr3t@")
        self._send("MKCALENDAR")

    def put(self, name, content):
        """Adds or replaces an event, given as the bytes of a calendar."""
        self._send("PUT", f"{name}.ics", content)

    def delete(self, name):
        self._send("DELETE", f"{name}.ics")

    def _send(self, method, name="", content=None):
        login = b64encode(b"owner:s3cr3t").decode()
        headers = {"Authorization": f"Basic {login}", "Content-Type": "text/calendar"}
        request = urllib.request.Request(self._calendar + name, content, headers, method=method)
        urllib.request.build_opener().open(request, timeout=30).close()


@pytest.fixture
def radicale(tmp_path, no_proxy):
    users, log = tmp_path / "radicale-users", tmp_path / "radicale.log"
    users.write_text("owner:s3cr3t\n")
    with socket.create_server(("127.0.0.1", 0)) as free:  # Radicale does not take the port 0
        port = free.getsockname()[1]
    command = [
        *(sys.executable, "-m", "radicale", "--config", "", "--server-hosts", f"127.0.0.1:{port}"),
        *("--auth-type", "htpasswd", "--auth-htpasswd-filename", users, "--auth-delay", "0"),
        *("--auth-htpasswd-encryption", "plain", "--logging-level", "info"),
        *("--storage-filesystem-folder", tmp_path / "radicale"),
    ]
    with log.open("w") as output, subprocess.Popen(command, stderr=output) as server:
        try:
            until(lambda: "server ready" in log.read_text(), "Radicale to start")
            yield Radicale(port)
        finally:
            server.kill()
