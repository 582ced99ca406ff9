import contextlib
import os
import sys

import pytest

from traynotify.desktop import terminal
from traynotify.desktop.protocols import Notification, UndeliveredError

REMINDER = Notification("key", "Wasser 💧", "Trink\x1b[2J etwas.", names=("water", "eyes"))


@contextlib.contextmanager
def piped_stdout(encoding="utf-8"):
    read_end, write_end = os.pipe()
    with (
        open(read_end, "rb", buffering=0) as reader,
        open(write_end, "w", encoding=encoding) as writer,
        contextlib.redirect_stdout(writer),
    ):
        yield reader


def test_reminders_are_printed_at_once_in_any_encoding():
    notifier = terminal.TerminalNotifier()
    with piped_stdout("ascii") as reader:
        notifier.show(REMINDER)
        notifier.show(REMINDER)
        introduction, *lines = reader.read(4096).decode().splitlines()
    assert "traynotify done" in introduction
    assert [line[6:] for line in lines] == ["[water, eyes] Wasser ?: Trink [2J etwas."] * 2


def test_a_closed_pipe_is_no_delivery():
    notifier = terminal.TerminalNotifier()
    with piped_stdout() as reader:
        reader.close()
        with pytest.raises(UndeliveredError, match="cannot be printed"):
            notifier.show(REMINDER)
    assert not notifier.health().works


def test_no_stdout_is_no_delivery():
    with contextlib.redirect_stdout(None), pytest.raises(UndeliveredError):
        terminal.TerminalNotifier().show(REMINDER)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot ask a pipe for room")
def test_a_full_pipe_does_not_block(monkeypatch):
    monkeypatch.setattr(terminal, "_WRITE_TIMEOUT", 0.01)
    notifier = terminal.TerminalNotifier()
    with piped_stdout(), pytest.raises(UndeliveredError, match="nothing reads it"):
        [notifier.show(REMINDER) for _ in range(100_000)]
