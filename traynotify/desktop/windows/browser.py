"""Opens a page in the program that takes links, since .html files often belong to an editor."""

import ctypes
import os
import sys
from ctypes.wintypes import DWORD, LONG, LPCWSTR, LPWSTR
from pathlib import Path

from traynotify.desktop.windows.win32 import Function
from traynotify.store.paths import for_others

assert sys.platform == "win32"  # also tells mypy to skip the rest on other systems

ASSOCF_INIT_IGNOREUNKNOWN = 0x400
ASSOCF_IS_PROTOCOL = 0x1000
ASSOCSTR_EXECUTABLE = 2

_ask = Function(
    "shlwapi.AssocQueryStringW", LONG, DWORD, DWORD, LPCWSTR, LPCWSTR, LPWSTR, ctypes.POINTER(DWORD)
)


def _default_browser() -> str | None:
    program = ctypes.create_unicode_buffer(32768)
    flags = ASSOCF_IS_PROTOCOL | ASSOCF_INIT_IGNOREUNKNOWN
    failed = _ask(flags, ASSOCSTR_EXECUTABLE, "http", "open", program, DWORD(len(program)))
    return None if failed or not os.path.isfile(program.value) else program.value


def open_page(page: Path) -> None:
    page = for_others(page)
    if browser := _default_browser():
        os.startfile(browser, arguments=f'"{page.as_uri()}"')
    else:
        os.startfile(page)
