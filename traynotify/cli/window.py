"""open: the window, in the user's browser."""

import click

from traynotify.cli.terminal import printing
from traynotify.i18n import _
from traynotify.store.paths import find_folders
from traynotify.window import PAGES


@click.command("open", help=_("Open the window in your browser."))
@click.option("--page", type=click.Choice(PAGES, case_sensitive=False), default=PAGES[0])
@click.option("--print-url", is_flag=True, help=_("Print the link instead. It works once."))
@click.option("--serve", is_flag=True, hidden=True)
def open_window(page: str, print_url: bool, serve: bool) -> None:
    from traynotify.window.server import browser, launcher

    folders = find_folders()
    if serve:
        from traynotify.window.server.process import serve_until_idle

        serve_until_idle(folders)
    elif print_url:
        with launcher.running_server(folders) as server:
            printing.say(server.link(page))
    else:
        show = browser.find_opener()  # first, so that no server is started in vain
        with launcher.running_server(folders) as server:
            show(browser.write_redirect(folders, server.link(page)))
