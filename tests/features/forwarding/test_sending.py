"""Apprise against real servers."""

import re
import subprocess
import sys

import psutil
import pytest

from tests.features.forwarding import SECRET
from tests.real_desktop.waiting import until
from traynotify.app.jobs import Jobs
from traynotify.core.errors import UserError
from traynotify.features.forwarding import services
from traynotify.features.forwarding.message import Message, Receipt
from traynotify.features.forwarding.outbox import send


def test_mail_arrives_through_the_child_and_text_adds_no_header(inbox):
    title = "Größe\r\nBcc: other@example.org\nX-Added: 1"
    body = "<b>91%</b>\r\n.\r\nRCPT TO:<other@example.org>\x1b[31m"
    assert Jobs().finish(send(Message(inbox.address, title, body))) == Receipt()
    (mail,) = inbox.mails
    assert inbox.recipients == ["me@example.org"]
    assert (mail["Bcc"], mail["X-Added"]) == (None, None)
    assert mail["Subject"].startswith("Größe Bcc: other@")
    assert "<b>91%</b>" in mail.get_body(["plain"]).get_content()
    assert "<b>" not in "".join(
        str(part) for part in mail.walk() if part.get_content_subtype() == "html"
    )
    assert "\x1b" not in mail.as_string()


def test_a_webhook_gets_the_title_and_the_text(web):
    assert services.deliver(Message(web.address, "disk", "91%\nof 水")) == Receipt()
    assert web.paths == [f"/{SECRET}"]
    assert (web.requests[0]["title"], web.requests[0]["message"]) == ("disk", "91%\nof 水")


def test_ntfy_gets_the_topic(web):
    assert services.deliver(Message(f"ntfy://{web.host}/{SECRET}", "disk", "")) == Receipt()
    assert (web.requests[0]["topic"], web.requests[0]["message"]) == (SECRET, "disk")


@pytest.mark.parametrize("options", ["", "?format=markdown", "?format=html"])
def test_text_pings_nobody_on_discord(web, monkeypatch, options):
    """Apprise's real Discord code, with our server in Discord's place."""
    address = f"discord://{'1' * 18}/{'a' * 64}{options}"
    monkeypatch.setattr(type(services._service_at(address)), "notify_url", f"http://{web.host}")
    text = "@everyone x@here <@123> <@&456> <!channel> @@everyone"
    assert services.deliver(Message(address, text, text)) == Receipt()
    sent = repr(web.requests)
    assert "everyone" in sent
    assert not re.search(r"@(everyone|here|&|\d)|<!|allow_mentions", sent)


def test_text_is_no_markup_on_telegram(web, monkeypatch):
    """Apprise's real Telegram code, with our server in Telegram's place."""
    address = f"tgram://123456789:{SECRET}/42"
    monkeypatch.setattr(type(services._service_at(address)), "notify_url", f"http://{web.host}/")
    assert services.deliver(Message(address, "<i>title", '<a href="x">body</a>')) == Receipt()
    (request,) = web.requests
    assert "&lt;i&gt;title" in request["text"]
    assert "&lt;a" in request["text"]


def test_a_refusal_is_told_without_the_address(web):
    web.status = 403
    receipt = services.deliver(Message(web.address, "disk", "91%"))
    assert receipt == Receipt("The server answered with the status 403.")


def test_a_server_that_hangs_is_given_up(web, monkeypatch):
    monkeypatch.setattr("traynotify.features.forwarding.outbox.SEND_TIMEOUT", 0.5)
    web.may_answer.clear()
    receipt = Jobs().finish(send(Message(f"{web.address}?rto=600", "disk", "91%")))
    assert receipt == Receipt("The server did not answer in time.", may_have_arrived=True)


def test_closing_ends_a_send_and_no_command_line_has_the_address(web):
    web.may_answer.clear()
    jobs, message = Jobs(), Message(f"{web.address}?rto=600", "disk", "91%")
    jobs.start(send(message))
    until(lambda: web.requests, timeout=60)
    children = [each for each in psutil.Process().children(True) if "--child" in each.cmdline()]
    assert children
    assert SECRET not in f"{[each.cmdline() for each in children]} {message!r}"
    jobs.cancel()
    until(lambda: not any(each.is_running() for each in children), timeout=60)


@pytest.mark.parametrize(
    ("address", "where"),
    [
        (f"mailtos://me:{SECRET}@example.org?smtp=smtp.example.org", "E-Mail (smtp.example.org)"),
        (f"https://discord.com/api/webhooks/123456789/{SECRET}", "Discord"),
        (f"tgram://123456789:{SECRET}/42", "Telegram"),
        (f"ntfy://{SECRET}", "ntfy (ntfy.sh, a public server)"),
        (f"ntfys://ntfy.example.org/{SECRET}", "ntfy (ntfy.example.org)"),
        (f"jsons://me:{SECRET}@example.org/{SECRET}", "Webhook (example.org)"),
    ],
)
def test_a_destination_is_named_without_its_secret(address, where):
    assert services.examine(address).where == where


@pytest.mark.parametrize(
    "address",
    [
        "ntfys://me:pass/word@ntfy.example.org/alerts",
        "ntfys://me:pass?word@ntfy.example.org/alerts",
        "ntfys://me:pass@word@ntfy.example.org/alerts",
        "ntfys://ntfy.example.org:80x/alerts",
        "ntfys://bücher.example/alerts",
        "jsons://me:pass@word/x@example.org/hook",
        "jsons://me:12/word@example.org/hook",
    ],
)
def test_an_address_that_would_lead_elsewhere_is_refused(address):
    with pytest.raises(UserError, match="%40"):
        services.examine(address)


def test_every_recipient_of_a_mail_is_named():
    address = "mailtos://me:x@example.org?to=a@example.org&cc=b@example.org&bcc=c@example.org"
    assert services.examine(address).recipients == tuple(f"{each}@example.org" for each in "abc")


def test_a_redirect_is_no_success(web):
    web.status = 301
    receipt = services.deliver(Message(web.address, "disk", "91%"))
    assert (receipt, len(web.paths)) == (Receipt("The server answered with the status 301."), 1)


def test_the_tray_does_not_import_apprise():
    code = "import sys, traynotify.features.forwarding.watcher, traynotify.features.forwarding.commands\n"
    code += "print('apprise' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"False"


def test_a_mail_that_is_taken_and_not_confirmed_may_have_arrived(inbox):
    inbox.hangs_up = True
    assert services.deliver(Message(inbox.address, "disk", "91%")).may_have_arrived
    assert len(inbox.mails) == 1


def test_a_server_that_is_not_there_got_nothing(web):
    web.shutdown()
    web.server_close()
    receipt = services.deliver(Message(web.address, "disk", "91%"))
    assert (bool(receipt.failure), receipt.may_have_arrived) == (True, False)
