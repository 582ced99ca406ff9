"""What both transports of the control channel keep to."""

from collections.abc import Callable

Answer = Callable[[bytes, Callable[[], bool]], bytes]
"""From a request, and a test of whether its client still waits, to the reply."""

LARGEST_REQUEST = 1024 * 1024
LARGEST_REPLY = 16 * 1024 * 1024
MAX_CLIENTS = 64
CLIENT_DEADLINE = 5.0
"""Seconds that a client has to send its request, and again to take its reply."""


class NotListeningError(Exception):
    """No app took the connection, so the request was certainly not carried out."""
