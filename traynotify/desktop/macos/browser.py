"""Opens a page in the app that takes links, since .html files often belong to an editor."""

import subprocess
from pathlib import Path

import AppKit
import Foundation

OPEN = "/usr/bin/open"


def open_page(page: Path) -> None:
    link = Foundation.NSURL.URLWithString_("http://localhost")
    browser = AppKit.NSWorkspace.sharedWorkspace().URLForApplicationToOpenURL_(link)
    choice = ["-a", str(browser.path())] if browser else []
    subprocess.run([OPEN, *choice, page], capture_output=True, timeout=10, check=True)
