"""All use of Apprise. It is heavy, so the tray calls these in a child process.

Apprise's log and exceptions may quote an address, so none of their words is passed on.
"""

import logging
import re
import sys
import traceback
from typing import Any

from msgspec import Struct

from traynotify.core.errors import UserError
from traynotify.core.language.text import plain
from traynotify.features.forwarding.message import Message, Receipt, safe_body, safe_title
from traynotify.features.forwarding.routes import LONGEST_ADDRESS
from traynotify.i18n import _

# For most other services, what stands in the host's place is a token.
_WITH_A_REAL_HOST = ("NotifyJSON", "NotifyForm", "NotifyXML")
# Apprise's own are 4 s, which a webhook that has to wake up exceeds. Mail uses the first for both.
_TIMEOUTS = (("cto", "socket_connect_timeout", 15.0), ("rto", "socket_read_timeout", 40.0))
_GATEWAY_TIMEOUT = "504"
_AWAITING_THE_ANSWER = {("http.client", "getresponse"), ("smtplib", "data")}


class Destination(Struct, frozen=True):
    where: str
    recipients: tuple[str, ...] = ()


def require_apprise() -> Any:
    try:
        import apprise
    except ImportError:
        message = _(
            'Forwarding needs Apprise. In your clone, run `.venv/bin/pip install -e ".[forward]"`.'
        )
        raise UserError(message) from None
    return apprise


def examine(address: str) -> Destination:
    """Says where an address leads, and contacts nobody."""
    service = _service_at(address)
    kind, name = type(service).__name__, str(service.service_name)
    if kind == "NotifyEmail":
        named = [mailbox for _name, mailbox in service.targets]
        recipients = tuple(map(plain, [*named, *sorted(service.cc), *sorted(service.bcc)]))
        return Destination(plain(f"{name} ({service.smtp_host})"), recipients)
    if kind in _WITH_A_REAL_HOST:
        return Destination(plain(_("Webhook ({host})").format(host=service.host)))
    if kind == "NotifyNtfy":
        host = service.host if service.mode == "private" else _("ntfy.sh, a public server")
        return Destination(plain(f"{name} ({host})"))
    return Destination(plain(name))


def deliver(message: Message) -> Receipt:
    complaints, logger = _Complaints(), logging.getLogger("apprise")
    level = logger.level
    logger.addHandler(complaints)
    logger.setLevel(logging.DEBUG)  # a mail's broken connection is logged no higher
    try:
        service = _service_at(message.address)
        for option, name, seconds in _TIMEOUTS:
            if not re.search(rf"[?&]{option}=", message.address):
                setattr(service, name, seconds)
        sender = require_apprise().Apprise(service)
        title = safe_title(message.title)
        if sender.notify(title=title, body=safe_body(message.body) or title, body_format="text"):
            return Receipt()
    except UserError as error:
        return Receipt(str(error))
    except Exception as error:  # noqa: BLE001 - a traceback could show the address
        return Receipt(_("Apprise failed with {error}.").format(error=type(error).__name__))
    finally:
        logger.removeHandler(complaints)
        logger.setLevel(level)
    if complaints.was_left_waiting or complaints.status == _GATEWAY_TIMEOUT:
        return _unconfirmed()
    if complaints.status:
        failure = _("The server answered with the status {status}.")
        return Receipt(failure.format(status=complaints.status))
    return Receipt(_("The server could not be reached, or refused the message."))


def _unconfirmed() -> Receipt:
    reason = _(
        "The server got the message and did not confirm it, so it may have arrived. "
        "It is not sent again."
    )
    return Receipt(reason, may_have_arrived=True)


def _service_at(address: str) -> Any:
    apprise = require_apprise()
    logging.getLogger("apprise").propagate = False
    service = None
    if len(address) <= LONGEST_ADDRESS and address.isprintable():
        # A redirect would repeat the message without its text, and count as a success.
        asset = apprise.AppriseAsset(
            app_id="traynotify", app_desc="traynotify", async_mode=False, http_redirects=False
        )
        try:
            service = apprise.Apprise.instantiate(address, asset=asset)
        except Exception:  # noqa: BLE001 - as above
            service = None
    if service is None:
        raise UserError(
            _(
                "That is no address that Apprise knows. Write it like ntfys://HOST/TOPIC, "
                "mailtos://USER:PASSWORD@HOST or, for a webhook, jsons://HOST/PATH."
            )
        )
    if _is_misread(address, service):
        raise UserError(
            _(
                "The address is unclear. Check its host and port. In a name, a password or a "
                "path, write @ as %40, / as %2F and ? as %3F."
            )
        )
    return service


def _is_misread(address: str, service: Any) -> bool:
    """Apprise makes what it can of a bad host: part of the password, or the public ntfy.sh."""
    kind = type(service).__name__
    if kind != "NotifyNtfy" and kind not in _WITH_A_REAL_HOST:
        return False
    authority, _slash, path = address.partition("://")[2].partition("?")[0].partition("/")
    login, _at, host = authority.rpartition("@")
    is_public = kind == "NotifyNtfy" and service.mode != "private"
    names_another = bool(re.search("[.:]", host)) and host.lower() != "ntfy.sh"
    return "@" in login + path or (is_public and names_another)


def _came_after_sending(error: BaseException | None) -> bool:
    while error:
        for frame, _line in traceback.walk_tb(error.__traceback__):
            if (frame.f_globals["__name__"], frame.f_code.co_name) in _AWAITING_THE_ANSWER:
                return not hasattr(error, "smtp_code")  # that is an answer
        error = error.__context__
    return False


class _Complaints(logging.Handler):
    """Keeps an HTTP status from Apprise's warnings, and where a connection failed."""

    status = ""
    was_left_waiting = False

    def emit(self, record: logging.LogRecord) -> None:
        self.was_left_waiting |= _came_after_sending(sys.exception())  # Apprise logs as it catches
        warning = record.getMessage() if record.levelno >= logging.WARNING else ""
        if found := re.search(r"error=([345][0-9]{2})\.?$", warning):
            self.status = found[1]
