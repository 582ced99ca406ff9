import pytest

from traynotify.desktop.linux.sensors.apps import app_finding
from traynotify.desktop.linux.sensors.streams import as_call


@pytest.fixture(autouse=True)
def launchers(tmp_path, monkeypatch):
    (tmp_path / "applications").mkdir()
    (tmp_path / "applications/org.gnome.Totem.desktop").write_text(
        "[Desktop Entry]\r\nName[de]=Filme\r\nName = Videos\r\n[Desktop Action a]\nName=Play\n"
    )
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_DIRS", str(tmp_path / "none"))


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("org.gnome.Totem", "Videos"),
        ("org.gnome.Totem.desktop", "Videos"),
        ("org.example.Player", "Player"),
        ("/usr/bin/vlc", "vlc"),
        ("gimp-2.10.3", "gimp-2.10.3"),
        ("two\nlines\0", "two lines"),
        ("x" * 5000, "x" * 39 + "…"),
        ("", ""),
    ],
    ids=lambda text: text[:20].encode("unicode_escape").decode(),
)
def test_an_app_is_shown_by_a_short_name_that_its_user_knows(name, shown):
    assert app_finding(name).app == shown


def test_an_app_can_be_ignored_by_any_of_its_names():
    aliases = app_finding("org.gnome.Totem", "/usr/bin/Player").aliases
    assert aliases == {"videos", "org.gnome.totem", "totem", "player"}


@pytest.mark.parametrize(
    ("name", "binary", "shown"),
    [
        ("Chromium input", "chromium", "Chromium"),
        ("WEBRTC VoiceEngine", "Discord", "Discord"),
        ("ALSA plug-in [arecord]", "arecord", "arecord"),
    ],
)
def test_a_call_is_named_for_its_app_and_not_its_audio_library(name, binary, shown):
    stream = {"application.name": name, "application.process.binary": binary}
    assert [finding.app for finding in as_call(stream, "microphone")] == [shown]
