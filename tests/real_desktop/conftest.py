"""Fixtures for tests on a real desktop. Elsewhere, import them or use `bench.Desktop` itself."""

import contextlib

import pytest

from tests.real_desktop.bench import Desktop


@pytest.fixture
def start_desktop(home):
    """Starts desktops, such as `start_desktop(panel="none")`, that end with the test."""
    with contextlib.ExitStack() as stack:
        yield lambda **parts: stack.enter_context(Desktop(**parts))


@pytest.fixture
def desktop(start_desktop):
    """A panel, and a notification daemon that shows buttons."""
    return start_desktop()


@pytest.fixture(scope="module")
def shared_desktop():
    """Like `desktop`, but one for all of a module's tests."""
    with Desktop() as desktop:
        yield desktop
