"""Settings merge key by key, and the later change wins."""

import json
import os
import random
from datetime import timedelta

import pytest


def test_edits_made_while_apart_all_arrive_and_the_later_wins(world, joined, desk, laptop):
    desk.do("config set water.goal 2l", "config set snooze 5m", "config set snooze 6m")
    laptop.do("config set snooze 7m", "config set sleep.bedtime 23:00")
    desk.do("reminder edit pills --message 'With food'")
    laptop.do("reminder edit pills --at 09:00")
    world.settle()
    assert desk.get() == laptop.get()
    assert [desk.get(key) for key in ("snooze", "sleep.bedtime")] == ["7m", "23:00"]
    assert laptop.get("water.goal")
    assert laptop.get("reminders.pills.message")
    assert "09:00" in desk.get("reminders.pills.at")


@pytest.mark.parametrize("days", [-400, 400])
def test_a_change_wins_over_the_one_that_it_replaces_whatever_the_clock(
    world, joined, desk, laptop, days
):
    laptop.clock_error = timedelta(days)
    for computer, value in ((desk, "5m"), (laptop, "6m"), (desk, "7m")):
        computer.do(f"config set snooze {value}")
        world.settle()
        assert desk.get("snooze") == laptop.get("snooze") == value


def test_undo_takes_back_the_other_computers_change_everywhere(world, joined, desk, laptop):
    desk.do("config set snooze 5m")
    world.settle()
    laptop.do("config undo")
    world.settle()
    assert desk.get("snooze") == laptop.get("snooze") == "10m"


def test_what_is_never_shared_neither_leaves_nor_comes_in(world, desk, laptop, tmp_path):
    own = {
        "sound": "/a/ding.wav",
        "language": "de",
        "away_after": "7m",
        "hold": {"ignore": ["mpv"]},
    }
    own |= {"tasks": {"folder": str(tmp_path)}, "calendar": {"owner": "ann@example.org"}}
    desk.home.mkdir()
    reminders = {"eyes": {"sound": "/a/dong.wav"}}
    (desk.home / "settings.json").write_text(json.dumps(own | {"reminders": reminders}))
    desk.join()
    text = desk.shared_text()
    assert [each for each in (*own, ".wav", str(tmp_path)) if each in text] == []

    card = json.loads(desk.card.read_text())
    card["shared"]["settings"] |= {"sound": ["/a/ding.wav", 9, 9], "tasks.folder": ["/", 9, 9]}
    card["shared"]["reminders"]["eyes"]["keys"]["sound"] = ["/a/dong.wav", 9, 9]
    desk.card.write_text(json.dumps(card))
    world.carry()
    laptop.join()
    taken = json.loads((laptop.home / "settings.json").read_text())
    assert taken == {"version": 2, "reminders": {"eyes": {}}}


@pytest.mark.parametrize("has_arrived", [True, False])
def test_two_reminders_of_one_name_both_stay_with_their_answers(world, desk, laptop, has_arrived):
    desk.do("reminder add pills --at 08:00", "reminder add plants --every 3d")
    laptop.do("reminder add pills --at 08:00 --message Iron", "reminder add plants --every 3d")
    laptop.do("done pills")
    desk.join()
    if has_arrived:
        world.carry()
    told = laptop.join().err
    world.carry()
    told += laptop.do("quiet off").err + laptop.do("quiet off").err
    assert told.count("now called pills-2") == 1
    world.settle()
    for computer in (desk, laptop):
        assert set(computer.get("reminders")) == {"water", "pills", "pills-2", "plants"}
        assert sorted(computer.doses()) == ["pills open", "pills-2 done"]


@pytest.mark.parametrize("has_arrived", [True, False])
def test_names_that_differ_only_in_capitals_are_one_name(world, desk, laptop, has_arrived):
    desk.do("reminder add pills --at 08:00")
    desk.join()
    laptop.do("reminder add Pills --at 08:00 --message Iron", "done Pills")
    if has_arrived:
        world.carry()
    told = laptop.join().err
    world.settle()
    assert "now called Pills-2" in told + laptop.do("quiet off").err
    for computer in (desk, laptop):
        assert sorted(computer.doses()) == ["Pills-2 done", "pills open"]


def test_joining_names_the_settings_that_gave_way_and_undo_takes_back_only_those(
    world, desk, laptop
):
    laptop.do("config set snooze 5m")
    laptop.clock_error = timedelta(hours=-1)
    desk.do("config set snooze 6m", "reminder add eyes")
    desk.join()
    world.carry()
    assert "snooze" in laptop.join().err
    laptop.do("config undo")
    world.settle()
    assert (desk.get("snooze"), set(desk.get("reminders"))) == ("5m", {"water", "eyes"})


def test_a_rename_keeps_the_answer_and_the_sound_there(world, joined, desk, laptop):
    laptop.do("config set reminders.pills.sound true", "done pills")
    world.settle()
    desk.do("reminder rename pills tablets")
    world.settle()
    assert laptop.get("reminders.tablets.sound") is True
    assert desk.doses() == laptop.doses() == ["tablets done", "tablets coming"]


def test_a_later_edit_outlives_a_removal_and_a_later_removal_an_edit(world, joined, desk, laptop):
    desk.do("reminder remove pills")
    laptop.do("reminder edit pills --message Iron")
    world.settle()
    assert "20:00" in desk.get("reminders.pills.at")
    laptop.do("reminder edit pills --message Zinc")
    desk.do("reminder remove pills")
    world.settle()
    assert set(laptop.get("reminders")) == {"water"}


def test_a_reminder_that_is_added_again_has_nothing_of_the_old_one(world, joined, desk, laptop):
    desk.do("reminder edit pills --until 2026-03-04")
    world.settle()
    desk.do("reminder remove pills", "reminder add pills --at 10:00")
    world.settle()
    assert set(laptop.get("reminders")) == {"water", "pills"}
    assert laptop.get("reminders.pills.until") is None


def test_joining_keeps_a_reminder_that_the_others_have_removed(world, desk, laptop):
    for computer in (laptop, desk):
        computer.do("reminder add pills --at 08:00")
    laptop.clock_error = timedelta(hours=-1)
    desk.join()
    desk.do("reminder remove pills")
    world.carry()
    laptop.join()
    world.settle()
    assert "pills" in desk.get("reminders")


def test_two_edits_that_do_not_fit_together_leave_the_later(world, joined, desk, laptop):
    desk.do("reminder edit pills --until 2026-03-10")
    laptop.do("reminder edit pills --date 2026-04-01")
    world.settle()
    assert desk.get() == laptop.get()
    assert [desk.get(f"reminders.pills.{key}") for key in ("date", "until")] == ["2026-04-01", None]


@pytest.mark.parametrize("content", ["", "{"])
def test_a_lost_or_broken_settings_file_removes_nothing_elsewhere(
    world, joined, desk, laptop, content
):
    (desk.home / "settings.json").write_text(content)
    laptop.do("config set snooze 5m")
    world.settle()
    assert "pills" in laptop.get("reminders")
    assert (desk.home / "settings.json").read_text() == content


EDITS = [
    *("config set snooze 5m", "config set snooze 6m", "config unset snooze", "config undo"),
    *("reminder add a --at 9:00", "reminder add a --every 1h", "reminder remove a"),
    *("reminder edit a --at 10:00", "reminder edit a --every 2h", "reminder rename a b"),
    *(
        "reminder rename b a",
        "reminder rename a c",
        "reminder remove b",
        "reminder add b --at 7:00",
    ),
    *("reminder edit a --message Hi", "reminder edit water --every 1h", "drink", "drink --undo"),
    *("reminder add A --at 9:00", "reminder rename b B"),
]


@pytest.mark.parametrize(
    "seed", range(int(os.environ.get("TRAYNOTIFY_TEST_EXAMPLES", "100")) // 50)
)
def test_three_computers_end_alike_in_any_order(world, seed):
    computers, dice = [world.add(name) for name in "xyz"], random.Random(seed)
    for computer in computers:
        computer.join()
    for _step in range(25):
        one, other = dice.sample(computers, 2)
        one(dice.choice(EDITS))
        if dice.random() < 0.4:
            world.carry(one, other)
    world.settle()
    world.settle()  # for one that made way
    first, *others = [(each.get(), each.drinks()) for each in computers]
    assert others == [first, first]
    names = [name.casefold() for name in first[0]["reminders"]]
    assert len(names) == len(set(names))


@pytest.mark.parametrize(
    ("here", "there", "left"),
    [
        (["rename pills tablets"], ["edit pills --message Iron"], "tablets"),
        (["edit pills --message Iron"], ["rename pills tablets"], "tablets"),
        (["rename pills tablets", "edit tablets --message Iron"], ["rename pills iron"], "iron"),
        (["rename pills a", "rename a pills"], ["edit pills --message Iron"], "pills"),
        (["remove pills"], ["rename pills tablets", "edit tablets --message Iron"], "tablets"),
    ],
)
def test_a_rename_while_apart_neither_doubles_a_dose_nor_loses_an_edit(
    world, joined, desk, laptop, here, there, left
):
    desk.do("done pills", *(f"reminder {line}" for line in here))
    laptop.do(*(f"reminder {line}" for line in there))
    world.settle()
    for computer in (desk, laptop):
        assert set(computer.get("reminders")) == {"water", left}
        assert "Iron" in computer.get(f"reminders.{left}.message")
        assert computer.doses() == [f"{left} done", f"{left} coming"]


def test_a_name_that_a_rename_frees_or_takes_mixes_up_no_reminders(world, joined, desk, laptop):
    desk.do("reminder add iron --at 11:00", "reminder add eyes")
    world.settle()
    desk.do("reminder remove iron", "reminder rename pills iron", "reminder add pills --at 12:00")
    desk.do("reminder rename eyes rest", "reminder edit rest --every 33m")
    laptop.do("reminder edit pills --message Old", "reminder add rest --at 13:00")
    world.settle()
    world.settle()
    assert (own := desk.get("reminders")) == laptop.get("reminders")
    assert set(own) == {"water", "iron", "pills", "rest", "rest-2"}
    assert ("Old" in own["iron"]["message"], "20:00" in own["iron"]["at"]) == (True, True)
    assert ("12:00" in own["pills"]["at"], own["rest"]["every"]) == (True, "33m")


def test_joining_again_doubles_no_reminder_and_removes_none(world, joined, desk, laptop):
    desk.do("config set snooze 5m", "reminder add eyes")
    world.settle()
    laptop.do("sync leave")
    desk.do("config set snooze 7m")
    laptop.do("reminder edit pills --at 09:00", "reminder remove eyes")
    world.carry()
    laptop.join()
    world.settle()
    for computer in (desk, laptop):
        assert set(computer.get("reminders")) == {"water", "pills", "eyes"}
        assert (computer.get("snooze"), "09:00" in computer.get("reminders.pills.at")) == (
            "7m",
            True,
        )


def undo_all(world, computer):
    """Yields after each step has reached the others."""
    while not (result := computer("config undo")).code:
        world.settle()
        yield
    assert result.refused("nothing to undo")


@pytest.mark.parametrize("has_arrived", [True, False])
@pytest.mark.parametrize("who", ["desk", "laptop"])
def test_no_undo_removes_or_replaces_what_a_computer_had_before_joining(
    world, desk, laptop, who, has_arrived
):
    desk.do("config set water.goal 3l", "reminder add eyes", "reminder add walk --at 12:00")
    desk.do("reminder add pills --at 08:00", "reminder add iron --at 10:00")
    laptop.do("reminder add walk --at 18:00", "reminder remove walk", "config set sound false")
    laptop.do("reminder add eyes", "reminder add pills --at 09:00", "reminder add Iron --at 11:00")
    laptop.do("reminder add t --at 16:00", "reminder rename t tea")
    desk.join()
    if has_arrived:
        world.carry()
    laptop.join()
    world.settle()
    had = desk.get("reminders")
    assert len(had) == 8
    kept = [
        [each.get("reminders") | had == each.get("reminders") for each in (desk, laptop)]
        for _step in undo_all(world, {"desk": desk, "laptop": laptop}[who])
    ]
    assert kept
    assert all(map(all, kept))
    assert desk.get("reminders") == laptop.get("reminders") == had


def test_an_undo_right_after_joining_leaves_what_only_arrived(world, desk, laptop):
    desk.do("reminder add pills --at 08:00", "config set snooze 6m")
    desk.join()
    world.carry()
    laptop.join()
    assert laptop("config undo").refused("nothing to undo")
    world.settle()
    assert (desk.get("snooze"), set(desk.get("reminders"))) == ("6m", {"water", "pills"})


def test_undo_takes_back_a_reminder_that_was_added_after_joining(world, joined, desk, laptop):
    laptop.do("reminder add tea --at 16:00")
    world.settle()
    desk.do("config undo")
    world.settle()
    assert set(laptop.get("reminders")) == {"water", "pills"}


def test_undo_spares_what_a_computer_brings_back_or_through_another(world, joined, desk, laptop):
    laptop.do("sync leave", "reminder add tea --at 16:00")
    laptop.join()
    (third := world.add("third")).do("reminder add walk --at 12:00")
    third.join()
    world.carry(third, laptop)
    laptop.do("sync status")
    world.carry(laptop, desk)
    desk.do("sync status")
    list(undo_all(world, desk))
    assert set(third.get("reminders")) == {"water", "pills", "tea", "walk"}
