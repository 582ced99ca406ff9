"""config get, set, unset, path, edit, undo and restore."""

import click

from traynotify.app.client import call
from traynotify.app.commands import Reply
from traynotify.app.commands.config import (
    CreateConfig,
    GetConfig,
    RestoreConfig,
    SetConfig,
    UndoConfig,
)
from traynotify.cli.common import json_option, meant, show
from traynotify.cli.terminal.editor import edit_file
from traynotify.core.settings.editing import split_key
from traynotify.core.settings.schema import dotted_keys
from traynotify.i18n import _
from traynotify.store.paths import find_folders, for_others


def _keys(ctx: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    return [key for key in dotted_keys() if key.startswith(typed)]


@click.group(help=_("Read and change the settings. Keys are dotted, as in reminders.water.every."))
def config() -> None:
    pass


@config.command(help=_("Print a setting, or all of them."))
@click.argument("key", default="", shell_complete=_keys)
@json_option
def get(key: str, as_json: bool) -> None:
    show(call(GetConfig(key=key)), as_json)


@config.command(
    "set",
    help=_("Check a value, then save it. It applies at once."),
    context_settings={"ignore_unknown_options": True},
)
@click.argument("key", shell_complete=_keys)
@click.argument("value", nargs=-1, required=True)
def set_key(key: str, value: tuple[str, ...]) -> None:
    text = " ".join(value)
    show(call(SetConfig({key: meant(split_key(key), text)})))


@config.command(help=_("Go back to a setting's default."))
@click.argument("key", shell_complete=_keys)
def unset(key: str) -> None:
    show(call(SetConfig(changes={key: None})))


@config.command(help=_("Print where the settings file is."))
@json_option
def path(as_json: bool) -> None:
    file = str(for_others(find_folders().settings_file))
    show(Reply(file, {"path": file}), as_json)


@config.command(help=_("Open the settings file in your editor, then check it."))
def edit() -> None:
    call(CreateConfig())
    edit_file(for_others(find_folders().settings_file))
    show(Reply(warnings=call(GetConfig()).warnings))


@config.command(help=_("Bring back the settings from before the last change."))
def undo() -> None:
    show(call(UndoConfig()))


@config.command(help=_("Write the last good settings back, if their file is missing or empty."))
@click.option("--defaults", is_flag=True, help=_("Start from the defaults"))
def restore(defaults: bool) -> None:
    show(call(RestoreConfig(defaults)))
