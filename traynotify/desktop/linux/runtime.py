"""Where the session's servers keep their sockets."""

import os


def runtime_path(name: str) -> str:
    """Empty if there is no such folder: the working folder is no place to look for a server."""
    path = os.path.join(os.environ.get("XDG_RUNTIME_DIR", ""), name)
    return path if os.path.isabs(path) else ""


def required_runtime_path(name: str) -> str:
    if not (path := runtime_path(name)):
        raise FileNotFoundError("XDG_RUNTIME_DIR names no folder")
    return path
