"""A drive that stops answering."""

import threading
from contextlib import contextmanager
from pathlib import Path

import pytest


@contextmanager
def hanging(folder):
    """Every `stat` in the folder waits, and fails the test if it would stall the scheduler."""
    is_back, stat, scheduler = threading.Event(), Path.stat, threading.current_thread()

    def wait_for_the_drive(path, **options):
        if path.is_relative_to(folder):
            if threading.current_thread() is scheduler:
                pytest.fail(f"The scheduler would hang on {path}")
            is_back.wait()
        return stat(path, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("traynotify.app.jobs.DRIVE_TIMEOUT", 0.05)
        patch.setattr(Path, "stat", wait_for_the_drive)
        try:
            yield
        finally:
            is_back.set()
    for thread in threading.enumerate():
        if thread.name == "job":
            thread.join()
