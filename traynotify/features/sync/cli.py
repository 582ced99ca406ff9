"""sync join, status and leave."""

import click

from traynotify.app.client import call, open_files
from traynotify.cli.common import confirm, has_terminal, json_option, show
from traynotify.cli.terminal import printing
from traynotify.core.errors import UserError
from traynotify.features.sync.commands import Join, Leave, SyncStatus, located, require_free, terms
from traynotify.features.sync.folder import require_folder
from traynotify.features.sync.memory import membership
from traynotify.i18n import _


@click.group(help=_("Share one day between your computers, through a folder that you sync."))
def sync() -> None:
    pass


@sync.command(help=_("Start sharing through FOLDER. Do the same on each computer."))
@click.argument("folder")
@click.option("--diary/--no-diary", default=None, help=_("Share the sleep diary too, or not."))
@click.option("--yes", is_flag=True, help=_("Do not ask first."))
def join(folder: str, diary: bool | None, yes: bool) -> None:
    service, chosen, may_ask = open_files(), located(folder), has_terminal() and not yes
    require_free(service, chosen)
    require_folder(chosen)
    if diary is None:
        known = membership(service.folders)
        diary = bool(known and known.diary)
        if may_ask and service.settings.sleep.diary:
            diary = confirm(_("Share your sleep diary too?"), default=diary)
    printing.say("\n".join(terms(chosen, diary=diary)))
    if not (yes or may_ask):
        raise UserError(_("Nothing was shared. To join, add --yes."))
    if not (yes or confirm(_("Let this leave your computer?"))):
        raise UserError(_("Nothing was changed."))
    show(call(Join(str(chosen), diary)))


@sync.command(help=_("Say when each computer was last heard from."))
@json_option
def status(as_json: bool) -> None:
    show(call(SyncStatus()), as_json)


@sync.command(help=_("Stop sharing. This computer keeps its settings and the history."))
def leave() -> None:
    show(call(Leave()))
