"""The scheduler's sleep, on the real kernel: each kind of change ends it, and nothing else does."""

import os
import threading
from pathlib import Path

import pytest

from traynotify.desktop.linux import alarm as module
from traynotify.desktop.linux import file_watch
from traynotify.desktop.linux.alarm import LinuxAlarm


@pytest.fixture(scope="module")
def one_alarm():
    return LinuxAlarm()


@pytest.fixture
def alarm(one_alarm, monkeypatch, tmp_path):
    monkeypatch.setattr(module, "SETTLING_TIME", 0)
    monkeypatch.setattr(file_watch, "_silent_mounts", lambda: {str(tmp_path / "nfs")})
    monkeypatch.chdir(tmp_path)
    os.makedirs("a/b")
    Path("a/b/file").write_text("one")
    Path("other").write_text("two")
    os.symlink("a/b/file", "link")
    os.symlink(tmp_path / "a" / "b", "linked")
    os.symlink("loop", "loop")
    return one_alarm


def has_rung(alarm):
    alarm.set(60)
    alarm.ring()
    return alarm.wait()


def follow(alarm, path):
    assert alarm.follow({Path(path).absolute()})
    while has_rung(alarm):
        pass


def relink(name, target):
    os.symlink(target, "new")
    os.replace("new", name)


@pytest.mark.parametrize(
    ("path", "change"),
    [
        ("a/b/file", lambda: Path("a/b/file").write_text("new")),
        ("a/b/file", lambda: os.replace("other", "a/b/file")),
        ("a/b/file", lambda: os.rename("a/b/file", "a/b/file~")),
        ("a/b/file", lambda: os.remove("a/b/file")),
        ("a/b/file", lambda: os.chmod("a/b/file", 0o400)),
        ("a/b/file", lambda: os.rename("a", "moved")),
        ("a/b/missing", lambda: os.rename("other", "a/b/missing")),
        ("a/not/yet/there", lambda: os.mkdir("a/not")),
        ("link", lambda: Path("a/b/file").write_text("new")),
        ("link", lambda: relink("link", "other")),
        ("linked/../b/file", lambda: os.remove("a/b/file")),
        ("linked/file", lambda: relink("linked", "a")),
        ("a/b", lambda: Path("a/b/TODO.md").touch()),
    ],
)
def test_a_change_rings(alarm, path, change):
    follow(alarm, path)
    change()
    assert has_rung(alarm)


def test_a_replaced_file_is_followed_anew_and_looked_at_once_more(alarm):
    follow(alarm, "a/b/file")
    os.replace("other", "a/b/file")
    assert has_rung(alarm)
    Path("a/b/file").write_text("while nothing watched it")
    assert alarm.follow({Path("a/b/file").absolute()})
    assert has_rung(alarm)
    assert not has_rung(alarm)
    Path("a/b/file").write_text("again")
    assert has_rung(alarm)


@pytest.mark.parametrize("path", ["a/b/file", "a/b/missing"])
def test_neighbours_and_readers_do_not_ring(alarm, path):
    follow(alarm, path)
    Path("a/b/neighbour").write_text(Path("a/b/file").read_text())
    assert not has_rung(alarm)


@pytest.mark.parametrize("path", ["nfs/file", "to-nfs/file", "loop"])
def test_it_says_when_a_change_could_go_unheard(alarm, tmp_path, path):
    os.mkdir("nfs")
    os.symlink("nfs", "to-nfs")
    assert not alarm.follow({tmp_path / path})


def test_the_kernels_own_folders_send_no_events():
    assert "/proc" in file_watch._silent_mounts()


def test_a_save_in_several_steps_is_left_to_finish(alarm, monkeypatch):
    follow(alarm, "other")
    monkeypatch.setattr(module, "SETTLING_TIME", 60)
    Path("other").write_text("")
    assert not has_rung(alarm)
    monkeypatch.setattr(module, "SETTLING_TIME", 0)
    Path("other").write_text("whole")
    assert has_rung(alarm)


def test_its_time_and_another_thread_each_end_a_wait(alarm):
    follow(alarm, "other")
    alarm.set(0.01)
    assert alarm.wait()
    alarm.set(600)
    threading.Timer(0.01, alarm.ring).start()
    assert not alarm.wait()
