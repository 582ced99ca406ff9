"""Tasks in the running app."""

import threading
from functools import partial

import pytest

from tests.app.rig import Rig
from tests.features.tasks.drives import hanging
from traynotify.app.commands.answering import Done, Press
from traynotify.app.commands.config import SetConfig
from traynotify.app.commands.report import Report
from traynotify.app.commands.why import Why
from traynotify.core import events
from traynotify.core.errors import UserError
from traynotify.features.tasks.commands import AddTask, ArchiveTasks, FinishTask, ListTasks
from traynotify.features.tasks.folder import TaskFolder
from traynotify.features.tasks.watcher import TaskWatcher

DAILY = "# 2026-03-02\r\nMy [x] notes\r\n- [x] Walk @done:08:15\r\n  * [X] Pills\r\n- [ ] Read\r\n"


def menu(rig):
    return rig.service.watcher(TaskWatcher).menu()


def test_each_change_of_state_is_told_once_across_edits_and_restarts(rig):
    rig.write("todo.md", "- [ ] Call @due:2026-03-10 12:00\n- [ ] Some day\n")
    rig.start()
    for day in range(10):
        rig.wait(days=1)
        rig.write("todo.md", f"Day {day}\n- [ ] Call @due:2026-03-10 12:00\n")
        rig.start()
    assert rig.popups == ["Coming up: Call", "Due: Call", "Overdue: Call"]


def test_the_app_wakes_for_a_due_time(rig):
    rig.write("todo.md", "- [ ] Call @due:10:30\n")
    rig.start()
    rig.now = rig.service.watcher(TaskWatcher).wake_at()
    assert f"{rig.now:%d %H:%M}" == "02 10:30"
    rig.turn()
    assert rig.popups == ["Due: Call", "Overdue: Call"]


def test_a_file_caught_half_saved_repeats_nothing(rig):
    for content in ("- [ ] Call @due:9:00\n", "", "- [ ] Call @due:9:00\n"):
        rig.write("todo.md", content)
        rig.start()
    assert rig.popups == ["Overdue: Call"]


def test_done_on_the_notification_ticks_the_line_where_it_now_is(rig):
    rig.write("todo.md", "- [ ] Call @due:9:00\n")
    rig.start()
    rig.write("todo.md", "- [ ] New\n- [ ] Call @due:9:00\n")
    rig.call(Press(names=list(rig.notices), answer="done"))
    assert rig.read("todo.md") == "- [ ] New\n- [x] Call @due:9:00\n"
    assert menu(rig) == []


def test_done_says_so_if_the_task_was_reworded_meanwhile(rig):
    rig.write("todo.md", "- [ ] Call @due:9:00\n")
    rig.start()
    rig.write("todo.md", "- [ ] Write @due:9:00\n")
    with pytest.raises(UserError, match="nothing was ticked off"):
        rig.call(Press(names=list(rig.notices), answer="done"))
    assert rig.read("todo.md") == "- [ ] Write @due:9:00\n"


def test_a_task_waits_for_a_hold_and_is_dropped_if_ticked_by_then(rig):
    rig.start()
    rig.send(events.Sense(events.Signals(dnd=True)))
    rig.write("todo.md", "- [ ] Call @due:9:00\n- [ ] Pay @due:9:00\n")
    rig.wait(minutes=1)
    assert rig.popups == []
    rig.write("todo.md", "- [ ] Call @due:9:00\n- [x] Pay @due:9:00\n")
    rig.send(events.Sense(events.Signals()))
    rig.wait(minutes=1)
    assert rig.popups == ["Overdue: Call"]


def test_outside_hours_only_a_written_time_speaks(rig):
    rig.configure(hours="12:00-18:00")
    rig.write("todo.md", "- [ ] Call @due:9:00\n- [ ] Pay @due:2026-03-02\n")
    rig.start()
    assert rig.popups == ["Overdue: Call"]
    rig.wait(hours=2)
    assert rig.popups == ["Overdue: Call", "Due: Pay"]


def test_five_thousand_tasks_are_one_popup_and_a_short_menu(rig):
    text = "".join(f"- [ ] Task {n} @due:2026-03-01\n" for n in range(5000))
    rig.write("todo.md", text)
    rig.start()
    rig.start()
    assert rig.popups == ["5000 tasks to look at"]
    (entry,) = menu(rig)
    assert [each.label for each in entry.children[9:]] == [
        "Overdue: Task 9 (yesterday)",
        "and 4990 more",
    ]
    rig.call(Press(names=list(rig.notices), answer="done"))
    assert rig.read("todo.md") == text
    assert len(rig.call(ListTasks()).text.splitlines()) == 22


def test_unanswered_notifications_do_not_pile_up(rig):
    rig.start()
    for n in range(15):
        rig.call(AddTask(text=f"Task {n}", due="9:00"))
    assert (len(rig.popups), len(rig.notices)) == (15, 11)


def test_the_app_changes_no_file_unasked(rig):
    files = {
        "todo.md": "- [x] Paid\n",
        "daily.md": DAILY,
        "upcoming.md": "## DONE\n- 2020-01-01 | Old\n",
        "ongoing.json": '[{"id": "Book", "status": "WIP"}, {"id": 2, "status": "DONE"}]',
    }
    for name, text in files.items():
        rig.write(name, text)
    rig.start()
    rig.wait(days=40)
    assert rig.popups == ["Stalled: Book"]
    assert {path.name: rig.read(path.name) for path in rig.folder.iterdir()} == files


def test_the_morning_reset_archives_yesterday_and_only_clears_ticks(rig):
    rig.configure(tasks={"folder": str(rig.folder), "daily_reset": True})
    rig.write("daily.md", DAILY)
    rig.start()
    rig.wait(hours=15)
    assert rig.read("daily.md") == DAILY
    rig.wait(hours=4)
    assert rig.read("archive/2026-03-02-daily.md") == DAILY
    cleared = "# 2026-03-02\r\nMy [x] notes\r\n- [ ] Walk\r\n  * [ ] Pills\r\n- [ ] Read\r\n"
    assert rig.read("daily.md") == cleared
    rig.call(FinishTask(task="Read"))
    rig.start()
    assert "[x] Read" in rig.read("daily.md")
    rig.wait(days=1)
    assert "[x] Read" in rig.read("archive/2026-03-03-daily.md")
    assert rig.call(Report(week=True)).data["tasks"]["done"] == 3


@pytest.mark.parametrize("heading", ["# Every day", "# 2062-03-02"])
def test_without_a_usable_date_the_reset_goes_by_when_the_file_was_saved(rig, heading):
    rig.configure(tasks={"folder": str(rig.folder), "daily_reset": True})
    rig.write("daily.md", f"{heading}\n- [x] Walk\n")
    rig.start()
    assert rig.states() == {}
    rig.wait(days=1)
    assert rig.states() == {"Walk": "open"}


def test_a_reset_that_cannot_archive_clears_nothing_until_it_can(rig):
    rig.configure(tasks={"folder": str(rig.folder), "daily_reset": True})
    rig.write("daily.md", DAILY)
    rig.write("archive", "a file in the folder's place")
    rig.wait(days=1)
    rig.start()
    assert rig.read("daily.md") == DAILY
    assert "Cannot write" in rig.service.problems()[0].cause
    (rig.folder / "archive").unlink()
    rig.wait(minutes=1)
    assert (rig.service.problems(), rig.read("archive/2026-03-02-daily.md")) == ([], DAILY)


def test_a_broken_file_is_a_problem_until_it_is_mended(rig):
    good = [{"title": "Book", "status": "WIP", "eta": "03-01"}]
    rig.write("ongoing.json", good)
    rig.start()
    rig.write("ongoing.json", "[{")
    rig.wait(days=1)
    assert rig.service.problems()[0].cause.startswith("ongoing.json, line")
    rig.write("ongoing.json", good)
    rig.turn()
    assert (rig.service.problems(), rig.popups) == ([], ["Overdue: Book"])


def test_a_folder_that_hangs_delays_no_reminder(rig, monkeypatch):
    read, drive_is_back = TaskFolder.read, threading.Event()
    monkeypatch.setattr("traynotify.app.watchers.USUAL_LOOK", 0)
    rig.trust_checks("disk")
    rig.start()
    rig.write("todo.md", "- [ ] Call @due:9:00\n")
    monkeypatch.setattr(TaskFolder, "read", lambda *given: drive_is_back.wait(30) and read(*given))
    rig.service.send(events.Post(events.Subject("check", "disk"), "disk", ""))
    rig.wake()
    assert rig.popups == ["disk"]
    drive_is_back.set()
    rig.wait(minutes=1)
    assert rig.popups == ["disk", "Overdue: Call"]


def test_no_command_takes_the_app_into_a_folder_that_hangs(rig):
    rig.write("todo.md", "- [ ] Call\n")
    rig.start()
    ask = partial(Rig.ask, rig)  # which, unlike this rig's own, leaves the folder alone
    with hanging(rig.folder):
        for reply in (ask(ListTasks()), ask(Report()), ask(ArchiveTasks())):
            assert "does not answer" in reply.warnings[0]
        for reply in (ask(AddTask(text="Pay")), ask(FinishTask(task="Call"))):
            assert "does not answer" in reply.error.cause
    rig.turn()
    assert (rig.service.problems(), rig.states()) == ([], {"Call": "open"})


def test_unsetting_the_folder_takes_the_notifications_away(rig):
    rig.write("todo.md", "- [ ] Call @due:9:00\n")
    rig.start()
    rig.call(SetConfig(changes={"tasks.folder": None}))
    assert (rig.popups, rig.notices) == (["Overdue: Call"], {})


def test_a_damaged_memory_is_set_aside(rig):
    (rig.home / "tasks.json").write_text("{oops")
    rig.write("todo.md", "- [ ] Call @due:9:00\n")
    rig.start()
    rig.start()
    assert rig.popups == ["Overdue: Call"]
    assert (rig.home / "tasks.json.damaged-1").read_text() == "{oops"


def test_done_fails_and_the_popup_stays_while_the_file_cannot_be_written(rig, monkeypatch):
    rig.write("todo.md", "- [ ] Call @due:9:00\n")
    rig.start()
    with monkeypatch.context() as patch:
        patch.setattr("os.access", lambda path, _mode: path.name != "todo.md")
        with pytest.raises(UserError, match="Cannot write"):
            rig.call(Done(or_latest=True))
    assert list(rig.notices.values()) == ["Overdue: Call"]
    rig.call(Done(or_latest=True))
    assert (rig.read("todo.md"), rig.notices) == ("- [x] Call @due:9:00\n", {})


def test_done_with_no_name_finishes_a_task_only_while_its_popup_is_new(rig):
    rig.configure(reminders={"water": {"every": "4h"}})
    rig.write("todo.md", "- [ ] Call @due:9:00\n- [ ] Pay @due:11:00\n")
    rig.start()
    rig.wait(minutes=2)
    assert rig.call(Done(or_latest=True)).text.startswith("Logged 250 ml.")
    rig.wait(hours=1)
    assert rig.call(Done(or_latest=True)).text == "Done: Tasks · Pay."
    assert rig.read("todo.md") == "- [ ] Call @due:9:00\n- [x] Pay @due:11:00\n"
    assert "Tasks · Pay  answered with Done" in rig.call(Why()).text


def test_done_with_no_name_prefers_a_due_reminder_to_a_task(rig):
    rig.configure(reminders={"water": {"enabled": False}, "pills": {"at": "10:01"}})
    rig.write("todo.md", "- [ ] Call @due:10:02\n")
    rig.start()
    rig.wait(minutes=1)
    rig.wait(minutes=1, seconds=1)
    assert rig.popups[-1] == "Overdue: Call"
    assert rig.call(Done(or_latest=True)).text.startswith("Done: Pills")
    assert "[ ] Call" in rig.read("todo.md")


def test_a_folder_that_is_replaced_while_it_is_read_is_neither_told_nor_reset(rig, monkeypatch):
    rig.write("todo.md", "- [ ] Old @due:2026-01-05\n")
    rig.write("daily.md", DAILY)
    rig.configure(tasks={"folder": str(rig.folder), "daily_reset": True})
    rig.wait(days=1)
    read, other = TaskFolder.read, rig.folder.with_name("other")
    other.mkdir()

    def read_slowly(folder):
        rig.configure(tasks={"folder": str(other), "daily_reset": True})
        rig.service.follow_settings()  # the scheduler's thread is only waiting for this
        return read(folder)

    monkeypatch.setattr(TaskFolder, "read", read_slowly)
    rig.start()
    assert (rig.popups, rig.read("daily.md")) == ([], DAILY)
