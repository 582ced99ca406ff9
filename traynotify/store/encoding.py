"""A user's file as text. The app's own files are UTF-8, and do not come this way."""

from collections.abc import Callable
from pathlib import Path
from zlib import crc32

from msgspec import Struct

from traynotify.i18n import _
from traynotify.store.saved_state import SavedState

_ENCODINGS = (
    *("ascii", "cp1252", "utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
)
_MARK = "\ufeff"


def detect(content: bytes) -> str:
    import chardet  # some 30 MiB, so the tray calls this in a child process

    sample = content * 8 if len(content) < 16 else content  # a shorter one shows no UTF-16 pattern
    found = chardet.detect(
        sample, max_bytes=len(sample) + 1, include_encodings=_ENCODINGS, compat_names=False
    )
    return found["encoding"] or "utf-8"


class Decoded(Struct, frozen=True):
    text: str
    """A byte that fits no character stands in it as a surrogate, and so survives an edit."""
    codec: str
    mark: str = ""
    guessed: bool = False
    """It is no clean Unicode file."""

    def encode(self, text: str) -> bytes:
        """Save other text in the same way. Raises UnicodeEncodeError if the encoding cannot."""
        return (self.mark + text).encode(self.codec, "surrogateescape")


def not_utf8(path: Path) -> str:
    message = _("{path} is not UTF-8, so accented letters may be wrong. Save it as UTF-8.")
    return message.format(path=path)


def decode(content: bytes, encoding: str | None = None) -> Decoded:
    encoding = encoding or detect(content)
    # Codecs that leave the mark in the text, so that it and the byte order can be written back.
    order = "le" if content.startswith(b"\xff") else "be"
    exact = {"ascii": "utf-8", "utf-8-sig": "utf-8", "utf-16": f"utf-16-{order}"}
    codec = (exact | {"utf-32": f"utf-32-{order}"}).get(encoding, encoding)
    text = content.decode(codec, "surrogateescape" if codec in ("utf-8", "cp1252") else "replace")
    guessed = codec == "cp1252" or text.encode(codec, "ignore") != content
    return Decoded(text.removeprefix(_MARK), codec, _MARK * text.startswith(_MARK), guessed)


class _Known(Struct):
    files: dict[str, tuple[int, str]] = {}
    """By a file's name: a digest of what it last held, and the encoding of that."""


class Encodings:
    """encodings.json, so that the detector meets a file only when it has changed."""

    def __init__(self, state_folder: Path, detector: Callable[[bytes], str] = detect) -> None:
        self._saved = SavedState(state_folder / "encodings.json", _Known)
        self._detector = detector
        self.save = self._saved.save

    def decode(self, path: Path, content: bytes) -> Decoded:
        """Safe in a job. Raises UserError if the detector cannot be run."""
        if not content:
            return decode(content, "utf-8")
        known = dict(self._saved.value.files.values()).get(crc32(content), "")
        return decode(
            content,
            self.note(path, content, known if known in _ENCODINGS else self._detector(content)),
        )

    def note(self, path: Path, content: bytes, encoding: str) -> str:
        """For a file that the app has just written."""
        self._saved.value.files[path.name] = crc32(content), encoding
        return encoding
