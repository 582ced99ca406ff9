"""The app's end of a card. No call waits for the card's process, whatever state that is in."""

import contextlib
import logging
import threading
from collections.abc import Callable, Sequence
from typing import IO

import msgspec

from traynotify.desktop.card.messages import Answer, Scene
from traynotify.desktop.launch import unnoticed
from traynotify.i18n import _

log = logging.getLogger(__name__)

SECONDS_TO_APPEAR = 15.0
SECONDS_TO_LEAVE = 2.0


class Card:
    """One card, which starts at once. `command` runs `process.main`.

    `on_answer` is called on another thread: with `ready`, and then with at most one choice or
    `failed`, after which the card closes by itself. Once closed, it answers no more.
    """

    def __init__(
        self, command: Sequence[str], scene: Scene, on_answer: Callable[[Answer], object]
    ) -> None:
        self._on_answer = on_answer
        self._changed = threading.Condition()
        self._unsent: Scene | None = scene
        self._closed = False
        self._ready = False
        threading.Thread(target=self._supervise, args=[command], name="card", daemon=True).start()

    def update(self, scene: Scene) -> None:
        """A scene is whole, so it replaces any that the card has yet to take."""
        with self._changed:
            self._unsent = scene
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _supervise(self, command: Sequence[str]) -> None:
        import subprocess

        try:
            child = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                **unnoticed(own_group=True),  # Ctrl+C is for the app, whose end is the card's too
            )
        except OSError as error:
            reason = _("The break card could not start: {reason}.")
            self._finish(Answer("failed", reason.format(reason=error.strerror)))
            return
        for work, pipe in ((self._write, child.stdin), (self._read, child.stdout)):
            threading.Thread(target=work, args=[pipe], name="card pipe", daemon=True).start()
        with self._changed:
            in_time = self._changed.wait_for(lambda: self._ready or self._closed, SECONDS_TO_APPEAR)
        if not in_time:
            self._finish(Answer("failed", _("The break card took too long to appear.")))
        with self._changed:
            self._changed.wait_for(lambda: self._closed)
        try:
            child.wait(SECONDS_TO_LEAVE)
        except subprocess.TimeoutExpired:
            log.warning("The break card did not leave, and was killed")
            child.kill()
            child.wait()

    def _write(self, pipe: IO[bytes]) -> None:
        # A broken pipe means that the card has ended, which the reader reports.
        with contextlib.suppress(OSError), pipe:
            while scene := self._next_scene():
                pipe.write(msgspec.json.encode(scene) + b"\n")
                pipe.flush()

    def _next_scene(self) -> Scene | None:
        with self._changed:
            self._changed.wait_for(lambda: self._unsent or self._closed)
            scene, self._unsent = self._unsent, None
            return None if self._closed else scene

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            for line in pipe:
                try:
                    answer = msgspec.json.decode(line, type=Answer)
                except ValueError:  # a traceback, or a library's warning
                    log.warning("The break card said: %s", line.decode(errors="replace").rstrip())
                else:
                    (self._appear if answer.kind == "ready" else self._finish)(answer)
        self._finish(Answer("failed", _("The break card ended unexpectedly. See the log.")))

    def _appear(self, answer: Answer) -> None:
        with self._changed:
            self._ready, is_wanted = True, not self._closed
            self._changed.notify_all()
        if is_wanted:
            self._on_answer(answer)

    def _finish(self, answer: Answer) -> None:
        with self._changed:
            is_wanted = not self._closed
            self.close()
        if is_wanted:
            self._on_answer(answer)
