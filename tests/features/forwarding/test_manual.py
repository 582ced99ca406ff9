import io
import re

from tests.features.tasks.manuals import manual, type_along
from traynotify.features.forwarding import services, topics


def found_under(heading, pattern):
    section = manual("forwarding.md").split(f"## {heading}\n")[1].split("\n## ")[0]
    return re.findall(pattern, section, re.MULTILINE)


def test_the_first_steps(web, monkeypatch, capsys):
    monkeypatch.setattr("traynotify.features.forwarding.cli.has_terminal", lambda: True)
    monkeypatch.setattr("traynotify.cli.terminal.secrets.has_terminal", lambda: True)
    monkeypatch.setattr("click.termui.hidden_prompt_func", lambda _prompt: web.address)
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    type_along(manual("forwarding.md"), capsys)
    assert len(web.requests) == 1


def test_apprise_knows_each_address():
    addresses = found_under("Addresses", r"`(\S+://\S+)` \|$")
    found = [services.examine(address).where.split()[0] for address in addresses]
    assert found == ["E-Mail", "Discord", "Telegram", "ntfy", "Webhook"]


def test_each_word_can_be_sent():
    words = found_under("What is sent", r"^\| `(\S+)`")
    assert len(topics.parse(words, ["water"])) == 9
