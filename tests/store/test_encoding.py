"""A user's file as text, and back."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from traynotify.store.encoding import decode

WIDE = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize(
    "text", ["{}\n", "- [ ] a", "- [ ] Café €5\r\n", "- [ ] 日本語 😀 to do\n" * 9]
)
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", *WIDE])
def test_unicode_is_read_and_written_back_exactly(text, mark, encoding):
    decoded = decode(content := (mark + text).encode(encoding))
    assert (decoded.text, decoded.guessed, decoded.encode(text)) == (text, False, content)


@pytest.mark.parametrize("text", ["é, ok", "- [ ] Café €5", "x" * 300_000 + " “Müller”\n"], ids=len)
def test_windows_text_is_read_and_called_a_guess(text):
    decoded = decode(text.encode("cp1252"))
    assert (decoded.text, decoded.guessed) == (text, True)


@given(st.binary(max_size=200))
def test_any_bytes_are_read_and_what_is_not_kept_exactly_is_called_a_guess(content):
    decoded = decode(content)
    assert decoded.guessed or decoded.encode(decoded.text) == content


def test_a_stray_byte_survives_an_edit():
    decoded = decode(content := "\ufeff- [ ] Zoë\n".encode() + b"- [ ] caf\xe9\n")
    assert decoded.encode(decoded.text.replace("[ ]", "[x]")) == content.replace(b"[ ]", b"[x]")
