"""What a command prints."""

from traynotify.cli.terminal.streams import prepare_streams, say
from traynotify.core.errors import Problem
from traynotify.desktop.advice import in_full
from traynotify.i18n import _

__all__ = ["prepare_streams", "say"]


def warn(problem: Problem | str) -> None:
    say(_("Warning: {text}").format(text=in_full(problem)), aside=True)


def complain(problem: Problem | str) -> None:
    say(_("Error: {text}").format(text=in_full(problem)), aside=True)
