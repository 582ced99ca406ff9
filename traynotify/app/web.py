"""The way to a server, and what went wrong on it. It is heavy, so the tray never imports it.

An address may be a secret, and the libraries' errors and logs may quote it. Pass none of them on.
"""

import logging
import ssl
from urllib.parse import SplitResult, unquote_to_bytes, urlsplit
from urllib.request import getproxies, proxy_bypass

import certifi
import truststore
from urllib3 import PoolManager, ProxyManager, exceptions, make_headers

from traynotify.i18n import _

logging.getLogger("urllib3").setLevel(logging.CRITICAL)


def way_to(
    url: SplitResult,
    direct: type[PoolManager] = PoolManager,
    proxied: type[ProxyManager] = ProxyManager,
) -> PoolManager:
    # The system judges certificates as it does for a browser. Python's own rules, since 3.13,
    # refuse some employers' authorities.
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.set_default_verify_paths()  # so that SSL_CERT_FILE counts on every system
    context.load_verify_locations(certifi.where())
    proxy = getproxies().get(url.scheme)
    if not proxy or proxy_bypass(url.netloc):
        return direct(ssl_context=context)
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    login = make_headers(proxy_basic_auth=login_of(urlsplit(proxy)))
    return proxied(proxy, proxy_headers=login, ssl_context=context, proxy_ssl_context=context)


def login_of(url: SplitResult) -> str | None:
    if url.username is None:
        return None
    # urllib3 writes a header as Latin-1, and servers expect UTF-8.
    return unquote_to_bytes(f"{url.username}:{url.password or ''}").decode("latin-1")


def no_proxy() -> str:
    return _("The proxy cannot be reached, or refuses. Check this computer's proxy settings.")


def explained(error: BaseException | None) -> str:
    match error:
        case exceptions.MaxRetryError():
            return explained(error.reason)
        case exceptions.ProxyError() | exceptions.ProxySchemeUnknown():
            return no_proxy()
        case exceptions.SSLError(args=[ssl.SSLCertVerificationError()]):
            return _(
                "The server's certificate is not trusted. Check the address and this computer's "
                "date, and whether the network wants you to sign in."
            )
        case exceptions.SSLError():
            return _("No secure connection could be made. Check that the server offers https.")
        case exceptions.NameResolutionError():
            return _("The server was not found. Check the network and the address.")
        case exceptions.NewConnectionError() | exceptions.ProtocolError(args=[str(), OSError()]):
            return _("The server cannot be reached. Check the network and the address.")
        case TimeoutError() | exceptions.TimeoutError():
            return _("The server did not answer in time. Try again later.")
    return _("The server's answer makes no sense. Check the address.")
