"""An employer's authority, proxy and mail service, each played on loopback."""

import select
import socket
import ssl
import urllib.request
from base64 import b64encode
from datetime import datetime

import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.features.calendar.test_fetching import CONTENT, failure, redirecting, replying
from traynotify.features.calendar.fetching import fetch


def employers_authority():
    """Browsers take it, though its constraints are not critical and it names no key usage."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=Inspection")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1)
        .not_valid_before(datetime(2000, 1, 1))
        .not_valid_after(datetime(2099, 1, 1))
        .add_extension(x509.BasicConstraints(ca=True, path_length=None), critical=False)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    return trustme.CA.from_pem(certificate.public_bytes(pem), private)


def test_an_employers_authority_counts_once_the_system_trusts_it(serve, tmp_path):
    authority = employers_authority()
    address = serve(replying(200, CONTENT), issuer=authority).address
    assert "not trusted" in failure(address)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    assert fetch(address).content == CONTENT

    strict = ssl.create_default_context()
    strict.verify_flags |= ssl.VERIFY_X509_STRICT  # as from Python 3.13 on
    with pytest.raises(OSError, match="CERTIFICATE_VERIFY_FAILED"):
        urllib.request.urlopen(address, context=strict)


def test_a_server_that_serves_only_browsers(serve):
    def answer(request):
        agent = request.headers["User-Agent"]
        request.reply(200 if agent.startswith("Mozilla/5.0 (") and "Chrome/" in agent else 500)

    server = serve(answer)
    assert fetch(server.address)
    assert "traynotify" in server.requests[0].headers["User-Agent"]


@pytest.fixture
def proxy(serve, monkeypatch):
    """It wants a password. It tunnels to a port of loopback, and answers plain requests itself."""

    def answer(request):
        if request.headers["Proxy-Authorization"] != f"Basic {b64encode(b'me:p@ss').decode()}":
            return request.reply(407)
        if request.command == "GET":
            return request.reply(200, CONTENT)
        with socket.create_connection(("127.0.0.1", int(request.path.split(":")[1]))) as far:
            request.reply(200, headers={"Content-Length": None})
            other = {far: request.connection, request.connection: far}
            while data := (ready := select.select(other, [], [])[0][0]).recv(2**16):
                other[ready].sendall(data)
        return None

    server = serve(answer, "http")
    monkeypatch.setenv("no_proxy", "localhost")
    for scheme in ("http", "https"):
        monkeypatch.setenv(f"{scheme}_proxy", f"me:p%40ss@127.0.0.1:{server.server_port}")
    return server


def test_a_proxy_learns_only_the_server_and_the_server_nothing_of_the_proxy(serve, proxy):
    server = serve(replying(200, CONTENT))
    assert fetch(server.address.replace("//", "//owner:s3cr3t@")).content == CONTENT
    (tunnel,), (request,) = proxy.requests, server.requests
    assert (tunnel.path, tunnel.headers["Authorization"]) == (
        f"127.0.0.1:{server.server_port}",
        None,
    )
    assert "Proxy-Authorization" not in request.headers


def test_a_plain_address_goes_through_the_proxy(serve, proxy):
    address = serve(replying(404), "http").address
    assert fetch(address).content == CONTENT
    assert [each.path for each in proxy.requests] == [address]


def test_each_step_of_a_redirect_takes_its_own_way(serve, proxy):
    outside = serve(replying(200, CONTENT))
    inside = serve(redirecting(outside.address.replace("https", "webcal")), name="localhost")
    assert fetch(inside.address.replace("127.0.0.1", "localhost")).content == CONTENT
    assert [each.path for each in proxy.requests] == [f"127.0.0.1:{outside.server_port}"]


def test_behind_a_proxy_certificates_and_redirects_are_still_checked(serve, proxy):
    assert "not trusted" in failure(serve(replying(200), issuer=trustme.CA()).address)
    assert "not secure" in failure(serve(redirecting(proxy.address)).address)


@pytest.mark.parametrize("scheme", ["http", "https"])
@pytest.mark.parametrize("start", ["http://me:s3cr3t@", "socks5://"])
def test_a_proxy_that_will_not_do_is_named_as_the_cause(serve, proxy, monkeypatch, scheme, start):
    monkeypatch.setenv(f"{scheme}_proxy", f"{start}127.0.0.1:{proxy.server_port}")
    assert "proxy settings" in failure(serve(replying(200, CONTENT), scheme).address)
