"""Takes a secret address, and keeps it off the command line and the screen."""

import sys

import click

from traynotify.cli.common import has_terminal
from traynotify.core.errors import UserError
from traynotify.i18n import _
from traynotify.store.encoding import decode

LONGEST_INPUT = 32_000


class Discreet(click.Group):
    """Usage errors quote their argument, so an address is turned away before any can."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if any("://" in each for each in args):
            message = _("Other programs can read a command line, so leave the address out.")
            raise UserError(message, f"{self.name} add NAME")
        return super().parse_args(ctx, args)


def read_address() -> str:
    """Asked for at a terminal, or else from standard input. It may be empty."""
    if has_terminal():
        typed: str = click.prompt(_("Address (it stays hidden)"), hide_input=True)
    else:
        typed = decode(sys.stdin.buffer.read(LONGEST_INPUT) if sys.stdin else b"").text
    return typed.strip().strip("\"'")
