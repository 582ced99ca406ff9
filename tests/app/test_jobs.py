"""Slow work: its deadline, its turn, and its child process."""

import os
import threading

import pytest

from tests.features.tasks.conftest import rig  # noqa: F401
from traynotify.app.child import ChildError, in_child
from traynotify.app.jobs import Job, Jobs, TimedOutError, still_wanted, when_abandoned
from traynotify.core.errors import UserError
from traynotify.core.language.parsing import parse_time
from traynotify.features.tasks import checklist
from traynotify.features.tasks.commands import FinishTask
from traynotify.i18n import use_language


async def result_of(job):
    return await job


def join_jobs():
    for thread in threading.enumerate():
        if thread.name == "job":
            thread.join()


def test_work_runs_elsewhere_and_its_result_or_error_comes_back():
    job = Job(threading.get_ident, 30, "late")
    assert Jobs().finish(result_of(job)) != threading.get_ident()
    with pytest.raises(ZeroDivisionError):
        Jobs().finish(result_of(Job(lambda: 1 / 0, 30, "late")))


def test_work_that_timed_out_is_stopped_and_knows_it():
    stopped, wanted = threading.Event(), []

    def work():
        when_abandoned(stopped.set)
        stopped.wait()
        wanted.append(still_wanted())

    with pytest.raises(TimedOutError, match="late"):
        Jobs().finish(result_of(Job(work, 0.5, "late")))
    join_jobs()
    assert wanted == [False]


def test_work_that_never_got_its_turn_never_runs():
    jobs, is_back, began, ran = Jobs(), threading.Event(), threading.Event(), []
    jobs.start(result_of(Job(lambda: began.set() or is_back.wait(), 30, "", lane="drive")))
    began.wait()
    with pytest.raises(TimedOutError):
        jobs.finish(result_of(Job(lambda: ran.append(1), 0.01, "", lane="drive")))
    is_back.set()
    join_jobs()
    assert ran == []


def test_a_command_goes_no_further_once_its_client_has_left():
    jobs, waiting, steps = Jobs(), [True], []

    async def command():
        steps.append("read")
        await Job(waiting.clear, 30, "late")
        steps.append("write")

    jobs.start(command(), "client", is_wanted=lambda: bool(waiting))
    jobs.resume(30, "client")
    assert steps == ["read"]


def test_a_task_edit_that_timed_out_changes_no_file_later(rig, monkeypatch):  # noqa: F811
    tick, is_back = checklist.tick, threading.Event()
    rig.write("todo.md", "- [ ] Call\n")
    rig.start()
    monkeypatch.setattr("traynotify.app.jobs.DRIVE_TIMEOUT", 1)
    monkeypatch.setattr(checklist, "tick", lambda *given: is_back.wait() and tick(*given))
    assert "does not answer" in rig.ask(FinishTask(task="Call")).error.cause
    is_back.set()
    join_jobs()
    assert rig.read("todo.md") == "- [ ] Call\n"


def test_a_child_answers_refuses_in_the_users_language_or_fails_without_its_words(caplog):
    assert in_child(os.getpid) != os.getpid()
    with pytest.raises(ChildError, match="helper process"):
        in_child(int, "a secret")
    assert "ValueError" in caplog.text
    assert "secret" not in caplog.text
    use_language("de")
    with pytest.raises(UserError, match="Uhrzeit"):
        in_child(parse_time, "soon")
