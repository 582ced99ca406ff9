"""What the user changed in a form, as against what was changed elsewhere while it stood open."""

from collections.abc import Callable, Mapping

from flask import request

from traynotify.i18n import _


class Edit:
    """Give it each field's stored value as text. The template prints `remembered(edit)`."""

    def __init__(
        self,
        stored: Mapping[str, str],
        typed: Mapping[str, str] | None = None,
        in_words: Callable[[str, str], str] = lambda _name, text: text,
    ) -> None:
        """`typed` is the request's form, unless a field takes more than one control."""
        typed = request.form if typed is None else typed
        self.was = dict(stored)
        """What the form's changes are measured from when it is drawn again."""
        self.changes: dict[str, str] = {}
        """All that may be written."""
        self.conflicts: dict[str, str] = {}
        """Errors for the fields that were changed in both places. Sending again overwrites."""
        for name, now in stored.items():
            was = _tidy(request.form.get(f"was:{name}", now))
            text = _tidy(typed.get(name, was))
            if text in (was, _tidy(now)):
                continue
            self.changes[name] = text
            if was != _tidy(now):
                self.conflicts[name] = _conflict(in_words(name, now))
        self.shown = self.was | self.changes
        """What the fields hold."""


def _tidy(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


def _conflict(now: str) -> str:
    if not now:
        return _("Meanwhile this was emptied elsewhere. Save again to use yours.")
    return _("Meanwhile this was changed to {value} elsewhere. Save again to use yours.").format(
        value=now
    )
