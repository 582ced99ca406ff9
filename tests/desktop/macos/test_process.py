"""The macOS desktop as a whole. On a Mac these also run it for real, and check the fakes."""

import importlib
import inspect
import signal
import subprocess
import sys

import pytest

from tests.desktop.macos.fake_mac import FRAMEWORKS
from tests.desktop.macos.fake_runtime import NSObject

on_a_mac = pytest.mark.skipif(sys.platform != "darwin", reason="needs macOS")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(
    ("number", "handler", "output"),
    [
        (signal.SIGTERM, "handled", "saved\n"),
        (signal.SIGINT, "handled", "saved\n"),
        (signal.SIGINT, "unhandled", "interrupted after the loop\nsaved\n"),  # as in doctor
    ],
)
@pytest.mark.parametrize("kind", ["fake", pytest.param("real", marks=on_a_mac)])
def test_a_signal_reaches_python_while_appkit_has_the_main_thread(
    kind, number, handler, output, pytestconfig
):
    command = [sys.executable, "-m", "tests.desktop.macos.whole_desktop", kind, handler]
    folder = pytestconfig.rootpath
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as app:
        try:
            assert app.stdout.readline() == "ready True\n"
            app.send_signal(number)
            assert app.wait(30) == 0
            assert app.stdout.read() == output
        finally:
            app.kill()


@on_a_mac
@pytest.mark.parametrize("name", ["AppKit", "Foundation", "Quartz", "UserNotifications"])
def test_the_fakes_have_only_what_the_real_frameworks_have(name):
    framework = importlib.import_module(name)
    for attribute, fake in FRAMEWORKS[name].items():
        real = getattr(framework, attribute)
        if isinstance(fake, int | str):
            assert real == fake, attribute
        elif inspect.isclass(fake) and issubclass(fake, NSObject):
            selectors = [selector for selector in vars(fake) if not selector.startswith("_")]
            assert [selector for selector in selectors if not hasattr(real, selector)] == []
