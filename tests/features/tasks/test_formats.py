"""What the four files mean. It is Monday 2026-03-02, 10:00."""

import codecs
import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from traynotify.app.client import open_files
from traynotify.core.errors import UserError
from traynotify.features.tasks.commands import AddTask, ListTasks, task_attention
from traynotify.features.tasks.folder import parse
from traynotify.features.tasks.model import FILES, MAX_TASKS


def only(rig):
    reply = rig.call(ListTasks(everything=True))
    assert reply.warnings == []
    (task,) = reply.data["tasks"]
    return task


@pytest.mark.parametrize(
    ("line", "state", "due"),
    [
        ("- [ ] Call", "open", None),
        ("\t    * [ ] Call", "open", None),
        ("\x1b[32m- [ ] Call @due:2026-03-02\x1b[0m", "due", "2026-03-02"),
        ("+ [] Call", "open", None),
        ("-\u00a0[\u00a0]\u00a0Call", "open", None),
        ("- [ ] Call @due:9:30", "overdue", "2026-03-02T09:30:00+00:00"),
        ("- [ ] @due:10:01 Call", "due", "2026-03-02T10:01:00+00:00"),
        ("- [ ] Call @DUE: 2:30 PM", "due", "2026-03-02T14:30:00+00:00"),
        ("- [ ] Call @due:24:00", "due", "2026-03-02T23:59:59+00:00"),
        ("- [ ] Call @due:2026-03-01", "overdue", "2026-03-01"),
        ("- [ ] Call @due:2026-03-02", "due", "2026-03-02"),
        ("- [ ] Call @due:2026-03-02 9:30", "overdue", "2026-03-02T09:30:00+00:00"),
        ("- [ ] Call @due:2026-03-03T09:30", "upcoming", "2026-03-03T09:30:00+00:00"),
        ("- [ ] Call @due:2026/3/9.", "upcoming", "2026-03-09"),
        ("- [ ] Call @due:2026-03-10", "later", "2026-03-10"),
    ],
)
def test_a_todo(rig, line, state, due):
    rig.write("todo.md", f"# Things\n{line}\n- [x] Paid @due:8:00\n  - [X] Sent\n")
    task = only(rig)
    assert (task["title"], task["state"], task["due"]) == ("Call", state, due)


def test_other_lines_are_no_tasks():
    text = (
        "- note\n[ ] no bullet\n- [x](link)\n- [-] dropped\n- [ ]\n```\n- [ ] sample\n```\n"
        "<!--\n- [ ] hidden\n-->\n```\n- [ ] after a fence that never closes"
    )
    assert [task.position for task in parse("todo.md", text).tasks] == [12]


def test_a_mistyped_due_time_is_pointed_out_and_the_task_stays(rig):
    rig.write("todo.md", "\n- [ ] Call @due:02/03/2026\n")
    reply = rig.call(ListTasks())
    assert reply.warnings[0].startswith('todo.md, line 2: "02/03/2026" is no due time.')
    assert reply.data["tasks"][0]["title"] == "Call @due:02/03/2026"


def test_an_overdue_time_is_still_overdue_after_midnight(rig):
    rig.write("todo.md", "- [ ] Call @due:9:30\n")
    rig.wait(hours=15)
    assert rig.states() == {"Call": "overdue"}
    rig.call(AddTask(text="Shop @due:9:30"))
    assert rig.states() == {"Call": "overdue", "Shop": "due"}


def test_a_daily_time_is_overdue_until_the_morning(rig):
    rig.write("daily.md", "# 2026-03-02\n- [ ] Pills @due:22:00\n- [x] Walk @done:08:15\n")
    rig.wait(hours=15)
    assert rig.states() == {"Pills": "overdue"}
    rig.wait(hours=4)
    assert rig.states() == {"Pills": "due"}


@pytest.mark.parametrize(
    ("day", "state"),
    [(1, "overdue"), (2, "due"), (3, "due"), (4, "upcoming"), (9, "upcoming"), (10, "later")],
)
def test_an_event(rig, day, state):
    line = f"- 2026-03-{day:02} | Dentist | [health] @time:14:00-15:00"
    rig.write("upcoming.md", f"# Plans\n## March\n{line}\n")
    task = only(rig)
    assert (task["title"], task["state"], task["category"]) == ("Dentist", state, "health")
    assert task["due"] == f"2026-03-{day:02}T14:00:00+00:00"
    assert len(rig.call(ListTasks()).data["tasks"]) == (state != "later")


def test_only_events_under_a_done_heading_are_finished(rig):
    headings = ["## To be done", "## ✅ DONE", "### February", "## NOT DONE", "## Done", "# Next"]
    rig.write("upcoming.md", "".join(f"{h}\n- 2026-03-02 | {n}\n" for n, h in enumerate(headings)))
    assert list(rig.states()) == ["0", "3", "5"]


def steps(*progress, contexts="aaaa"):
    pairs = zip(progress, contexts, strict=False)
    return [
        {"time": "2026-03-02T08:00", "event": "x", "progress": p, "context": c} for p, c in pairs
    ]


@pytest.mark.parametrize(
    ("fields", "state"),
    [
        ({}, "open"),
        ({"eta": "2026-03-01"}, "overdue"),
        ({"eta": "03-01", "status": "wait"}, "overdue"),
        ({"eta": "12-30"}, "overdue"),
        ({"eta": "12-30", "created": "2026-02-20"}, "open"),
        ({"eta": "2026-03-02"}, "due"),
        ({"eta": "03-05"}, "upcoming"),
        ({"eta": "Q3 2026, when Ana is back"}, "open"),
        ({"eta": None, "progress": float("nan"), "created": "0001-01-01"}, "open"),
        ({"eta": "2026-03-01", "status": "IDLE"}, "open"),
        ({"eta": "2026-03-01", "status": "BLOCK", "blocked_by": "x", "tags": ["a"]}, "open"),
        ({"history": steps(0, 40, 42, 44)}, "stalled"),
        ({"history": steps("40", "42%", 44.0)}, "stalled"),
        ({"history": steps(40, 42, 45)}, "open"),
        ({"history": steps(40, 40, 40, contexts="aab")}, "open"),
        ({"history": steps(40, 40, 40, contexts=["é", "É.", "e\u0301"])}, "stalled"),
        ({"created": "2026-01-01", "updated": "2 March"}, "open"),
        ({"history": steps(40, 40)}, "open"),
        ({"updated": "2026-02-27 10:00"}, "stalled"),
        ({"updated": "2026-02-27T10:01:00Z"}, "open"),
        ({"updated": "2026-02-27T10:01:00+01:00"}, "stalled"),
        ({"updated": "2026-02-01", "history": steps(10)}, "open"),
        ({"updated": "2026-02-01", "status": "IDLE"}, "open"),
    ],
)
@pytest.mark.parametrize("wrap", [list, lambda tasks: {"version": 2, "tasks": tasks}])
def test_an_ongoing_task(rig, fields, state, wrap):
    task = {"id": "01", "title": "Book", "status": "WIP", "updated": "2026-03-02T09:00"} | fields
    rig.write("ongoing.json", wrap([task, {"id": "02", "status": "DONE", "eta": "01-01"}]))
    assert (only(rig)["id"], only(rig)["state"]) == ("01", state)


@pytest.mark.parametrize("eta", ["01/03/2026", "1.3.26", "March 1, 2026", "2026-02-30", "13-01"])
def test_an_eta_that_was_meant_as_a_date_is_pointed_out(rig, eta):
    rig.write("ongoing.json", [{"status": "WIP", "eta": eta}])
    (warning,) = rig.call(ListTasks()).warnings
    assert warning.startswith(f'ongoing.json, task 1: "{eta}" is not a date.')


def test_a_task_that_nobody_touches_stalls_after_stale_after(rig):
    rig.write("ongoing.json", [{"title": "Book", "status": "WIP"}])
    rig.wait(days=2)
    assert rig.states() == {"Book": "open"}
    rig.configure(tasks={"folder": str(rig.folder), "stale_after": "2d"})
    assert rig.states() == {"Book": "stalled"}


def test_days_and_times_are_in_the_users_zone(rig):
    rig.configure(zone="Pacific/Kiritimati")  # where it is already Tuesday
    rig.write("todo.md", "- [ ] Call @due:2026-03-02\n- [ ] Shop @due:9:30\n")
    assert rig.states() == {"Call": "overdue", "Shop": "due"}


TEXTS = {
    "todo.md": "- [ ] Café @due:9:30\n- [x] Paid\n",
    "daily.md": "# 2026-03-02\n- [ ] Señor\n",
    "upcoming.md": "## DONE\n- 2026-03-01 | Old\n## Next\n- 2026-03-03 | Fête | [fun]\n",
    "ongoing.json": '// mine\n[{"id": 1, "title": "Über", "Status": "WIP", "eta": "03-01",},\n]\n',
}
SAVED_AS = {
    "plain": str.encode,
    "crlf and a mark": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    "unmarked utf-16": lambda text: text.encode("utf-16-be"),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text).encode(),
    "windows-1252": lambda text: text.encode("cp1252"),
    "spaces, and no last line ending": lambda text: text.replace("\n", " \t\n").rstrip().encode(),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_files_as_people_save_them_read_like_clean_ones(rig, save):
    for name, text in TEXTS.items():
        rig.write(name, save(text))
    assert rig.states() == {"Café": "overdue", "Señor": "open", "Fête": "due", "Über": "overdue"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("ongoing.json", '[\n{"id": 1}\n{"id": 2}]', "ongoing.json, line 3: Add the comma"),
        ("ongoing.json", '{"todo": []}', "must hold a list of tasks"),
        ("ongoing.json", "[" * 10_000, "nested over"),
        ("todo.md", b"PK\3\4\0\0" + b"x" * 300, "This is not text"),
        ("todo.md", "x" * (4 * 2**20 + 1), "larger than 4 MiB"),
        ("todo.md", "- [ ] x\n" * (MAX_TASKS + 1), "more than 20000 tasks"),
        ("upcoming.md", "\n" * 100_001, "more than 100000 lines"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_named_and_the_others_still_count(rig, name, content, message):
    rig.write(name, content)
    rig.write("daily.md", "- [ ] Walk\n")
    reply = rig.call(ListTasks())
    assert message in reply.warnings[0]
    assert [task["title"] for task in reply.data["tasks"]] == ["Walk"]
    assert message in task_attention(open_files())


def test_check_counts_what_is_pressing_and_nothing_else(rig):
    rig.write("todo.md", "- [ ] Some day\n- [ ] Far @due:2999-01-01\n")
    assert task_attention(open_files()) is None
    rig.write("daily.md", "- [ ] Old @due:2001-01-01\n")
    rig.write("ongoing.json", [{"status": "WIP", "updated": "2001-01-01"}])
    assert task_attention(open_files()) == "1 overdue, 1 stalled"
    rig.configure(tasks={})
    assert task_attention(open_files()) is None


def test_equal_tasks_have_ids_of_their_own():
    assert len({task.id for task in parse("todo.md", "- [ ] Same\n" * 5000).tasks}) == 5000
    assert len({task.id for task in parse("ongoing.json", json.dumps([{"id": 1}] * 9)).tasks}) == 9


PIECES = [
    *("- ", "[ ]", "[x]", "@due:", "@time:", "@done:", "9:30", "2026-03-02", "99", "|", "## DONE"),
    *("\n", "\r", " ", "```", "<!--", "[", "]", "{", "}", ",", ":", '"', '"eta"', '"tasks"', "é"),
]


@given(st.sampled_from(FILES), st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_is_read_or_refused_clearly(name, text):
    try:
        titles = [task.title for task in parse(name, text).tasks]
    except UserError as error:
        titles = [name in str(error)]
    assert all(titles)
