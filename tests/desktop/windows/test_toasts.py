"""Toasts, against a fake of winrt. Wine has none, and a real one would need eyes."""

import ctypes
import importlib
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from ctypes import byref, c_long, c_void_p, c_wchar_p

import pytest
from msgspec.structs import replace

from tests.desktop.listening import RecordingListener
from tests.desktop.test_notifier_contract import DONE, EYES, SNOOZE, WATER, NotifierContract, titles
from tests.desktop.windows import fake_winrt
from tests.desktop.windows.marks import windows_only
from tests.real_desktop.waiting import until
from traynotify.desktop.protocols import UndeliveredError
from traynotify.desktop.windows import activator, sound, toasts
from traynotify.desktop.windows.notifier import best_available


@pytest.fixture
def listener():
    return RecordingListener()


@pytest.fixture
def screen(monkeypatch):
    return fake_winrt.Shell(monkeypatch)


@pytest.fixture
def notifier(screen, listener, monkeypatch):
    monkeypatch.setattr(toasts, "register_app_id", lambda: None)
    monkeypatch.setattr(activator, "serve", screen.serve)
    monkeypatch.setattr(toasts, "SECONDS_TO_FAIL", 0)
    return toasts.ToastNotifier(listener)


class TestToasts(NotifierContract):
    @pytest.mark.parametrize(("urgent", "scenario"), [(False, "reminder"), (True, "alarm")])
    def test_an_urgent_toast_is_an_alarm(self, notifier, screen, urgent, scenario):
        notifier.show(replace(WATER, urgent=urgent))
        assert screen.xml.get("scenario") == scenario

    def test_new_words_pop_up_only_in_the_place_of_a_toast_on_screen(self, notifier, screen):
        notifier.show(WATER)
        notifier.reword(WATER)
        assert not screen.newest.suppress_popup
        screen.move_to_centre()
        for _ in ("lock", "unlock"):
            notifier.reword(WATER)
            assert screen.newest.suppress_popup


def test_only_the_user_dismisses_a_toast(notifier, screen, listener, monkeypatch):
    monkeypatch.setattr("traynotify.desktop.dismissal.SECONDS_FOR_A_CLICK", 0.05)
    notifier.show(replace(EYES, on_dismiss=SNOOZE))
    screen.move_to_centre()
    notifier.show(replace(WATER, on_dismiss=DONE))
    screen.dismiss()
    assert until(lambda: listener.actions) == [DONE]


def test_a_toast_with_buttons_stays_until_it_is_answered(notifier, screen):
    notifier.show(WATER)
    assert screen.xml.get("scenario") == "reminder"
    assert {action.get("activationType") for action in screen.xml.iter("action")} == {"background"}
    notifier.show(EYES)
    assert screen.xml.get("scenario") is None


def test_a_click_beside_the_buttons_or_on_a_replaced_toast_answers_nothing(
    notifier, screen, listener
):
    notifier.show(WATER)
    old = screen.arguments("Done")
    notifier.show(WATER)
    screen.activate(screen.newest, old)
    screen.click()
    assert listener.actions == []


def test_a_button_counts_once(notifier, screen, listener):
    notifier.show(WATER)
    screen.activate(screen.newest, screen.arguments("Done"))
    screen.activator(screen.arguments("Done"))
    assert listener.actions == [DONE]


def test_a_button_works_in_the_notification_centre(notifier, screen, listener):
    notifier.show(WATER)
    notifier.show(replace(WATER, key="other", buttons=WATER.buttons[::-1]))
    screen.activator(screen.arguments("Done"))
    assert listener.actions == [DONE]
    notifier.close()
    assert screen.activator is None


def test_long_keys_that_start_alike_stay_apart(notifier, screen):
    notifier.show(replace(WATER, key="k" * 200 + "1"))
    notifier.show(replace(EYES, key="k" * 200 + "2"))
    assert titles(screen) == ["Eyes", "Water"]


def test_a_toast_from_before_a_crash_can_be_withdrawn(notifier, screen, listener):
    notifier.show(WATER)
    relaunched = toasts.ToastNotifier(listener)
    relaunched.check()
    relaunched.withdraw("water")
    assert titles(screen) == []


def test_closing_leaves_no_dead_buttons(notifier, screen):
    notifier.show(WATER)
    notifier.show(EYES)
    notifier.close()
    assert titles(screen) == ["Eyes"]


def test_a_restart_leaves_no_dead_buttons(notifier, screen):
    notifier.show(WATER)
    notifier.show(EYES)
    assert [toast.expires_on_reboot for toast in screen.toasts.values()] == [True, False]


@pytest.mark.parametrize("character", ["&", "水", "💧"])
@pytest.mark.parametrize("lines", [1, 4, 50])
def test_the_longest_toast_is_within_the_5_kb_that_windows_takes(character, lines):
    text = character * 400
    buttons = (replace(WATER.buttons[0], label=text),) * 3
    longest = replace(WATER, title=text, body=f"{text}\n" * lines, buttons=buttons, icon="stretch")
    assert len(toasts.toast_xml(replace(longest, sound=True), "12345678").encode()) <= 5 * 1024


@pytest.mark.parametrize("title", ["{name}", "ms-resource:name"])
def test_a_title_is_never_read_as_a_binding_or_a_resource(notifier, screen, title):
    notifier.show(replace(WATER, title=title))
    assert titles(screen) == ["\N{ZERO WIDTH SPACE}" + title]


@pytest.mark.parametrize(
    ("setting", "words"), [(1, "from traynotify are off"), (2, "All notif"), (3, "policy")]
)
def test_toasts_that_are_switched_off_are_named_until_they_are_back(
    notifier, screen, setting, words
):
    screen.knows_the_app, screen.setting = True, setting
    with pytest.raises(UndeliveredError, match=words):
        notifier.show(WATER)
    assert words in notifier.health().problem
    assert not notifier.has_buttons()
    screen.setting = 0
    notifier.show(WATER)
    assert notifier.health().works


def test_a_toast_that_windows_reports_as_failed_was_not_delivered(notifier, screen):
    screen.failing = True
    with pytest.raises(UndeliveredError, match="0x803e0105"):
        notifier.show(WATER)


def test_toasts_return_with_their_service(notifier, screen):
    screen.down = True
    assert not notifier.has_buttons()
    screen.down = False
    notifier.show(WATER)
    assert titles(screen) == ["Water"]


def test_a_missing_winrt_is_a_problem_and_no_crash(notifier, monkeypatch):
    monkeypatch.setitem(sys.modules, "winrt.windows.ui.notifications", None)
    with pytest.raises(UndeliveredError, match="winrt"):
        notifier.show(WATER)
    notifier.withdraw("water")


@pytest.mark.parametrize(
    ("wanted", "chime", "told"),
    [
        (False, False, None),
        (True, True, None),
        ("bell.wav", False, ""),
        ("bell.mp3", True, "Windows plays only WAV files"),
        ("gone.wav", True, "there is no such file"),
    ],
)
def test_there_is_one_sound_or_none(
    notifier, screen, listener, tmp_path, monkeypatch, wanted, chime, told
):
    files = []
    monkeypatch.setattr(sound, "_play_to_the_end", lambda file: files.append(file) or "")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bell.wav").touch()
    (tmp_path / "bell.mp3").touch()
    notifier.show(replace(WATER, sound=wanted))
    until(lambda: listener.sounds.get(wanted) == told)
    assert (screen.xml.find("audio").get("silent") is None) == chime
    assert files == ([wanted] if told == "" else [])


class BalloonTray:
    def __init__(self):
        self.balloon = None

    def show_balloon(self, title, body, *, sound, icon):
        self.balloon = title
        return True

    def hide_balloon(self):
        self.balloon = None

    def health(self):
        return toasts.Health("fake")


def test_the_balloon_steps_in_and_health_says_why(notifier, screen, listener):
    tray = BalloonTray()
    chain = best_available(notifier, tray, listener)
    screen.knows_the_app, screen.setting = True, 1
    chain.show(WATER)
    assert (tray.balloon, chain.has_buttons()) == ("Water", False)
    assert chain.health().source == "tray balloon"
    assert "are off" in chain.health().problem
    chain.withdraw("eyes")
    assert tray.balloon == "Water"
    screen.setting = 0
    chain.show(WATER)
    assert (tray.balloon, titles(screen)) == (None, ["Water"])


@windows_only
@pytest.mark.parametrize(
    ("module", "name"),
    [
        ("system", "Object"),
        ("windows.data.xml.dom", "XmlDocument"),
        ("windows.ui.notifications", "ToastActivatedEventArgs"),
        ("windows.ui.notifications", "ToastNotification"),
        ("windows.ui.notifications", "ToastNotificationHistory"),
        ("windows.ui.notifications", "ToastNotificationManager"),
        ("windows.ui.notifications", "ToastNotificationManagerForUser"),
        ("windows.ui.notifications", "ToastNotifier"),
    ],
)
def test_the_fake_offers_nothing_that_winrt_lacks(module, name):
    real = getattr(importlib.import_module(f"winrt.{module}"), name)
    offered = {member for member in dir(getattr(fake_winrt, name)) if not member.startswith("_")}
    assert offered
    assert offered <= {*dir(real), *dir(type(real))}


@windows_only
def test_the_app_id_has_a_name_and_an_icon(monkeypatch):
    import winreg

    monkeypatch.setattr(toasts, "APP_ID", "traynotify.test")
    path = r"Software\Classes\AppUserModelId\traynotify.test"
    monkeypatch.setattr(activator, "CLASS_ID", f"{{{uuid.uuid4()}}}")
    server = rf"Software\Classes\CLSID\{activator.CLASS_ID}"
    toasts.register_app_id()
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, path) as key:
            assert winreg.QueryValueEx(key, "DisplayName")[0] == "traynotify"
            with open(winreg.QueryValueEx(key, "IconUri")[0], "rb") as icon:
                assert icon.read(4) == b"\x89PNG"
            assert winreg.QueryValueEx(key, "CustomActivator")[0] == activator.CLASS_ID
        command = winreg.QueryValue(winreg.HKEY_CURRENT_USER, rf"{server}\LocalServer32")
        assert command.endswith('.exe" -P -m traynotify --launcher')
    finally:
        for made in path, rf"{server}\LocalServer32", server:
            winreg.DeleteKey(winreg.HKEY_CURRENT_USER, made)


@windows_only
def test_com_finds_the_activator_and_hands_it_a_click(monkeypatch):
    monkeypatch.setattr(activator, "CLASS_ID", f"{{{uuid.uuid4()}}}")
    heard, callback = [], c_void_p()

    def create(interface):
        ids = [uuid.UUID(each).bytes_le for each in (activator.CLASS_ID, interface)]
        return ctypes.OleDLL("ole32").CoCreateInstance(ids[0], None, 5, ids[1], byref(callback))

    def as_windows_would():
        stop = activator.serve(heard.append)
        with pytest.raises(OSError, match="-2147467262"):  # no such interface
            create(str(uuid.uuid4()))
        create(activator.INOTIFICATION_ACTIVATION_CALLBACK)
        activate = ctypes.WINFUNCTYPE(c_long, c_wchar_p, c_wchar_p, c_void_p, c_long)(3, "Activate")
        assert activate(callback, toasts.APP_ID, "1a2b-0", None, 0) == 0
        assert stop() == 0

    with ThreadPoolExecutor() as fresh_thread:
        fresh_thread.submit(as_windows_would).result()
    assert heard == ["1a2b-0"]


@windows_only
def test_a_file_that_is_no_wav_inside_is_told(listener, tmp_path):
    (file := tmp_path / "bell.wav").write_text("<html>")
    sound.play(str(file), listener)
    assert "cannot read it" in until(lambda: listener.sounds)[str(file)]
