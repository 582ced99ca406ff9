"""SHA-256 from Python's own code where it has any, as hashlib would load OpenSSL into the tray."""

from contextlib import suppress
from importlib import import_module
from types import ModuleType


def _lightest() -> ModuleType:
    for name in ("_sha2", "_sha256"):  # from Python 3.12 on, and before
        with suppress(ImportError):
            return import_module(name)
    return import_module("hashlib")


_sha256 = _lightest().sha256


def sha256_of(content: bytes) -> str:
    return str(_sha256(content).hexdigest())
