"""`status --json` for status bars, which call it every few seconds: no import that can be spared.

It only guesses where the app listens. If nothing answers there, the full command takes over.
"""

import os
import sys


def print_status() -> bool:
    if sys.platform == "win32":
        return False
    else:  # noqa: RET505 - mypy skips other systems' code by these branches
        from traynotify.store.channel.address import socket_paths

        return any(_print_from(path) for path in socket_paths(_state_folder()))


def _state_folder() -> str:
    if sys.platform == "darwin":
        usual = "~/Library/Application Support"
    else:
        named = os.environ.get("XDG_STATE_HOME", "")
        usual = named if os.path.isabs(named) else "~/.local/state"
    return os.path.expanduser(os.environ.get("TRAYNOTIFY_HOME") or f"{usual}/traynotify")


if sys.platform != "win32":

    def _print_from(path: str) -> bool:
        import socket

        line, reply = socket.socket(socket.AF_UNIX), b""
        try:
            line.settimeout(5)
            line.connect(path)
            line.sendall(b'{"command":"status","bare":true}\n')
            while chunk := line.recv(65536):
                reply += chunk
        except OSError:
            return False
        finally:
            line.close()
        if not (reply.startswith(b'{"running"') and reply.endswith(b"\n")):
            return False
        try:
            while reply:
                reply = reply[os.write(1, reply) :]
        except OSError:
            sys.exit(1)  # nobody is reading
        return True
