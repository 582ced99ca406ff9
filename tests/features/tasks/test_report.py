from traynotify.app.commands.answering import Done
from traynotify.app.commands.report import Report
from traynotify.core import events
from traynotify.features.sleep.commands.diary import EditNight
from traynotify.features.tasks.commands import ArchiveTasks, FinishTask
from traynotify.features.water.commands import Drink


def test_a_day_and_a_week_in_counts(rig):
    rig.configure(sleep={"diary": True})
    rig.write("todo.md", "- [ ] Call\n- [ ] Pay\n- [ ] Shop @due:2026-03-01\n")
    rig.call(FinishTask(task="Call"))
    rig.call(Drink(words=["500"]))
    rig.wait(days=1)
    rig.call(FinishTask(task="Pay"))
    rig.call(ArchiveTasks())
    rig.call(Drink())
    rig.call(EditNight(night="2026-03-02", rested="4"))
    rig.trust_checks("disk")
    rig.start()
    rig.send(events.Post(events.Subject("check", "disk"), "disk", "91%"))
    rig.call(Done(words=["disk"]))
    assert rig.call(Report()).text.splitlines() == [
        "Tue 2026-03-03",
        "Water: 250 ml in 1 drink",
        "Tasks: 1 done, 1 open (1 overdue)",
        "Alerts: 1 shown, 1 done, 0 snoozed",
        "  disk: 1",
        "Nights: 1 recorded",
        "  Rested: 4 of 5 (1 night)",
    ]
    week = rig.call(Report(week=True)).data
    assert (week["first"], week["last"]) == ("2026-02-25", "2026-03-03")
    assert (week["tasks"]["done"], week["water"]) == (2, {"drinks": 2, "ml": 750})
    assert week["alerts"] == {"shown": 1, "done": 1, "snoozed": 0, "checks": {"disk": 1}}


def test_what_is_off_is_left_out(rig):
    rig.configure(tasks={}, water={"log": False})
    reply = rig.call(Report())
    assert reply.text == "Mon 2026-03-02"
    assert [reply.data[key] for key in ("tasks", "water", "nights")] == [None] * 3


def test_files_that_are_brought_along_are_dated_by_what_they_say(rig):
    rig.write("daily.md", "# 2026-03-01\n- [x] Walk\n")
    rig.write("upcoming.md", "# DONE\n- 2025-01-01 | Old\n")
    rig.write(
        "ongoing.json", [{"status": "DONE", "updated": f"2026-{d}"} for d in ("03-02", "01-05")]
    )
    assert [rig.call(Report(week=week)).data["tasks"]["done"] for week in (False, True)] == [1, 2]


def test_a_tick_in_an_editor_counts_until_it_is_taken_back(rig):
    rig.start()
    for box, count in (("[ ]", 0), ("[x]", 1), ("[X]", 1), ("[ ]", 0)):
        rig.write("todo.md", f"- {box} Call\n")
        rig.wait(minutes=1)
        assert rig.call(Report()).data["tasks"]["done"] == count
