"""Fetches a calendar's address, which is a secret.

The libraries' errors and logs may quote it, so none of them is passed on, not even as a cause.
"""

import io
import queue
import threading
import time
from contextlib import suppress
from http import HTTPStatus
from http.client import IncompleteRead
from typing import Any, cast
from urllib.parse import SplitResult, quote, urlsplit

from msgspec import Struct
from urllib3 import BaseHTTPResponse, PoolManager, ProxyManager, Retry, exceptions, make_headers

from traynotify.app import web
from traynotify.core.errors import UserError
from traynotify.features.calendar.model import MAX_BYTES, Download, Validators
from traynotify.features.calendar.reading.scanning import too_large
from traynotify.i18n import _

TIMEOUT = 60.0
LONGEST_ADDRESS = 4000
MAX_REDIRECTS = 5

_SCHEMES = {"https": "https", "webcal": "https", "webcals": "https", "http": "http"}
_HEADERS = {
    # Microsoft 365 answers 500 to an agent that is not shaped like a browser.
    "User-Agent": "Mozilla/5.0 (X11) Chrome/139.0.0.0 traynotify",
    "Accept": "text/calendar, */*;q=0.5",
    "Accept-Encoding": "gzip",
}
_ONLY_REDIRECTS = Retry(
    total=None, redirect=MAX_REDIRECTS, connect=0, read=0, other=0, respect_retry_after_header=False
)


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
            results.put(_download(url, known or Validators(), deadline))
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


def _parsed(address: str) -> SplitResult | None:
    if len(address) > LONGEST_ADDRESS or not address.isprintable():
        return None
    with suppress(ValueError):
        url = urlsplit(address)
        host = (url.hostname or "").encode("idna")
        if url.scheme in _SCHEMES and host and not set(host) & set(b" %\\") and url.port != 0:
            return url._replace(scheme=_SCHEMES[url.scheme], fragment="")
    return None


def _download(url: SplitResult, known: Validators, deadline: float) -> Download | None:
    conditions = {"If-None-Match": known.etag, "If-Modified-Since": known.last_modified}
    conditions = {name: value for name, value in conditions.items() if value}
    with _Direct().urlopen(
        "GET",
        url._replace(netloc=url.netloc.rpartition("@")[2].encode("idna").decode()).geturl(),
        headers=_HEADERS | conditions | make_headers(basic_auth=web.login_of(url)),
        retries=_ONLY_REDIRECTS,
        timeout=deadline - time.monotonic(),
        preload_content=False,
    ) as response:
        assert isinstance(response, BaseHTTPResponse)
        if response.status == HTTPStatus.OK:
            return Download(_body(response, deadline), _validators(response))
        if response.status == HTTPStatus.NOT_MODIFIED and conditions:
            return None
        raise UserError(_refusal(response.status))


class _Direct(PoolManager):
    def urlopen(  # type: ignore[override]
        self, method: str, url: str, redirect: bool = True, **options: Any
    ) -> BaseHTTPResponse:
        """urllib3 comes back here with each redirect, whose server may need another way there."""
        if earlier := options["retries"].history:
            url = _redirected(earlier[-1].url, url)
        way = web.way_to(urlsplit(url), _Direct, _Proxied)
        return cast(_Direct, way).send(method, url, **options)

    def send(self, method: str, url: str, **options: Any) -> BaseHTTPResponse:
        return super().urlopen(method, url, **options)


class _Proxied(_Direct, ProxyManager):
    pass


def _redirected(origin: str, location: str) -> str:
    # A header is read as Latin-1, too.
    target = _parsed(quote(location, safe=bytes(range(33, 127)), encoding="latin-1"))
    if not target or (urlsplit(origin).scheme, target.scheme) == ("https", "http"):
        message = _(
            "The server redirects to an address that is not secure. Ask for one that stays on https."
        )
        raise UserError(message)
    return target.geturl()


def _body(response: BaseHTTPResponse, deadline: float) -> bytes:
    if (response.length_remaining or 0) > MAX_BYTES:
        raise too_large()
    body = io.BytesIO()
    while chunk := response.read1(2**16):
        body.write(chunk)
        if body.tell() > MAX_BYTES:
            raise too_large()
        if time.monotonic() > deadline:
            raise TimeoutError
    return body.getvalue()


def _validators(response: BaseHTTPResponse) -> Validators:
    found = (response.headers.get(name, "") for name in ("ETag", "Last-Modified"))
    return Validators(*(each if each.isprintable() and len(each) < 500 else "" for each in found))


def _refusal(status: int) -> str:
    if status in (401, 403):
        message = _(
            "The server refuses access ({status}). Use the calendar's secret or published address, "
            "or check the name and password in it."
        )
    elif status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
        return web.no_proxy()
    elif status in (404, 410):
        message = _("The server has no calendar there ({status}). Copy its address again.")
    else:
        message = _("The server answered with the status {status}. Try again later.")
    return message.format(status=status)


def _explained(error: BaseException | None) -> str:
    match error:
        case UserError():
            return str(error)
        case exceptions.MaxRetryError():
            return _explained(error.reason)
        case exceptions.ResponseError():
            return _("The server redirects in circles. Copy the calendar's address again.")
        case exceptions.DecodeError() | exceptions.ProtocolError(args=[str(), IncompleteRead()]):
            return _("The calendar arrived cut off or damaged. Try again later.")
    return web.explained(error)
