import os
import sys

import pytest


@pytest.fixture(autouse=True)
def names_of_programs(monkeypatch):
    """Under Wine, psutil cannot find a program's drive letter, which its name does not need."""
    if sys.platform == "win32" and "WINEPREFIX" in os.environ:
        monkeypatch.setattr("psutil._pswindows.convert_dos_path", str)
