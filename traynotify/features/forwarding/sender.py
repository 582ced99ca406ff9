"""Sends a message through a child process, which gets the address on its standard input."""

import subprocess
import sys
import threading

import msgspec

from traynotify.desktop.launch import own_command
from traynotify.features.forwarding.message import Message, Receipt
from traynotify.i18n import _

TIMEOUT = 60.0

if sys.platform == "win32":
    _NO_WINDOW = subprocess.CREATE_NO_WINDOW
else:
    _NO_WINDOW = 0


class Sender:
    """Safe on any thread."""

    def __init__(self, timeout: float = TIMEOUT) -> None:
        self._timeout = timeout
        self._lock = threading.Lock()
        self._children: set[subprocess.Popen[bytes]] = set()
        self._closed = False

    def send(self, message: Message) -> Receipt:
        """Blocks until it is sent, has failed, or has taken too long."""
        try:
            with self._lock:
                if self._closed:
                    return Receipt(_("The app was quitting."))
                child = subprocess.Popen(
                    [*own_command(), "forward", "deliver"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,  # a library's warning may quote the address
                    creationflags=_NO_WINDOW,
                )
                self._children.add(child)
        except OSError as error:
            failure = _("The sending process could not start: {reason}.")
            return Receipt(failure.format(reason=error.strerror))
        with child:
            try:
                output = child.communicate(msgspec.json.encode(message), self._timeout)[0]
                return msgspec.json.decode(output, type=Receipt)
            except subprocess.TimeoutExpired:
                return Receipt(_("The server did not answer in time."))
            except (OSError, msgspec.MsgspecError):
                return Receipt(_("The sending process ended early."))
            finally:
                child.kill()
                with self._lock:
                    self._children.discard(child)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for child in self._children:
                child.kill()
