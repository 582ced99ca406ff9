"""Python runs a signal's handler on the main thread, which a native event loop keeps asleep."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def on_each_signal(wake: Callable[[], object]) -> Iterator[None]:
    """Call `wake` on another thread. It must make the main thread run some Python."""
    reader, writer = os.pipe()
    if sys.platform != "win32":
        os.set_blocking(writer, False)

    def relay() -> None:
        while os.read(reader, 64):
            wake()
        os.close(reader)

    previous = signal.set_wakeup_fd(writer)
    threading.Thread(target=relay, name="signals", daemon=True).start()
    try:
        yield
    finally:
        signal.set_wakeup_fd(previous)
        os.close(writer)
