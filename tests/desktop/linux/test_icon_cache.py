import subprocess
import sys

import pytest

from traynotify.desktop.linux.icon_cache import SIZES, IconCache
from traynotify.desktop.protocols import Icon, Shape

DUE = Icon(Shape.DUE)


@pytest.fixture(scope="module")
def cached(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache") / "not made yet"
    IconCache(folder)
    (file,) = folder.iterdir()
    return file


def test_frames_are_argb_in_every_size(cached):
    pixmaps = IconCache(cached.parent).pixmaps(Icon(Shape.DUE, level=5))
    assert [(w, h, len(data)) for w, h, data in pixmaps] == [(s, s, s * s * 4) for s in SIZES]
    beside_the_mark = (10 * 16 + 4) * 4
    assert pixmaps[0][2][beside_the_mark:][:4].hex() == "ffdc6a00"


def test_a_second_start_writes_nothing(cached):
    before = cached.stat().st_mtime_ns
    IconCache(cached.parent)
    assert cached.stat().st_mtime_ns == before


def test_a_damaged_cache_is_drawn_again(cached, tmp_path):
    (tmp_path / cached.name).write_bytes(cached.read_bytes()[:-9])
    assert IconCache(tmp_path).pixmaps(DUE) == IconCache(cached.parent).pixmaps(DUE)
    assert (tmp_path / cached.name).read_bytes() == cached.read_bytes()


def test_a_frozen_build_draws_by_itself(cached, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: pytest.fail("it started itself"))
    assert IconCache(tmp_path).pixmaps(DUE) == IconCache(cached.parent).pixmaps(DUE)


def test_pillow_stays_out_even_when_the_cache_cannot_be_written(cached):
    script = (
        "import pathlib, sys; from traynotify.desktop.linux import icon_cache, session;"
        "icon_cache.IconCache(pathlib.Path(sys.argv[1])); sys.exit('PIL' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, cached / "under a file"]).returncode == 0
