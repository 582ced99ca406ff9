"""Runs the macOS desktop as the app does, on the real main thread, until a signal ends it.

python -m tests.desktop.macos.whole_desktop fake|real [unhandled]
"""

import contextlib
import logging
import signal
import sys
import threading
from pathlib import Path
from traceback import extract_tb

from tests.desktop.listening import RecordingListener
from tests.desktop.test_notifier_contract import WATER
from tests.desktop.test_tray_contract import VIEW
from traynotify.desktop.protocols import Sensor


def main(fake, handled):
    from traynotify.desktop.macos.cocoa import on_main_thread
    from traynotify.desktop.macos.session import MacDesktop

    logging.basicConfig(level=logging.ERROR, stream=sys.stdout)
    desktop = MacDesktop(RecordingListener(), Path())
    signals = {signal.SIGINT, signal.SIGTERM}
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    for number in signals if handled else ():
        signal.signal(number, lambda *_: desktop.tray.stop())

    def work():
        desktop.notifier.show(WATER)
        desktop.presence.read(list(Sensor))
        on_main_thread(lambda: print("ready", desktop.tray.health().works, flush=True))
        threading.Event().wait()  # a thread for the signal to land on

    threading.Thread(target=work, daemon=True).start()
    if fake:
        # Like AppKit's, the fake loop must not be woken by the signal itself.
        signal.pthread_sigmask(signal.SIG_BLOCK, signals)
    desktop.tray.show(VIEW)
    try:
        desktop.tray.run()
    except KeyboardInterrupt as interrupt:
        inside = "run_event_loop" in [frame.name for frame in extract_tb(interrupt.__traceback__)]
        print("interrupted", "inside" if inside else "after", "the loop")
    desktop.close()
    print("saved")


if __name__ == "__main__":
    from tests.desktop.macos import fake_mac

    is_fake = sys.argv[1] == "fake"
    with fake_mac.installed() if is_fake else contextlib.nullcontext():
        main(is_fake, handled="unhandled" not in sys.argv)
