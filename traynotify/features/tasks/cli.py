"""tasks, and its add, done, undo and archive."""

import click

from traynotify.app.client import call
from traynotify.cli.common import json_option, show
from traynotify.features.tasks.commands import (
    AddTask,
    ArchiveTasks,
    FinishTask,
    List,
    ListTasks,
    ReopenTask,
)
from traynotify.i18n import _


@click.group(
    invoke_without_command=True, help=_("List what is due, overdue, stalled or coming up.")
)
@click.option("--all", "everything", is_flag=True, help=_("List every open task."))
@json_option
@click.pass_context
def tasks(context: click.Context, everything: bool, as_json: bool) -> None:
    if context.invoked_subcommand is None:
        show(call(ListTasks(everything)), as_json)


@tasks.command(help=_("Add a task."))
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
@click.option("--due", metavar="WHEN", help=_('Such as 17:00, tomorrow or "2026-03-02 9:30".'))
@click.option(
    "--to",
    type=click.Choice(["todo", "daily", "upcoming", "ongoing"], case_sensitive=False),
    default="todo",
    help=_("The file to add it to. The default is todo."),
)
@json_option
def add(words: tuple[str, ...], due: str | None, to: List, as_json: bool) -> None:
    show(call(AddTask(" ".join(words), due, to)), as_json)


@tasks.command(help=_("Tick a task off. TASK is its id, or some of its words."))
@click.argument("words", nargs=-1, required=True, metavar="TASK")
@json_option
def done(words: tuple[str, ...], as_json: bool) -> None:
    show(call(FinishTask(" ".join(words))), as_json)


@tasks.command(help=_("Open a finished task again."))
@click.argument("words", nargs=-1, required=True, metavar="TASK")
def undo(words: tuple[str, ...]) -> None:
    show(call(ReopenTask(" ".join(words))), as_json=False)


@tasks.command(help=_("Move finished tasks to a dated archive."))
@json_option
def archive(as_json: bool) -> None:
    show(call(ArchiveTasks()), as_json)
