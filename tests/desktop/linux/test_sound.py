"""Who plays a notification's sound, and what becomes of one that fails or hangs."""

import os
import subprocess
import sys

import psutil
import pytest
from msgspec.structs import replace

from tests.desktop.linux.fake_daemon import FakeDaemon
from tests.desktop.test_notifier_contract import EYES
from tests.real_desktop.waiting import until
from traynotify.desktop.linux import sound as module
from traynotify.desktop.linux.notifier import DBusNotifier


@pytest.fixture
def notifier(listener, daemon):
    return DBusNotifier(listener, daemon.connect())


@pytest.fixture
def bell(tmp_path):
    (file := tmp_path / "a $bell.ogg").touch()
    return str(file)


@pytest.fixture(autouse=True)
def theme(tmp_path, monkeypatch):
    file = tmp_path / "sounds/freedesktop/stereo/message-new-instant.oga"
    file.parent.mkdir(parents=True)
    file.touch()
    monkeypatch.setenv("XDG_DATA_DIRS", str(tmp_path))
    return str(file)


def hints(fake):
    return [{k: v for k, (_, v) in p.hints.items() if "sound" in k} for p in fake.received]


def test_without_a_player_a_daemon_that_plays_gets_hints(
    daemon, notifier, listener, bell, only_program
):
    fake = FakeDaemon(daemon, "sound")
    only_program("aplay")
    for sound in (False, True, bell, "no\0such file"):
        notifier.show(replace(EYES, sound=sound))
    assert hints(fake) == [
        {"suppress-sound": True},
        {"sound-name": "message-new-instant"},
        {"sound-file": bell},
        {"sound-name": "message-new-instant"},
    ]
    until(lambda: listener.sounds == {True: "", bell: "", "no\0such file": "there is no such file"})


def test_a_file_goes_to_a_player_since_cinnamon_would_ignore_it(
    daemon, notifier, listener, bell, only_program
):
    fake = FakeDaemon(daemon, "sound", name="cinnamon")
    played = only_program("paplay")
    notifier.show(replace(EYES, sound=bell))
    until(lambda: listener.sounds == {bell: ""})
    assert (played(), hints(fake)) == ([bell], [{"suppress-sound": True}])


@pytest.mark.parametrize(("name", "able"), [("dunst", "body"), ("cosmic-notifications", "sound")])
def test_a_player_stands_in_for_a_mute_daemon(daemon, notifier, theme, only_program, name, able):
    FakeDaemon(daemon, able, name=name)
    played = only_program("paplay")
    notifier.show(replace(EYES, sound=True))
    until(lambda: played() == [theme])


@pytest.mark.parametrize(
    ("player", "script", "reason"),
    [
        ("paplay", "echo Failed to open audio file. >&2; exit 1", "Failed to open audio file."),
        ("pw-play", "/bin/sleep 0.4; exit 3", "pw-play ended with status 3"),
        ("ffplay", 'echo "$5: Invalid data" >&2', "Invalid data"),
    ],
)
def test_a_file_that_fails_is_told_and_the_desktops_sound_stands_in(
    daemon, notifier, listener, bell, theme, only_program, player, script, reason
):
    FakeDaemon(daemon, "sound")
    played = only_program(player, script)
    notifier.show(replace(EYES, sound=bell))
    until(lambda: listener.sounds == {bell: reason} and played()[-1:] == [theme])


def test_a_missing_player_is_told_and_the_popup_still_comes(
    daemon, notifier, listener, bell, only_program
):
    fake = FakeDaemon(daemon, "actions")
    only_program("aplay")
    notifier.show(replace(EYES, sound=bell))
    assert fake.open
    until(lambda: "needs paplay" in listener.sounds.get(bell, ""))


@pytest.fixture
def hung_player(only_program, tmp_path):
    """Returns a function that waits for a player, and gives the child in which it hangs."""
    note = tmp_path / "pid"
    only_program("paplay", f"trap '' TERM; /bin/sleep 60 & echo $! >'{note}'; wait")
    return lambda: int(until(lambda: note.exists() and note.read_text()))


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_player_is_cut_short(listener, bell, hung_player, monkeypatch):
    monkeypatch.setattr(module, "_MAX_PLAY_SECONDS", 0.5)
    module.Player(listener).play(bell, daemon_plays=False)
    pid = hung_player()
    until(lambda: has_ended(pid))


@pytest.mark.parametrize("ending", ["quits", "is killed"])
def test_a_player_that_hangs_ends_when_the_app(bell, hung_player, ending):
    code = f"import {module.__name__} as s; s.Player(None).play({bell!r}, False); input()"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE) as app:
        pid = hung_player()
        assert not has_ended(pid)
        if ending == "quits":
            app.communicate(os.linesep.encode())
        app.kill()
    until(lambda: has_ended(pid))
