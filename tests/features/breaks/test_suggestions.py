import pytest

from traynotify.features.breaks.suggestions import MAX_SUGGESTIONS, for_break


def openers(seconds):
    return {for_break(seconds, turn)[0] for turn in range(50)}


def test_a_short_break_has_one_suggestion_and_it_is_for_the_eyes():
    assert all(len(for_break(20, turn)) == 1 for turn in range(50))
    assert len(openers(20)) == 5
    assert all(
        any(word in text for word in ("Look", "eyes", "gaze", "Find")) for text in openers(20)
    )


@pytest.mark.parametrize(("seconds", "walks"), [(1, False), (60, False), (179, False), (300, True)])
def test_only_a_long_break_opens_with_a_walk(seconds, walks):
    assert any("walk" in text for text in openers(seconds)) == walks


def test_five_minutes_repeat_nothing_and_end_with_nothing_long():
    for turn in range(50):
        texts = for_break(300, turn)
        assert len(set(texts)) == 10
        assert not set(texts[1:]) & (openers(60) | openers(300))


def test_a_very_long_break_gets_no_more_than_twenty():
    assert len(for_break(86_400, 0)) == MAX_SUGGESTIONS


def everything(**options):
    breaks = (for_break(each, turn, **options) for each in (20, 45, 90, 900) for turn in range(20))
    return " ".join(text for texts in breaks for text in texts).lower()


def test_they_fit_the_reminder():
    eyes, stretch = everything(about="eye sight"), everything(about="stretch posture")
    assert not any(word in eyes for word in ("stretch", "arms", "walk", "shoulders"))
    assert not any(word in stretch for word in ("walk", "outside", "glass", "look"))
    assert "walk" in for_break(900, 1, about="bell lunch_walk")[0]


@pytest.mark.parametrize("about", ["", "eye eyes"])
@pytest.mark.parametrize("sound", [False, True])
def test_eyes_close_only_if_a_sound_will_open_them(about, sound):
    assert ("close your eyes" in everything(about=about, ends_with_sound=sound)) == sound
