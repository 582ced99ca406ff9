"""Picks a command's end of the channel for this system."""

import os
import sys

from traynotify import __version__
from traynotify.store.channel.limits import NotListeningError

if sys.platform == "win32":
    from traynotify.store.channel.pipe import ask, is_listening
else:
    from traynotify.store.channel.unix_socket import ask, is_listening

__all__ = ["ask", "is_listening"]

REPLY_TIMEOUT = 20.0
WHICH_VERSION = b'{"command":"version"}'
"""The app answers with its version alone. This and `quit` are all that two versions say to each other."""


class OtherVersionError(Exception):
    """The request was not sent, since that app might carry it out and not be understood."""


def send(
    state_folder: str | os.PathLike[str], request: bytes, *, is_query: bool, to_any: bool = False
) -> bytes | None:
    """The app's answer. None if the request is yet to be carried out, and empty if nobody knows.

    `to_any` is for what every version understands.
    """
    try:
        if not to_any and ask(state_folder, WHICH_VERSION, REPLY_TIMEOUT) != __version__.encode():
            raise OtherVersionError
        return ask(state_folder, request, REPLY_TIMEOUT)
    except NotListeningError:
        return None
    except OSError as error:
        return None if is_query and not isinstance(error, TimeoutError) else b""
