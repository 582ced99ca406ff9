"""A real ntfy server on loopback, behind a front that can misbehave."""

import socket
import subprocess

import pytest

from tests import needs
from tests.features.phone.servers import Front, Phone
from tests.real_desktop.waiting import until


@pytest.fixture(scope="session")
def ntfy(tmp_path_factory):
    needs.programs("ntfy")
    folder = tmp_path_factory.mktemp("ntfy")
    (folder / "server.yml").touch()  # so that this machine's own settings stay out
    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        port = spare.getsockname()[1]
    options = {
        "config": folder / "server.yml",
        "listen-http": f"127.0.0.1:{port}",
        "cache-file": folder / "cache.db",
        "visitor-request-limit-exempt-hosts": "127.0.0.1",
    }

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    command = ["ntfy", "serve", *(f"--{name}={value}" for name, value in options.items())]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            until(listens, "ntfy to listen")
            yield port
        finally:
            process.kill()


@pytest.fixture(autouse=True)
def server(ntfy, monkeypatch):
    """It is the default too, so that no slip in a test can reach the public one."""
    with Front(ntfy) as front:
        monkeypatch.setattr("traynotify.features.phone.connecting.PUBLIC_SERVER", front.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield front


@pytest.fixture
def connect(cli, server, ntfy):
    def connected():
        result = cli("phone connect --yes --json --server", server.url)
        assert result.code == 0, result
        return Phone(ntfy, result.json["subscribe"])

    return connected
