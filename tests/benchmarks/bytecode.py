"""A benchmark measures the app as it is installed, and not the compiler."""

import compileall
import os
from pathlib import Path


def keep_bytecode():
    compileall.compile_dir(Path(__file__).parents[2] / "traynotify", quiet=1)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each run compiles the libraries anew
