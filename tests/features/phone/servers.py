"""A front for the real server, and a stand-in for the phone."""

import json
import threading
import time
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


def ask(port, method, path, body=None, headers=None):
    connection = HTTPConnection("127.0.0.1", port, timeout=20)
    try:
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        return response.status, response.read()
    finally:
        connection.close()


def in_seconds(seconds):
    return datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=seconds)


def dose_at(*moments, **more):
    """A daily reminder that rings the phone, for settings whose zone is UTC."""
    return {"at": [f"{each:%H:%M:%S}" for each in moments], "phone": True, **more}


def settings_with(after="5m", **reminders):
    return {
        "zone": "UTC",
        "hold": {"delay": "1s"},
        "phone": {"after": after},
        "reminders": {"water": {"enabled": False}, **reminders},
    }


class Front(ThreadingHTTPServer):
    """`fault` is a status, a reply's body, "hangs", "has no ids" or "cancels nothing"."""

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.port, self.url = port, f"http://127.0.0.1:{self.server_port}"
        self.fault, self.requests, self.closing = None, [], threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        super().__exit__(*error)

    @property
    def messages(self):
        """What counts against a daily limit."""
        return [each for each in self.requests if each[0] != "GET"]

    def reply(self, method, path, body):
        self.requests.append((method, path, body.decode()))
        match self.fault:
            case "hangs":
                self.closing.wait()
                return None
            case int():
                return self.fault, b"{}"
            case bytes():
                return 200, self.fault
            case "has no ids":
                body = body.replace(b'"sequence_id"', b'"unknown"')
            case "cancels nothing" if method == "DELETE":
                path += "x"
        return ask(self.port, method, path, body)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if reply := self.server.reply(self.command, self.path, body):
            self.send_response(reply[0])
            self.end_headers()
            self.wfile.write(reply[1])

    do_POST = do_DELETE = do_GET  # noqa: N815

    def log_message(self, *_arguments):
        pass


class Phone:
    """It asks the real server directly, so no fault is in its way."""

    def __init__(self, port, address):
        self.port, self.address, self.topic = port, address, address.rpartition("/")[2]

    def _poll(self, query=""):
        lines = ask(self.port, "GET", f"/{self.topic}/json?poll=1{query}")[1].splitlines()
        return [each for each in map(json.loads, lines) if each["event"] == "message"]

    def arrived(self):
        return self._poll()

    def waiting(self):
        coming = (each for each in self._poll("&sched=1") if each["time"] > time.time())
        return sorted(coming, key=lambda each: each["time"])

    def times(self):
        return [datetime.fromtimestamp(each["time"], UTC) for each in self.waiting()]

    def press_done(self, message, body=None):
        (button,) = message["actions"]
        path, body = urlsplit(button["url"]).path, body or button["body"]
        assert ask(self.port, button["method"], path, body, button["headers"])[0] == 200
