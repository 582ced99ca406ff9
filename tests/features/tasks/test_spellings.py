"""Task files as other programs and people keep them."""

import shutil
from pathlib import Path

import pytest

from traynotify.app.commands.report import Report
from traynotify.core.errors import UserError
from traynotify.features.tasks.commands import AddTask, ArchiveTasks, FinishTask, ListTasks

CASES = Path(__file__).parents[2] / "cases"


def bring(rig, case):
    shutil.copytree(CASES / case, rig.folder, dirs_exist_ok=True)


def listed(rig):
    reply = rig.call(ListTasks(everything=True))
    assert reply.warnings == []
    return {task["title"]: (task["due"] or "")[5:16] for task in reply.data["tasks"]}


@pytest.mark.parametrize(
    ("case", "tasks"),
    [
        (
            "other-due-marks",
            {
                "Return the ladder": "01-05",
                "Book the boiler service": "01-06",
                "Send the meter reading": "01-07",
            },
        ),
        ("capitals", {"Order seeds": "01-05"}),
        (
            "other-list-marks",
            {"Measure the shelf": "01-05", "Paint the door": "01-06", "Sand the table": "01-07"},
        ),
        ("outliner", {"Renew the parking permit": "01-05"}),
        ("plain-upcoming", {"Board games at the library": "01-05", "Repair café": "01-12"}),
        ("tagged-upcoming", {"Hand in the essay": "01-05T09:00"}),
        ("repeating", {"Put the bins out": "01-05"}),
    ],
)
def test_each_sample_is_read(rig, case, tasks):
    bring(rig, case)
    assert listed(rig) == tasks


@pytest.mark.parametrize(
    "line",
    [
        "- [ ] Pay 🗓️ 2026-01-05 09:30 ➕ 2026-01-01",
        "- [ ] Pay ⏳ 2026-01-02 📅2026-01-05 09:30",
        "- [ ] Pay **Due:** 2026-01-05 09:30",
        "- [ ] Pay @{2026-01-05 09:30}",
        "- [ ] Pay >2026-01-05 09:30",
        "- [ ] Pay @2026-01-05 09:30",
        "3) [!] Pay [due:: 2026-01-05T09:30]",
        "> > * [ ] Pay (due: 2026-01-05 9:30am)",
        "+ [ ] Pay (@2026-01-05 09:30)",
        "- [ ] @due(2026-01-05 09:30) Pay @id:7",
        "** TODO Pay\nSCHEDULED: <2026-01-02 Fri> DEADLINE: <2026-01-05 Mon 09:30>",
        "\t- LATER Pay\n\t  SCHEDULED: <2026-01-05 Mo. 09:30>",
    ],
)
def test_other_spellings_are_read_and_ticked(rig, line):
    rig.write("todo.md", f"{line}\n")
    assert listed(rig) == {"Pay": "01-05T09:30"}
    rig.call(FinishTask(task="Pay"))
    rig.call(ArchiveTasks())
    assert rig.read("todo.md") == ""


@pytest.mark.parametrize(
    "line",
    ["* **2026-01-05 09:30** – Vet", "1. 2026-01-05 9:30-10:00: Vet", "- 2026/1/5, Vet @due:9:30"],
)
def test_other_spellings_of_an_event_move_with_their_notes(rig, line):
    rig.write("upcoming.md", f"{line}\n    Take the cat.\n")
    assert listed(rig) == {"Vet": "01-05T09:30"}
    rig.call(FinishTask(task="Vet"))
    assert rig.read("upcoming.md") == f"## DONE\n{line}\n    Take the cat.\n"


@pytest.mark.parametrize(
    ("file", "line"),
    [
        ("todo.md", "- Pay"),
        ("daily.md", "☐ Pay"),
        ("todo.md", "(A) Pay due:2026-01-05"),
        ("upcoming.md", "- Jan 5: Pay"),
        ("upcoming.md", "| 2026-01-05 | Pay |"),
    ],
)
def test_if_no_line_is_understood_the_first_is_named(rig, file, line):
    rig.write(file, f"# Mine\n---\nSome words.\n{line}\n{line}\n")
    (problem,) = rig.call(ListTasks()).data["problems"]
    assert all(word in problem for word in (f"{file}, line 4", "Pay", "Write it like"))


def test_a_name_in_capitals_is_the_file_and_a_second_one_is_named(rig):
    bring(rig, "capitals")
    assert rig.call(AddTask(text="Dig")).text == "Added to TODO.md: Dig"
    assert [path.name for path in rig.folder.iterdir()] == ["TODO.md"]
    rig.write("TODO (conflicted copy).md", "- [ ] Weed\n")
    assert "conflicted copy).md is not read" in rig.call(ListTasks()).warnings[0]
    if not (rig.folder / "todo.md").exists():  # the disk tells the two apart
        rig.write("todo.md", "- [ ] Sow\n")
        assert "TODO.md is not read" in rig.call(ListTasks()).warnings[1]


def test_a_task_is_archived_with_its_notes_and_children(rig):
    bring(rig, "parent-and-children")
    assert "Fix the bike" in rig.call(ArchiveTasks()).text
    kept = "- [ ] Plan the trip\n- [x] Fix the bike\n  - [ ] Return the borrowed pump\n"
    moved = "- [x] Clear the loft\n  The ladder is in the shed.\n  - [x] Sort the boxes\n"
    assert (rig.read("todo.md"), rig.read("archive/2026-03-02-todo.md")) == (kept, moved)


def test_a_note_after_a_blank_line_moves_and_the_next_paragraph_stays(rig):
    rig.write("todo.md", "1. [x] A\n\n\tNote\n\nProse\n> - [x] B\n>   Note\n> - [ ] C\n")
    rig.call(ArchiveTasks())
    assert rig.read("todo.md") == "\nProse\n> - [ ] C\n"


@pytest.mark.parametrize(
    "rest", ["🔁 every week 📅 2026-01-05", "rec:+1w", "\n  DEADLINE: <2026-01-05 Mon .+1w>"]
)
def test_done_does_not_end_a_series(rig, rest):
    rig.write("todo.md", text := f"- [ ] Bins {rest}\n")
    with pytest.raises(UserError, match="end the series"):
        rig.call(FinishTask(task="Bins"))
    assert rig.read("todo.md") == text


def test_an_assistants_checklist_is_told_for_what_it_is(cli):
    result = cli("check --config", CASES / "brought-along" / "HEARTBEAT.md")
    assert result.code
    assert all(word in result.err + result.out for word in ("for an assistant", "check init"))


def reset_daily(rig):
    rig.configure(tasks={"folder": str(rig.folder), "daily_reset": True})


def test_todays_ticks_outlast_an_old_heading(rig):
    rig.write("daily.md", text := "# 2026-01-05\n- [x] Walk\n")
    reset_daily(rig)
    rig.start()
    assert rig.read("daily.md") == text
    rig.wait(days=1)
    assert rig.states() == {"Walk": "open"}


def test_a_tick_made_before_the_app_starts_stays_while_yesterdays_go(rig):
    reset_daily(rig)
    rig.write("daily.md", "- [x] Walk\n- [ ] Read\n")
    rig.start()
    rig.stop()
    rig.wait(days=1)
    rig.write("daily.md", "- [x] Walk\n- [x] Read\n")
    rig.start()
    assert rig.read("daily.md") == "- [ ] Walk\n- [x] Read\n"


@pytest.mark.parametrize("days", [1, 400, -1, -2200])
def test_a_clock_that_is_wrong_for_a_minute_costs_no_tick(rig, days):
    reset_daily(rig)
    rig.write("daily.md", text := "- [x] Walk\n- [ ] Read\n")
    rig.start()
    rig.wait(days=days)
    rig.wait(days=-days, minutes=1)
    assert (rig.read("daily.md"), rig.call(Report()).data["tasks"]["done"]) == (text, 1)
    rig.wait(days=1)
    assert len(rig.states()) == 2


def test_a_task_first_seen_at_a_boot_in_2020_is_not_years_overdue(rig):
    rig.start()
    rig.stop()
    rig.write("todo.md", "- [ ] Call @due:17:00\n")
    rig.wait(days=-2200)
    rig.start()
    rig.wait(days=2200)
    assert rig.states() == {"Call": "due"}


def test_a_code_block_under_a_task_moves_whole_however_it_is_indented(rig):
    rig.write("todo.md", "- [x] A\n  ```\nmake\n```\n- [ ] B\n```\ncode\n```\n")
    rig.call(ArchiveTasks())
    assert rig.read("todo.md") == "- [ ] B\n```\ncode\n```\n"


@pytest.mark.parametrize(
    ("file", "line"),
    [
        ("todo.md", "- [ ] Pay 📅 [[2026-01-05]]"),
        ("upcoming.md", "- [[2026-01-05]] Pay"),
        ("upcoming.md", "- Monday, 2026-01-05: Pay"),
        ("upcoming.md", "- 2026-01-05 (Mon) | Pay"),
    ],
)
def test_a_date_may_be_a_link_or_have_its_weekday(rig, file, line):
    rig.write(file, line)
    assert listed(rig) == {"Pay": "01-05"}


@pytest.mark.parametrize(
    ("file", "line"),
    [
        *(("todo.md", f"{box} Pay") for box in ("[ ]", "☐", "- \\[ \\]", "- ［ ］")),
        ("todo.md", "- [ ] Pay due:2026-01-05T09:00:00Z"),
        ("upcoming.md", "- Jan 5 | Pay"),
        ("upcoming.md", "| 2026-01-05 | Pay |"),
    ],
)
def test_what_is_surely_meant_and_not_read_is_named_among_good_lines_too(rig, file, line):
    rig.write(file, f"- [ ] 2026-01-04 | Sow\n  - a note\n{line}\n")
    (warning,) = rig.call(ListTasks()).warnings
    assert "line 3" in warning


@pytest.mark.parametrize("title", ["Drop rows >2025-01-01", "Chase the bill due 2025-01-01"])
def test_a_date_in_a_title_gives_way_to_a_clear_mark(rig, title):
    rig.write("todo.md", f"- [ ] {title} @due:2026-01-05")
    assert listed(rig) == {title: "01-05"}
