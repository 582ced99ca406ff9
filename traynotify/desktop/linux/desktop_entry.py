"""Reads and writes freedesktop.org's .desktop files, as far as the app needs."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from traynotify.core.errors import UserError
from traynotify.i18n import _

FILE_NAME = "traynotify.desktop"
_GROUP = "[Desktop Entry]"
_MAX_FILE_BYTES = 64 * 1024
_ESCAPES = {"\\": "\\", "n": "\n", "t": "\t", "r": "\r", "s": " "}
# The specification bars "=" from the program's path, and GLib looks for the program before it
# turns "%%" back into "%". In an argument both are fine, so a go-between starts such a program.
# Not env, which takes "=" for a variable, nor a shell, whose "$" systemd's autostart would escape.
_GO_BETWEEN = ["/usr/bin/nice", "-n", "0"]


def xdg_home(variable: str, default: str) -> Path:
    """One of the XDG base folders. A relative value is invalid, and counts as unset."""
    folder = Path(os.environ.get(variable, ""))
    return folder if folder.is_absolute() else Path.home() / default


def shared_data_folders() -> list[str]:
    return (os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")


def app_entry(command: Sequence[str], icon: str) -> dict[str, str]:
    """The keys that every entry for the app has, with their values as they stand in the file."""
    arguments = [*_GO_BETWEEN, *command] if {"%", "="} & set(command[0]) else command
    return {
        "Type": "Application",
        "Name": "traynotify",
        "Comment": _escape(_("Reminds you to drink, move and wind down")),
        "Icon": _escape(_path_as_text(icon)),
        "TryExec": _escape(_path_as_text(command[0])),
        "Exec": _escape(" ".join(_quote(_path_as_text(word)) for word in arguments)),
        "Terminal": "false",
        "StartupNotify": "false",
    }


def command_of(entry: Mapping[str, str]) -> list[str]:
    """The command that an entry runs; empty when it has none."""
    line = re.sub(r"\\(.)", lambda m: _ESCAPES.get(m[1], m[0]), entry.get("Exec", ""))
    words = [
        (bare or re.sub(r'\\(["`$\\])', r"\1", quoted)).replace("%%", "%")
        for quoted, bare in re.findall(r'"((?:\\.|[^"\\])*)"|([^ \t]+)', line, re.DOTALL)
    ]
    if words[: len(_GO_BETWEEN)] == _GO_BETWEEN:
        del words[: len(_GO_BETWEEN)]
    return [os.fsdecode(word.encode()) for word in words]


def read(path: Path) -> dict[str, str]:
    """The keys of a file's main group. Raises OSError."""
    with path.open("rb") as file:
        text = file.read(_MAX_FILE_BYTES).decode("utf-8-sig", "replace").replace("\0", "")
    entry, group = {}, ""
    for line in (line.strip() for line in text.split("\n")):
        if line.startswith("["):
            group = line
        elif group == _GROUP and "=" in line and not line.startswith("#"):
            key, value = line.split("=", 1)
            entry[key.strip()] = value.strip()
    return entry


def render(entry: Mapping[str, str]) -> bytes:
    return "\n".join([_GROUP, *(f"{key}={value}" for key, value in entry.items()), ""]).encode()


def _path_as_text(path: str) -> str:
    """The file is UTF-8 whatever the locale, and must hold the very bytes of the path."""
    try:
        return os.fsencode(path).decode()
    except UnicodeError:
        raise UserError(
            _(
                "A desktop entry cannot name {path}, which is not UTF-8. "
                "Rename the folder, or install traynotify elsewhere."
            ).format(path=ascii(path))
        ) from None


def _quote(word: str) -> str:
    if re.fullmatch(r"[A-Za-z0-9_./+-]+", word):
        return word
    return '"' + re.sub(r'(["`$\\])', r"\\\1", word).replace("%", "%%") + '"'


def _escape(value: str) -> str:
    for letter in "\\ntr":
        value = value.replace(_ESCAPES[letter], "\\" + letter)
    return value
