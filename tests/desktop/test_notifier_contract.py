"""What every Notifier with buttons must do. A backend's tests subclass NotifierContract.

They give it two fixtures. `notifier` is built with the `listener` fixture, and `screen` is the
user's side of it:

    popups()        (title, body, [button labels]) of each pop-up on screen, as the user reads them
    press(label)    press that button of the newest pop-up
    click()         click the text of the newest pop-up
    icon()          the bytes of the newest pop-up's own picture, or None
    break_down()    make the system refuse notifications from now on
"""

import pytest
from msgspec.structs import replace

from tests.desktop.listening import Choice, RecordingListener
from tests.real_desktop.waiting import until
from traynotify.desktop.protocols import Button, Notification, UndeliveredError
from traynotify.desktop.reminder_icons import icon_file

DONE = Choice("done", {"names": ["water"]})
SNOOZE = Choice("snooze", {"names": ["water"]})
WATER = Notification(
    "water",
    "Water",
    "Time for a glass.",
    (Button("Done", DONE), Button("Snooze", SNOOZE)),
    ("water",),
)
EYES = Notification("eyes", "Eyes", "Look far away.", names=("eyes",))
AWKWARD = "<b>a</b> & b &amp; \"c\" 'd' 水 💧"


def titles(screen):
    return sorted(title for title, _, _ in screen.popups())


class NotifierContract:
    @pytest.fixture
    def listener(self):
        return RecordingListener()

    def test_a_notification_appears_with_its_buttons(self, notifier, screen):
        notifier.show(WATER)
        until(lambda: screen.popups() == [("Water", "Time for a glass.", ["Done", "Snooze"])])
        assert notifier.has_buttons()
        assert notifier.health().works
        assert notifier.health().source

    def test_a_button_hands_back_its_action_and_ends_the_popup(self, notifier, screen, listener):
        notifier.show(WATER)
        until(screen.popups)
        screen.press("Snooze")
        until(lambda: listener.actions and not screen.popups())
        assert listener.actions == [SNOOZE]

    def test_a_click_on_the_text_has_an_action_of_its_own(self, notifier, screen, listener):
        notifier.show(replace(WATER, on_click=Choice("open")))
        until(lambda: screen.popups() == [("Water", "Time for a glass.", ["Done", "Snooze"])])
        screen.click()
        until(lambda: listener.actions and not screen.popups())
        assert listener.actions == [Choice("open")]

    @pytest.mark.parametrize(("icon", "shown"), [("pill", "pill"), ("../x", "drop"), ("", None)])
    def test_a_popup_has_its_icon(self, notifier, screen, icon, shown):
        notifier.show(replace(WATER, icon=icon))
        until(screen.popups)
        assert screen.icon() == (shown and icon_file(shown).read_bytes())

    def test_the_same_key_replaces_and_another_does_not(self, notifier, screen):
        notifier.show(WATER)
        notifier.show(EYES)
        notifier.show(replace(WATER, title="Water again"))
        until(lambda: titles(screen) == ["Eyes", "Water again"])

    def test_a_replacement_brings_its_own_actions(self, notifier, screen, listener):
        notifier.show(WATER)
        notifier.show(replace(WATER, title="Again", buttons=(Button("Done", Choice("other")),)))
        until(lambda: titles(screen) == ["Again"])
        screen.press("Done")
        until(lambda: listener.actions == [Choice("other")])

    def test_new_words_take_the_place_of_the_old_and_keep_the_buttons(
        self, notifier, screen, listener
    ):
        notifier.show(replace(WATER, urgent=True))
        until(screen.popups)
        notifier.reword(replace(WATER, title="A reminder is due", urgent=True))
        until(lambda: titles(screen) == ["A reminder is due"])
        screen.press("Done")
        until(lambda: listener.actions == [DONE])

    def test_new_words_bring_back_no_popup_that_is_gone(self, notifier, screen, listener):
        notifier.show(WATER)
        until(screen.popups)
        screen.press("Done")
        until(lambda: listener.actions and not screen.popups())
        notifier.reword(WATER)
        notifier.show(EYES)
        until(lambda: "Eyes" in titles(screen))
        assert titles(screen) == ["Eyes"]

    def test_withdraw_takes_down_that_popup_alone(self, notifier, screen, listener):
        notifier.show(WATER)
        notifier.show(EYES)
        until(lambda: titles(screen) == ["Eyes", "Water"])
        for key in ("water", "water", "never shown"):
            notifier.withdraw(key)
        until(lambda: titles(screen) == ["Eyes"])
        assert listener.actions == []

    def test_text_stays_text(self, notifier, screen):
        notifier.show(Notification("own", AWKWARD, AWKWARD))
        until(lambda: screen.popups() == [(AWKWARD, AWKWARD, [])])

    def test_control_characters_and_endless_text_are_trimmed(self, notifier, screen):
        text = "a\0b\x1b\ud800" + "c" * 10_000
        notifier.show(Notification("own", text, text))
        ((title, body, _),) = until(screen.popups)
        for shown in (title, body):
            assert shown.isprintable()
            assert shown.startswith("a")
            assert len(shown) <= 2000

    def test_a_notification_that_nothing_took_is_an_error(self, notifier, screen):
        screen.break_down()
        with pytest.raises(UndeliveredError, match=r"\w+"):
            notifier.show(WATER)
        assert notifier.health().problem
