"""Puts the fakes where PyObjC would be. pystray's own macOS code runs on top of them."""

import contextlib
import ctypes
import os
import sys
from types import ModuleType, SimpleNamespace
from unittest import mock

from tests.desktop.macos import fake_appkit, fake_runtime, fake_services

_BUILT_ON_FAKES = ("pystray", "traynotify.desktop.macos")


def _framework(source, prefix):
    own = {
        name: thing
        for name, thing in vars(source).items()
        if name.startswith(prefix) and thing.__module__ == source.__name__
    }
    return own | source.CONSTANTS


def _public(holder):
    return {name: getattr(holder, name) for name in vars(holder) if not name.startswith("_")}


FRAMEWORKS = {
    "AppKit": _framework(fake_appkit, "NS") | {"NSPoint": fake_runtime.NSPoint},
    "Foundation": _framework(fake_runtime, "NS"),
    "Quartz": _public(fake_services.Quartz),
    "UserNotifications": {
        name: thing
        for name, thing in (vars(fake_services) | fake_services.CONSTANTS).items()
        if name.startswith("UN") and not name.isupper()
    },
    "objc": _public(fake_runtime.Bridge),
    "PyObjCTools": {"AppHelper": fake_runtime.AppHelper},
    "PyObjCTools.MachSignals": {},
}


@contextlib.contextmanager
def installed():
    def affected():
        return [n for n in sys.modules if n in FRAMEWORKS or n.startswith(_BUILT_ON_FAKES)]

    real = {name: sys.modules.pop(name) for name in affected()}
    for name, contents in FRAMEWORKS.items():
        sys.modules[name] = ModuleType(name)
        vars(sys.modules[name]).update(contents)
    try:
        with mock.patch.dict(os.environ, PYSTRAY_BACKEND="darwin"):
            import pystray  # noqa: F401 - it picks its backend as it is imported

        from traynotify.desktop.macos import processes, screens

        processes.ctypes = screens.ctypes = SimpleNamespace(
            **vars(ctypes) | {"CDLL": fake_services.LIBRARIES.__getitem__}
        )
        yield
    finally:
        for name in affected():
            del sys.modules[name]
        sys.modules.update(real)
