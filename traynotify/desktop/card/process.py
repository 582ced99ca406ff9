"""The card's process: scenes come in on stdin, answers go out on stdout, and EOF ends it."""

import contextlib
import os
import sys
import threading
import time
import traceback
from queue import SimpleQueue

import msgspec

from traynotify.desktop.card.displays import CannotDrawError, Display
from traynotify.desktop.card.messages import Answer, Scene
from traynotify.desktop.card.stage import Stage
from traynotify.desktop.card.support import why_no_card
from traynotify.i18n import _, use_language

_SECONDS_TO_TIDY_UP = 1.0

Lines = SimpleQueue[tuple[bytes, float]]
"""Each with the time at which it came. An empty one is the end."""


def main() -> int:
    lines: Lines = SimpleQueue()
    threading.Thread(target=_listen, args=[lines], daemon=True).start()
    try:
        _run(lines)
    except CannotDrawError as error:
        _say(Answer("failed", str(error)))
    except Exception as error:  # noqa: BLE001 - the app must hear of it, to count down elsewhere
        traceback.print_exc()
        _say(Answer("failed", _("The break card failed: {reason}.").format(reason=error)))
    else:
        return 0
    return 1


def _run(lines: Lines) -> None:
    line, arrival = lines.get()
    if not line:
        return
    scene = msgspec.json.decode(line, type=Scene)
    use_language(scene.language)
    with contextlib.closing(_open_display()) as display:
        stage = Stage(display, scene, arrival)
        _say(Answer("ready"))
        while not (choice := stage.play()):
            while not lines.empty():
                line, arrival = lines.get()
                if not line:
                    return
                stage.change(msgspec.json.decode(line, type=Scene), arrival)
        # Leave without being told to, so that an app that hangs traps nobody.
        _say(Answer(choice))


def _open_display() -> Display:
    if reason := why_no_card():
        raise CannotDrawError(reason)
    if sys.platform == "win32":
        from traynotify.desktop.card.displays.windows import WindowsDisplay as Native
    elif sys.platform == "darwin":
        from traynotify.desktop.card.displays.macos import MacDisplay as Native
    else:
        from traynotify.desktop.card.displays.x11 import X11Display as Native
    return Native()


def _listen(lines: Lines) -> None:
    # Not sys.stdin: Python aborts at exit if a thread still holds that one's lock.
    with contextlib.suppress(OSError), open(0, "rb", closefd=False) as pipe:
        for line in pipe:
            lines.put((line, time.monotonic()))
    lines.put((b"", time.monotonic()))
    time.sleep(_SECONDS_TO_TIDY_UP)
    os._exit(1)  # the main thread is stuck, perhaps on a display that does not answer


def _say(answer: Answer) -> None:
    with contextlib.suppress(OSError):  # the app has gone
        os.write(1, msgspec.json.encode(answer) + b"\n")
