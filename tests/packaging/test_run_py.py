"""run.py says why it cannot set up, by what the real pip prints."""

import importlib.util
import os
import socket
import sys
import zipfile
from pathlib import Path

import pytest

PROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
"""
BACKEND = """
import os, shutil
def build_editable(folder, *_, **__):
    return os.path.basename(shutil.copy("app-1-py3-none-any.whl", folder))
"""


@pytest.fixture
def run_py(tmp_path, monkeypatch):
    """For a small project in a test's folder. pip installs nothing, and asks no real index."""
    spec = importlib.util.spec_from_file_location("run", Path(__file__).parents[2] / "run.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    module.ROOT, module.PYTHON = tmp_path, Path(sys.executable)
    (tmp_path / "pyproject.toml").write_text(PROJECT)
    (tmp_path / "backend.py").write_text(BACKEND)
    for name in [*os.environ]:
        if name.startswith("PIP_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_INDEX_URL", (tmp_path / "index").as_uri())
    monkeypatch.setenv("PIP_FIND_LINKS", tmp_path.as_uri())
    for name, value in (("DRY_RUN", "1"), ("RETRIES", "1"), ("TIMEOUT", "1")):
        monkeypatch.setenv(f"PIP_{name}", value)
    return module


def wheel(folder, name, *needs):
    metadata = [f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n"]
    metadata += [f"Requires-Dist: {each}\n" for each in needs]
    with zipfile.ZipFile(folder / f"{name}-1-py3-none-any.whl", "w") as file:
        file.writestr(f"{name}-1.dist-info/METADATA", "".join(metadata))
        file.writestr(f"{name}-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")


def last_words(run_py):
    with pytest.raises(SystemExit) as ended:
        run_py.install(".")
    return str(ended.value).splitlines()[-1]


@pytest.mark.parametrize("to_build", ["[]", '["builder"]'])
def test_no_network(run_py, tmp_path, monkeypatch, to_build):
    (tmp_path / "pyproject.toml").write_text(PROJECT.replace("[]", to_build))
    wheel(tmp_path, "app", "library")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        assert "Check the network" in last_words(run_py)


def test_nothing_for_this_python(run_py, tmp_path):
    wheel(tmp_path, "app", "library")
    assert "nothing that fits this Python" in last_words(run_py)


def test_a_conflict(run_py, tmp_path):
    wheel(tmp_path, "app", "library", "tool")
    wheel(tmp_path, "tool", "library>1")
    wheel(tmp_path, "library")
    assert "do not go together" in last_words(run_py)


def test_no_compiler(run_py, tmp_path):
    (tmp_path / "backend.py").write_text("def build_editable(*_, **__): exit('no cc')")
    assert "no ready-made build" in last_words(run_py)


def test_a_path_file_is_left_with_nothing_that_a_locale_could_misread(run_py, tmp_path):
    run_py.ROOT = tmp_path / "Ángel"
    run_py.VENV = run_py.ROOT / ".venv"
    (site := run_py.VENV / "Lib/site-packages").mkdir(parents=True)
    (file := site / "_traynotify.pth").write_text(str(run_py.ROOT), encoding="utf-8")
    run_py.spell_paths_in_ascii()
    assert (site / file.read_text(encoding="ascii")).resolve() == run_py.ROOT.resolve()
