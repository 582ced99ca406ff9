"""What is wrong, as data, and the one kind of error that users are meant to see."""

import re
from collections.abc import Sequence

from msgspec import Struct

from traynotify.i18n import _

START = "(start)"
"""The remedy that is the program itself, with no command."""


class Problem(Struct, frozen=True, omit_defaults=True):
    """An error, a warning, or something that stays wrong. Each front end words it in its own way."""

    cause: str
    """Whole sentences that hold wherever they are shown, so with no command in them."""
    remedy: str = ""
    """The command that helps, as typed in a POSIX shell, such as `config restore`."""
    field: str = ""
    """The key of the setting that it is about, or the name of a command's argument."""

    def __str__(self) -> str:
        return self.cause

    @property
    def located(self) -> str:
        """The cause, after the field as a file or a command spells it."""
        return f"{self.field}: {self.cause}" if self.field else self.cause

    @staticmethod
    def of(problem: "Problem | str") -> "Problem":
        return problem if isinstance(problem, Problem) else Problem(problem)

    def after(self, sentence: str) -> "Problem":
        return Problem(f"{sentence} {self.cause}", self.remedy, self.field)


Problems = Sequence[Problem | str]
"""One that has only a cause may be given as that."""


class UserError(Exception):
    """Something the user can put right. Its `str` is the cause alone."""

    def __init__(self, cause: Problem | str, remedy: str = "", field: str = "") -> None:
        given = Problem.of(cause)
        self.problem = Problem(given.cause, remedy or given.remedy, field or given.field)
        super().__init__(given.cause)


class NotRunningError(UserError):
    def __init__(self) -> None:
        super().__init__(_("traynotify is not running."), START)


def why_unfit(error: Exception) -> str:
    """Why data did not convert. Of msgspec's message, only the place that it names is kept."""
    if isinstance(error, UserError):
        return str(error)
    found = re.findall(r"at `\$\.?([^`]+)`", text := str(error)) + re.findall(
        r"field `([^`]+)`", text
    )
    if place := ".".join(found)[:100]:
        return _("{place} is missing, or has a value that does not fit.").format(place=place)
    return _("It holds a value that does not fit.")
