"""What both transports of the control channel keep to."""

LARGEST_REQUEST = 1024 * 1024
LARGEST_REPLY = 16 * 1024 * 1024
MAX_CLIENTS = 64
CLIENT_DEADLINE = 5.0
"""Seconds that a client has to send its request, and again to take its reply."""


class NotListeningError(Exception):
    """No app took the connection, so the request was certainly not carried out."""
