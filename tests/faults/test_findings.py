"""The smallest case of each fault that the long scripts found."""

import errno
import json
import os
import signal
from pathlib import Path

import pytest

from tests.features.calendar.writing import SAMPLE
from tests.real_desktop.waiting import until
from tests.running import write_settings


def fail_once(monkeypatch, owner, function, file_name):
    """An I/O error, the next time that `function` is called on that file."""
    real = getattr(owner, function)

    def failing(*arguments, **options):
        if any(os.path.basename(str(each)) == file_name for each in arguments):
            monkeypatch.setattr(owner, function, real)
            raise OSError(errno.EIO, os.strerror(errno.EIO))
        return real(*arguments, **options)

    monkeypatch.setattr(owner, function, failing)


def test_an_undo_that_took_effect_is_not_reported_as_failed(cli, home, monkeypatch):
    cli("config set snooze 5m")
    cli("config set snooze 7m")
    fail_once(monkeypatch, os, "replace", "last-good.json")
    code = cli("config undo").code
    snooze = json.loads((home / "settings.json").read_text())["snooze"]
    assert (code, snooze) in ((0, "5m"), (1, "7m"))


def test_archiving_names_a_file_that_it_could_not_read(cli, home, monkeypatch):
    write_settings(home, {"tasks": {"folder": str(home)}})
    (home / "todo.md").write_text("- [x] bread\n")
    (home / "ongoing.json").write_text("[]")
    fail_once(monkeypatch, Path, "open", "todo.md")
    result = cli("tasks archive")
    assert "todo.md" in result.err or "bread" not in (home / "todo.md").read_text()


def test_an_export_names_meetings_that_it_could_not_read(cli, tmp_path, monkeypatch):
    (tmp_path / "work.ics").write_text(SAMPLE, encoding="utf-8")
    cli("calendar add work", tmp_path / "work.ics")
    fail_once(monkeypatch, Path, "open", "meetings.json")
    assert cli("export").refused("work: Its stored times", "incomplete")


def test_the_app_ends_whichever_thread_takes_the_signal(launch, cli):
    app = launch({})
    app.line("Welcome")
    cli("status")
    pid = app.process.pid
    until(lambda: "State:\tS" in Path(f"/proc/{pid}/status").read_text(), "its main thread to rest")
    other = min(thread for thread in map(int, os.listdir(f"/proc/{pid}/task")) if thread != pid)
    os.kill(other, signal.SIGTERM)  # it goes to the process, and Linux prefers that thread
    assert app.process.wait(5) == 0


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("todo.md", "<!-- to sort\n- [ ] Pay\n", "tasks add 'Rome --> Paris'"),
        ("upcoming.md", "- 2026-03-02 | A --> B\n<!--\n- 2026-03-03 | Pay\n", "tasks done B"),
    ],
)
def test_an_arrow_in_a_task_does_not_turn_others_into_a_comment(cli, home, name, text, line):
    write_settings(home, {"tasks": {"folder": str(home)}})
    (home / name).write_text(text)
    assert cli(line).refused("would hide other tasks")
    assert (home / name).read_text() == text


def test_a_fact_with_half_a_character_is_left_out_of_a_damaged_month(cli, tmp_path):
    sample = Path(__file__).parents[1] / "formats/history_v2/2026-03.0123abcd.json"
    damaged = sample.read_text().replace('"tallies":{"', '"tallies":{"\\ud800')
    assert "ud800" in damaged
    (tmp_path / sample.name).write_text(damaged)
    assert cli("import", tmp_path / sample.name).code == 0
    exported = cli("export").json
    assert (len(exported["drinks"]), exported["screen"]) == (2, {})


def test_half_a_character_in_an_edited_export_loses_no_record(cli, tmp_path):
    answers = r'{"2026-03-02": {"a\ud83d": {"shown": 7,}}}'
    edited = f'{{"version": 1, "settings": {{}}, "drinks": [], "answers": {answers}}}'
    (tmp_path / "export.json").write_text(edited)
    assert cli("import", tmp_path / "export.json").code == 0
    assert cli("export").json["answers"]["2026-03-02"]["a\ufffd"]["shown"] == 7


def test_half_a_character_in_the_settings_does_not_stop_an_export(cli, home):
    write_settings(home, {"reminders": {"a": {"at": "9:00", "message": "\\ud83d 💧 \ud83d"}}})
    assert cli("export").json["settings"]["reminders"]["a"]["message"] == "\\ud83d 💧 \ufffd"


def test_a_stray_byte_in_the_settings_does_not_stop_an_export(cli, home):
    home.mkdir(exist_ok=True)
    text = '{"reminders": {"a": {"at": "9:00", "message": "a *"}}}'
    (home / "settings.json").write_bytes(text.encode().replace(b"*", b"\x81"))
    assert cli("export").json["settings"]["reminders"]["a"]["message"] == "a \ufffd"
