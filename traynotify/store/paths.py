"""Where the files are."""

import os
import sys
from pathlib import Path

from msgspec import Struct

APP = "traynotify"
_XDG_FOLDERS = ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME")


class Folders(Struct, frozen=True):
    """Some of these may be one folder, shared with other files: delete by name only."""

    config: Path
    state: Path
    data: Path
    log: Path
    cache: Path

    @property
    def with_user_data(self) -> list[Path]:
        return list(dict.fromkeys([self.config, self.state, self.data]))

    @property
    def settings_file(self) -> Path:
        return self.config / "settings.json"


def find_folders() -> Folders:
    if chosen := os.environ.get("TRAYNOTIFY_HOME"):
        home = Path(chosen).expanduser().absolute()
        return Folders(home, home, home, home, home / "cache")
    from platformdirs import PlatformDirs

    # On macOS only a terminal has XDG_* set, so honouring it would part commands from the app.
    # So would a relative path, anywhere.
    ignored = [
        name
        for name in _XDG_FOLDERS
        if name in os.environ and (sys.platform == "darwin" or not os.path.isabs(os.environ[name]))
    ]
    hidden = {name: os.environ.pop(name) for name in ignored}
    try:
        dirs = PlatformDirs(APP, appauthor=False)
        return Folders(
            dirs.user_config_path,
            dirs.user_state_path,
            dirs.user_data_path,
            dirs.user_log_path,
            dirs.user_cache_path,
        )
    finally:
        os.environ.update(hidden)


def for_others(path: Path) -> Path:
    """Where other programs find it. The Microsoft Store's Python keeps our folders elsewhere."""
    return Path(os.path.realpath(path)) if sys.platform == "win32" else path
