"""The file that `check init` writes."""

import os
import sys
from pathlib import Path

from traynotify.core.errors import UserError
from traynotify.i18n import _
from traynotify.store.files import write_file

_DISK = "df -P . | awk 'NR == 2 { print $5 }'"
_DISK_ON_WINDOWS = (
    'powershell -NoProfile -Command "$d = (Get-Item .).PSDrive;'
    " '{0:0}%' -f (100 * $d.Used / ($d.Used + $d.Free))\""
)
_STARTER = """\
# Your own checks. Each runs a command, and speaks only when a condition fires.
#   traynotify check          runs them all once
#   traynotify check trust    lets the app run them in the background
#
# Conditions: "> 80", "!= ok", "contains error", ".unread > 0" for JSON, or changed.
# Join them with || and &&. They go under alert, warn or critical.

collectors:
  # Speaks when the command prints something new. Put your own command here.
  - name: example
    command: echo hello
    alert: changed
    summary: "It now says {{output}}"

health:
  # Switch this on to hear when the disk fills up.
  - name: disk
    enabled: false
    command: >-
      DISK
    warn: "> 80"
    critical: "> 95"
    summary: "The disk is {{output}} full"

# Defaults. A check can have its own timeout, every and cooldown.
settings:
  timeout: 30      # seconds
  every: 30m       # how often the app runs a check, within your hours
  cooldown: 2h     # how long before the same alert may come again
  output: off      # or the path of a Markdown summary to write
"""


def write_starter(path: Path) -> None:
    if os.path.lexists(path):
        message = _("{path} exists already, and is left as it is. Edit it, or use --config.")
        raise UserError(message.format(path=path))
    text = _STARTER.replace("DISK", _DISK_ON_WINDOWS if sys.platform == "win32" else _DISK)
    write_file(path, text.encode())
