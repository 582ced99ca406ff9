"""Start at login through a LaunchAgent, which launchd reads when the user next logs in."""

import logging
import os
import plistlib
import sys
from functools import cache
from pathlib import Path
from typing import Any

from traynotify.core.errors import UserError
from traynotify.desktop import launch
from traynotify.desktop.autostart import AutostartState, AutostartStatus, status_of
from traynotify.desktop.macos import BUNDLE_ID
from traynotify.i18n import _
from traynotify.store.files import remove_file

log = logging.getLogger(__name__)

LAUNCHCTL = "/bin/launchctl"
LAUNCHD_OVERRIDES = Path("/var/db/com.apple.xpc.launchd")
_GUARDED = ("Desktop", "Documents", "Downloads", "Library/CloudStorage", "Library/Mobile Documents")
_REQUIRES_APPROVAL = 2  # SMAppServiceStatusRequiresApproval


class MacAutostart:
    def __init__(self) -> None:
        self._path = Path.home() / "Library" / "LaunchAgents" / f"{BUNDLE_ID}.plist"

    def enable(self) -> None:
        launch.require_installed()
        command = launch.own_command()
        _require_lasting_place(command[0])
        if problem := _out_of_reach():
            raise UserError(problem)
        agent = _read_plist(self._path) | {  # keeps what the user added, such as a variable
            "Label": BUNDLE_ID,
            "ProgramArguments": [*command, launch.AT_LOGIN],
            "RunAtLoad": True,
            "LimitLoadToSessionType": "Aqua",
            "ProcessType": "Interactive",  # launchd throttles any other kind
            "AbandonProcessGroup": True,  # what the app opened outlives it
        }
        agent.pop("Disabled", None)
        if launch.is_frozen():
            agent["AssociatedBundleIdentifiers"] = [BUNDLE_ID]
        launch.write_entry(self._path, plistlib.dumps(agent))
        if _refused_in_login_items(self._path):
            raise UserError(_allow_in_login_items())
        if _disabled_by_launchctl():
            _launchctl_enable()

    def disable(self) -> None:
        # No `launchctl bootout`: that would end the app, if launchd started it.
        remove_file(self._path)

    def status(self) -> AutostartStatus:
        location = str(self._path)
        if not os.path.exists(self._path):
            return AutostartStatus(AutostartState.OFF, location)
        agent = _read_plist(self._path)
        if _refused_in_login_items(self._path):
            return AutostartStatus(AutostartState.DISABLED, location, _allow_in_login_items())
        off = agent.get("Disabled") or agent.get("RunAtLoad") is False or _disabled_by_launchctl()
        arguments = agent.get("ProgramArguments")
        command = [str(word) for word in arguments] if isinstance(arguments, list) else []
        status = status_of(location, command, bool(off))
        if status.state is AutostartState.ON and (problem := _out_of_reach()):
            return AutostartStatus(AutostartState.STALE, location, problem, starts_nothing=True)
        return status


def _read_plist(path: Path) -> dict[str, Any]:
    """A missing or broken file reads as empty."""
    try:
        content = plistlib.loads(path.read_bytes())
    except Exception:  # noqa: BLE001 - plistlib has no one error for a broken file
        return {}
    return content if isinstance(content, dict) else {}


def _require_lasting_place(program: str) -> None:
    """Refuse a path that will be gone by the next login: the .dmg, or Gatekeeper's copy."""
    on_disk_image = program.startswith("/Volumes/") and not os.access(program, os.W_OK)
    if launch.is_frozen() and (on_disk_image or "/AppTranslocation/" in program):
        raise UserError(
            _(
                "traynotify is running from a temporary place. "
                "Drag it to Applications, open it from there, and try again."
            )
        )


def _out_of_reach() -> str:
    """Why launchd's Python could not read this copy. Terminal may, having asked the user."""
    if launch.is_frozen() or launch.AT_LOGIN in sys.argv:
        return ""
    for folder in (Path.home() / name for name in _GUARDED):
        if launch.ROOT.is_relative_to(folder) or Path(sys.executable).is_relative_to(folder):
            return _(
                "macOS keeps what starts at login from reading {folder}. "
                "Move traynotify's folder to your home folder, and run it from there."
            ).format(folder=folder)
    return ""


def _allow_in_login_items() -> str:
    return _(
        "macOS keeps traynotify from starting at login. "
        "Allow it in System Settings > General > Login Items."
    )


def _refused_in_login_items(agent: Path) -> bool:
    if (service := _app_service()) is None:
        return False
    import Foundation
    import objc

    with objc.autorelease_pool():
        status = service.statusForLegacyURL_(Foundation.NSURL.fileURLWithPath_(str(agent)))
    return bool(status == _REQUIRES_APPROVAL)


@cache
def _app_service() -> Any:
    """The class SMAppService, or None before macOS 13, which has no switch for agents."""
    import objc

    try:
        objc.loadBundle(
            "ServiceManagement",
            {},
            bundle_path="/System/Library/Frameworks/ServiceManagement.framework",
            scan_classes=False,
        )
        return objc.lookUpClass("SMAppService")
    except (ImportError, objc.nosuchclass_error) as error:
        log.info("Login Items cannot be read: %s", error)
        return None


def _user_id() -> int:
    if sys.platform == "win32":  # for the type check on Windows, which has no getuid
        raise OSError("launchd is part of macOS")
    return os.getuid()


def _disabled_by_launchctl() -> bool:
    return _read_plist(LAUNCHD_OVERRIDES / f"disabled.{_user_id()}.plist").get(BUNDLE_ID) is True


def _launchctl_enable() -> None:
    import subprocess

    command = [LAUNCHCTL, "enable", f"gui/{_user_id()}/{BUNDLE_ID}"]
    try:
        subprocess.run(command, check=True, capture_output=True, timeout=5)
    except (OSError, subprocess.SubprocessError) as error:
        raise UserError(
            _("launchd has traynotify switched off. Run `{command}` in Terminal.").format(
                command=" ".join(command)
            )
        ) from error
