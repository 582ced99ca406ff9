"""Fetches a calendar's address, which is a secret.

The standard library's errors may quote it, so none of them is passed on, not even as a cause.
"""

import gzip
import io
import queue
import socket
import ssl
import threading
import time
import urllib.request
import zlib
from base64 import b64encode
from contextlib import suppress
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse, IncompleteRead
from urllib.error import URLError
from urllib.parse import SplitResult, quote, unquote_to_bytes, urljoin, urlsplit

import certifi
from msgspec import Struct

from traynotify.core.errors import UserError
from traynotify.features.calendar.model import MAX_BYTES, Download, Validators
from traynotify.features.calendar.scanning import too_large
from traynotify.i18n import _

TIMEOUT = 60.0
LONGEST_ADDRESS = 4000
MAX_REDIRECTS = 5

_SCHEMES = {"https": "https", "webcal": "https", "webcals": "https", "http": "http"}
_REDIRECTS = (301, 302, 303, 307, 308)


class Server(Struct, frozen=True):
    host: str
    """Safe to show."""
    encrypted: bool


def examine(address: str) -> Server:
    """Checks an address as it was typed, and contacts nobody."""
    url = _typed(address)
    return Server(url.hostname or "", url.scheme == "https")


def fetch(
    address: str, known: Validators | None = None, timeout: float = TIMEOUT
) -> Download | None:
    """None if nothing has changed. Keep the new validators only once the content has been read."""
    url = _typed(address)
    deadline = time.monotonic() + timeout
    results: queue.SimpleQueue[Download | str | None] = queue.SimpleQueue()

    def work() -> None:
        try:
            results.put(_follow(url, known or Validators(), deadline))
        except Exception as error:  # noqa: BLE001 - a traceback could show the address
            results.put(_explained(error))

    # A socket's timeout covers neither the name's look-up, nor headers that come drop by drop.
    threading.Thread(target=work, name="calendar-fetch", daemon=True).start()
    try:
        result = results.get(timeout=timeout)
    except queue.Empty:
        result = _explained(TimeoutError())
    if isinstance(result, str):
        raise UserError(result)
    return result


def _typed(address: str) -> SplitResult:
    if url := _parsed(address.strip().strip("\ufeff<>\"'")):
        return url
    message = _(
        "That is not a calendar's address. Copy all of it: it starts with https:// or webcal://."
    )
    raise UserError(message)


def _parsed(address: str, base: str = "") -> SplitResult | None:
    if len(address) > LONGEST_ADDRESS or not address.isprintable():
        return None
    with suppress(ValueError):
        url = urlsplit(urljoin(base, address))
        host = (url.hostname or "").encode("idna")
        if url.scheme in _SCHEMES and host and not set(host) & set(b" %\\") and url.port != 0:
            return url._replace(scheme=_SCHEMES[url.scheme], fragment="")
    return None


def _follow(given: SplitResult, known: Validators, deadline: float) -> Download | None:
    opener, url = _opener(), given
    conditions = {"If-None-Match": known.etag, "If-Modified-Since": known.last_modified}
    conditions = {name: value for name, value in conditions.items() if value}
    for _hop in range(MAX_REDIRECTS + 1):
        if (left := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        headers = {"User-Agent": "traynotify", "Accept": "text/calendar, */*;q=0.5"}
        headers |= {"Accept-Encoding": "gzip", **conditions, **_credentials(given, url)}
        request = urllib.request.Request(_for_the_wire(url), headers=headers)
        with opener.open(request, timeout=left) as response:
            if response.status == HTTPStatus.OK:
                return Download(_body(response, deadline), _validators(response))
            if response.status == HTTPStatus.NOT_MODIFIED and conditions:
                return None
            if response.status not in _REDIRECTS or not response.headers["Location"]:
                raise UserError(_refusal(response.status))
            url = _redirected(url, response.headers["Location"])
    raise UserError(_("The server redirects in circles. Copy the calendar's address again."))


def _opener() -> urllib.request.OpenerDirector:
    """Unlike the usual one, it knows no file: or ftp:, and follows no redirect by itself."""
    context = ssl.create_default_context()  # the system's authorities, an employer's among them
    context.load_verify_locations(certifi.where())  # a frozen build on macOS finds none of those
    opener = urllib.request.OpenerDirector()
    opener.add_handler(urllib.request.ProxyHandler())
    opener.add_handler(urllib.request.HTTPHandler())
    opener.add_handler(urllib.request.HTTPSHandler(context=context))
    opener.add_handler(urllib.request.UnknownHandler())
    return opener


def _for_the_wire(url: SplitResult) -> str:
    host = url.netloc.rpartition("@")[2].encode("idna").decode()
    return quote(url._replace(netloc=host).geturl(), safe="%/:?=&@+$,;~!*'()[]")


def _credentials(given: SplitResult, url: SplitResult) -> dict[str, str]:
    if given.username is None or (url.hostname, url.port) != (given.hostname, given.port):
        return {}
    pair = unquote_to_bytes(f"{given.username}:{given.password or ''}")
    return {"Authorization": f"Basic {b64encode(pair).decode()}"}


def _redirected(url: SplitResult, location: str) -> SplitResult:
    # http.client reads a header's bytes as Latin-1.
    escaped = quote(location.strip(), safe=bytes(range(33, 127)), encoding="latin-1")
    target = _parsed(escaped, url.geturl())
    if not target or (url.scheme, target.scheme) == ("https", "http"):
        message = _(
            "The server redirects to an address that is not secure. Ask for one that stays on https."
        )
        raise UserError(message)
    return target


def _body(response: HTTPResponse, deadline: float) -> bytes:
    if (response.length or 0) > MAX_BYTES:
        raise too_large()
    body = io.BytesIO()
    while chunk := response.read1(2**16):
        body.write(chunk)
        if body.tell() > MAX_BYTES:
            raise too_large()
        if time.monotonic() > deadline:
            raise TimeoutError
    if response.length:  # what Content-Length promised, and never came
        raise EOFError
    if response.headers.get("Content-Encoding", "").strip().lower() not in ("gzip", "x-gzip"):
        return body.getvalue()
    body.seek(0)
    content = gzip.GzipFile(fileobj=body).read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise too_large()
    return content


def _validators(response: HTTPResponse) -> Validators:
    found = (response.headers.get(name, "") for name in ("ETag", "Last-Modified"))
    return Validators(*(each if each.isprintable() and len(each) < 500 else "" for each in found))


def _refusal(status: int) -> str:
    if status in (401, 403):
        message = _(
            "The server refuses access ({status}). Use the calendar's secret or published address, "
            "or check the name and password in it."
        )
    elif status in (404, 410):
        message = _("The server has no calendar there ({status}). Copy its address again.")
    else:
        message = _("The server answered with the status {status}. Try again later.")
    return message.format(status=status)


def _explained(error: Exception) -> str:
    match error.reason if isinstance(error, URLError) else error:
        case UserError():
            return str(error)
        case TimeoutError():
            return _("The server did not answer in time. Try again later.")
        case ssl.SSLCertVerificationError():
            return _(
                "The server's certificate is not trusted. Check the address and this computer's "
                "date, and whether the network wants you to sign in."
            )
        case socket.gaierror():
            return _("The server was not found. Check the network and the address.")
        case EOFError() | IncompleteRead() | gzip.BadGzipFile() | zlib.error():
            return _("The calendar arrived cut off or damaged. Try again later.")
        case ssl.SSLError():
            return _("No secure connection could be made. Check that the server offers https.")
        case OSError():
            return _("The server cannot be reached. Check the network and the address.")
        case HTTPException():
            return _("The server's answer makes no sense. Check the address.")
    return _("Fetching failed with {error}. Check the address.").format(error=type(error).__name__)
