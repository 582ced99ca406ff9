"""Real servers on loopback, and the app around them."""

import email
import email.policy
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from aiosmtpd.controller import Controller

from tests.features.forwarding import SECRET
from tests.features.tasks.conftest import rig  # noqa: F401


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        server.paths.append(self.path)
        server.may_answer.wait()
        if not server.status:
            return  # hangs up
        self.send_response(server.status)
        self.send_header("Location", "/moved")
        self.send_header("Content-Length", str(len(self.path)))
        self.end_headers()
        self.wfile.write(self.path.encode())  # as error pages do

    def log_message(self, *_):
        pass


@pytest.fixture
def web():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hook) as server:
        server.requests, server.paths, server.status = [], [], 200
        server.may_answer = threading.Event()
        server.may_answer.set()
        server.host = f"127.0.0.1:{server.server_port}"
        server.address = f"json://{server.host}/{SECRET}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.may_answer.set()
        server.shutdown()


class Inbox:
    hangs_up = False

    def __init__(self, port):
        self.mails, self.recipients = [], []
        self.address = f"mailto://127.0.0.1:{port}?from={SECRET}@example.org&to=me@example.org"

    async def handle_DATA(self, server, _session, envelope):  # noqa: N802 - aiosmtpd's name
        self.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        self.recipients += envelope.rcpt_tos
        if self.hangs_up:
            server.transport.close()
        return "250 OK"


@pytest.fixture
def inbox():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    inbox = Inbox(port)
    controller = Controller(inbox, "127.0.0.1", port, ready_timeout=60, server_hostname="test")
    controller.start()
    yield inbox
    controller.stop()
