"""Edits change one line or entry, and lose nothing."""

import json
import stat
import sys
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.features.tasks.test_formats import SAVED_AS, TEXTS
from traynotify.core.errors import UserError
from traynotify.features.tasks import checklist, ongoing
from traynotify.features.tasks.commands import (
    AddTask,
    ArchiveTasks,
    FinishedToday,
    FinishTask,
    ListTasks,
    ReopenTask,
)


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_done_keeps_every_other_byte(rig, save):
    for name, text in TEXTS.items():
        rig.write(name, save(text))
    for title in ("café", "Señor", "1"):
        rig.call(FinishTask(task=title))
    for name, old, new in (
        ("todo.md", "[ ] Café", "[x] Café"),
        ("daily.md", "[ ] Señor", "[x] Señor @done:10:00"),
        ("ongoing.json", "WIP", "DONE"),
    ):
        assert (rig.folder / name).read_bytes() == save(TEXTS[name].replace(old, new))


def test_undo_brings_each_file_back(rig):
    texts = TEXTS | {"upcoming.md": "- 2026-03-03 | Dentist\n  a note\n\n## DONE\n"}
    for name, text in texts.items():
        rig.write(name, text.encode())
    for title in ("café", "Señor", "1", "dentist"):
        rig.call(FinishTask(task=title))
        assert "Open again" in rig.call(ReopenTask(task=title)).text
    assert {name: (rig.folder / name).read_bytes().decode() for name in texts} == texts
    assert [each["title"] for each in rig.call(FinishedToday()).data] == ["Paid"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(
            ("todo.md", f"- {mark} Roof\n")
            for mark in ("[/]", "[>]", "[!]", "[?]", "DOING", "LATER")
        ),
        ("daily.md", "- [/] Roof\n"),
        *(("ongoing.json", f'[{{"title": "Roof", "status": "{s}"}}]') for s in ("WAIT", "IDLE")),
        ("upcoming.md", "- [/] 2026-03-03 | Roof\n\n## DONE\n"),
        ("upcoming.md", "# March\n- 2026-03-03 | Roof\n# May\n- 2026-05-01 | Trip\n# DONE\n"),
    ],
)
def test_undo_puts_a_task_back_as_it_stood(rig, name, text):
    rig.write(name, text)
    rig.call(FinishTask(task="roof"))
    assert rig.read(name) != text
    rig.call(ReopenTask(task="roof"))
    assert rig.read(name) == text


def test_an_event_whose_place_is_gone_comes_back_at_the_end(rig):
    rig.write("upcoming.md", "- 2026-03-02 | Vet\n- 2026-03-03 | Roof\n# DONE\n")
    rig.call(FinishTask(task="roof"))
    rig.write("upcoming.md", rig.read("upcoming.md").replace("Vet\n", "Vet\n  a note\n"))
    rig.call(ReopenTask(task="roof"))
    assert rig.read("upcoming.md") == "- 2026-03-02 | Vet\n  a note\n- 2026-03-03 | Roof\n# DONE\n"


@pytest.mark.parametrize(
    ("to", "text", "title"),
    [
        *(
            ("todo", f"Tax {mark}", f"Tax {mark}")
            for mark in ("due: 2026-04-15", "📅 2026-04-15", "DEADLINE: <2026-04-15>", "due:17:00")
        ),
        ("todo", "Tax @due:2026-04-15", "Tax"),
        ("todo", "Tax @due:soon", "Tax"),
        ("upcoming", "Tax @time:17:00", "Tax"),
    ],
)
def test_a_picked_date_beats_one_in_the_title(rig, to, text, title):
    rig.call(AddTask(text=text, due="2026-03-05 14:00", to=to))
    (task,) = rig.call(ListTasks()).data["tasks"]
    assert (task["title"], task["due"]) == (title, "2026-03-05T14:00:00+00:00")


@pytest.mark.parametrize("form", ["crlf and a mark", "cr", "utf-16", "windows-1252"])
def test_add_keeps_the_encoding_and_the_line_endings(rig, form):
    save = SAVED_AS[form]
    rig.write("todo.md", save("# À faire\n- [ ] One"))
    rig.call(AddTask(text="Thé\n- [ ] two", due="17:00"))
    expected = "# À faire\n- [ ] One\n- [ ] Thé - [ ] two @due:2026-03-02 17:00\n"
    assert (rig.folder / "todo.md").read_bytes() == save(expected)


def test_text_that_the_encoding_cannot_hold_is_refused(rig):
    rig.write("todo.md", b"- [ ] Caf\xe9\n")
    with pytest.raises(UserError, match="Save the file as UTF-8"):
        rig.call(AddTask(text="水"))
    assert (rig.folder / "todo.md").read_bytes() == b"- [ ] Caf\xe9\n"


@pytest.mark.parametrize(
    "arguments",
    [
        {"text": " "},
        {"text": "x" * 501},
        {"text": "x", "due": "soon"},
        {"text": "x", "to": "upcoming"},
        {"text": "x", "to": "daily", "due": "tomorrow"},
        {"text": "x", "to": "ongoing", "due": "9:30"},
    ],
)
def test_a_task_that_makes_no_sense_is_refused(rig, arguments):
    with pytest.raises(UserError):
        rig.call(AddTask(**arguments))
    assert list(rig.folder.iterdir()) == []


def test_an_event_is_added_above_done_and_finished_by_moving_there(rig):
    rig.write("upcoming.md", "## Soon\r\n- 2026-03-03 | Vet  \r\n")
    rig.call(FinishTask(task="vet"))
    assert rig.read("upcoming.md") == "## Soon\r\n\r\n## DONE\r\n- 2026-03-03 | Vet  \r\n"
    rig.call(AddTask(text="Play", due="tomorrow 7pm", to="upcoming"))
    assert rig.states() == {"Play": "due"}
    rig.call(FinishTask(task="play"))
    assert rig.read("upcoming.md") == (
        "## Soon\r\n\r\n## DONE\r\n- 2026-03-03 | Play | @time:19:00\r\n- 2026-03-03 | Vet  \r\n"
    )


def test_done_in_json_touches_only_that_entrys_own_status_and_time(rig):
    text = """{"status": "mine", "tasks": [
      {"id": "a", "status": "WIP", "n": 1.50},  /* "status": "WIP" } */
      {"id": "b", "context": "\\"status\\": [", "history": [{"status": "WIP"}],
       "status" :"WAIT", "updated": "2026-03-01 08:00"}]}"""
    rig.write("ongoing.json", text)
    rig.call(FinishTask(task="b"))
    assert rig.read("ongoing.json") == text.replace("WAIT", "DONE").replace("01 08", "02 10")


def test_a_file_edited_meanwhile_is_read_again(rig, monkeypatch):
    rig.write("todo.md", "- [ ] Call\n")
    tick = checklist.tick

    def tick_while_an_editor_saves(*arguments):
        monkeypatch.setattr(checklist, "tick", tick)
        rig.write("todo.md", "- [ ] New\n- [ ] Call\n")
        return tick(*arguments)

    monkeypatch.setattr(checklist, "tick", tick_while_an_editor_saves)
    rig.call(FinishTask(task="Call"))
    assert rig.read("todo.md") == "- [ ] New\n- [x] Call\n"


def test_done_never_guesses(rig):
    rig.write("todo.md", "- [ ] Call Ana\n- [ ] Call Bo\n- [x] Pay\n- [ ] Pay rent\n")
    before = rig.read("todo.md")
    with pytest.raises(UserError, match=r"Several tasks match.*Call Ana.*Call Bo"):
        rig.call(FinishTask(task="call"))
    with pytest.raises(UserError, match="No task matches"):
        rig.call(FinishTask(task="Cy"))
    assert rig.call(FinishTask(task="pay")).text == "Done already: Pay"
    assert rig.read("todo.md") == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX links and permissions")
def test_a_link_and_its_files_permissions_stay(rig, tmp_path):
    real = tmp_path / "notes.md"
    real.write_text("- [ ] Call\n")
    real.chmod(0o640)
    (rig.folder / "todo.md").symlink_to(real)
    rig.call(FinishTask(task="Call"))
    assert (real.read_text(), stat.S_IMODE(real.stat().st_mode)) == ("- [x] Call\n", 0o640)


def test_archive_moves_what_is_finished_and_overwrites_nothing(rig):
    rig.write("todo.md", "# Mine\r\n- [x] Paid\r\n- [ ] Call\r\n")
    rig.write("daily.md", "- [x] Walk\n")
    rig.write("upcoming.md", "- 2026-03-09 | Vet\n## DONE\n- 2026-03-01 | Play\n")
    rig.write("ongoing.json", [{"id": "a"}, {"id": "b", "status": "DONE"}])
    assert rig.call(ArchiveTasks()).data["moved"] == 3
    assert rig.read("todo.md") == "# Mine\r\n- [ ] Call\r\n"
    assert rig.read("daily.md") == "- [x] Walk\n"
    assert rig.read("upcoming.md") == "- 2026-03-09 | Vet\n## DONE\n"
    assert rig.read("ongoing.json") == json.dumps([{"id": "a"}], indent=2)
    rig.call(FinishTask(task="Call"))
    rig.call(ArchiveTasks())
    assert {path.name: path.read_bytes() for path in (rig.folder / "archive").iterdir()} == {
        "2026-03-02-todo.md": b"- [x] Paid\r\n",
        "2026-03-02-todo-2.md": b"- [x] Call\r\n",
        "2026-03-02-upcoming.md": b"- 2026-03-01 | Play\n",
        "2026-03-02-ongoing.json": json.dumps([{"id": "b", "status": "DONE"}], indent=2).encode()
        + b"\n",
    }
    assert rig.call(ArchiveTasks()).data == {"moved": 0, "archives": []}


def test_nothing_leaves_a_file_unless_the_archive_has_it(rig):
    rig.write("todo.md", "- [x] Paid\n")
    rig.write("archive", "a file in the folder's place")
    with pytest.raises(UserError, match="Cannot write"):
        rig.call(ArchiveTasks())
    assert rig.read("todo.md") == "- [x] Paid\n"


@pytest.mark.parametrize("text", ["", "// none yet", "[]", "{}", '{"tasks": [ ]}', "[{},]"])
def test_an_entry_can_be_added_to_any_empty_list(rig, text):
    rig.write("ongoing.json", text)
    rig.call(AddTask(text='A "book"', to="ongoing", due="today"))
    assert rig.states()['A "book"'] == "due"


GAPS = st.sampled_from(["", " ", "\n  ", "\r\n\t", " // ], {\n", '/* " */', "# x\r"])


@given(st.lists(st.tuples(st.booleans(), GAPS, GAPS), min_size=1, max_size=5), st.booleans(), GAPS)
def test_json_edits_hold_in_any_layout(entries, last_comma, gap):
    """Finish some entries, add one, and archive: each ends up in exactly one file."""
    now = datetime(2026, 3, 2, tzinfo=UTC)
    written = (f'{a}{{{b}"title":{a}"t{n}"}}{b}' for n, (_, a, b) in enumerate(entries))
    text = f"{gap}[{','.join(written)}{',' * last_comma}{gap}]"
    chosen = [n for n, (done, _, _) in enumerate(entries) if done]
    for n in chosen:
        text = ongoing.with_status(text, n, "DONE", now)
    for before, added in ((text, []), (ongoing.add(text, "new", None, now), ["new"])):
        kept, taken = (ongoing.parse(each).tasks for each in ongoing.take_out(before, chosen))
        assert [(task.title, task.done) for task in taken] == [(f"t{n}", True) for n in chosen]
        others = [f"t{n}" for n in range(len(entries)) if n not in chosen]
        assert [task.title for task in kept if not task.done] == others + added


@pytest.mark.parametrize(
    ("typed", "due"),
    [("Friday", "2026-03-06"), ("mon 9:30", "2026-03-09 09:30"), ("tomorrow", "2026-03-03")],
)
def test_a_due_day_can_be_given_by_name(rig, typed, due):
    rig.call(AddTask(text="Call", due=typed))
    assert rig.read("todo.md").replace("T", " ").strip() == f"- [ ] Call @due:{due}"
