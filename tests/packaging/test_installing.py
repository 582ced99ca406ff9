"""Installed the ways that people install it, it runs from outside the checkout."""

import os
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

from tests import needs
from tests.running import QUICK, without_desktop
from tests.window.browsing import Window

ROOT = Path(__file__).parents[2]

pytestmark = [
    pytest.mark.skipif(
        not os.environ.get("CI"), reason="downloads packages, so it runs in CI only"
    ),
    pytest.mark.timeout(600),
]


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", *map(str, arguments), "--quiet"], check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_reminds_in_german_and_opens_its_window(source, launch, tmp_path, monkeypatch):
    needs.programs("git")
    if source == "wheel":
        pip("wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    package = next(tmp_path.glob("*.whl"), f"git+{ROOT.as_uri()}")
    pip("--python", tmp_path / "env/bin/python", "install", "--no-compile", package)
    program = tmp_path / "env/bin/traynotify"
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tests.running.TRAYNOTIFY", [program])

    assert "Wasser" in launch(QUICK | {"language": "de"}).line("[water]")

    browser = urllib.request.build_opener(
        urllib.request.HTTPCookieProcessor(), urllib.request.ProxyHandler({})
    )
    with Window(without_desktop(), [program]) as window:
        with browser.open(window.link(), timeout=30) as page:
            assert 'lang="de"' in page.read().decode()
        for file in (ROOT / "traynotify/window/static").iterdir():
            with browser.open(f"{window.access.root}/static/{file.name}", timeout=30) as served:
                assert served.read() == file.read_bytes()
