import ntpath
import os
import sys

import psutil
import pytest


@pytest.fixture(autouse=True)
def names_of_programs(monkeypatch):
    """Wine refuses the query by which psutil names a program, but gives its command line."""
    if sys.platform == "win32" and "WINEPREFIX" in os.environ:
        monkeypatch.setattr(
            psutil.Process, "name", lambda process: ntpath.basename("".join(process.cmdline()[:1]))
        )
