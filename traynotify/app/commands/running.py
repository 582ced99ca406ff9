"""Commands about the running app itself, and about starting it."""

import sys
from functools import partial

from traynotify.app.commands import AppCommand, LocalCommand, Reply, StateChange
from traynotify.app.commands.config import CreateConfig
from traynotify.app.jobs import Job
from traynotify.app.service import RunningApp, Service
from traynotify.core import events
from traynotify.core.errors import UserError
from traynotify.desktop import system_autostart
from traynotify.desktop.advice import command_line, in_full
from traynotify.desktop.autostart import AutostartState, AutostartStatus
from traynotify.desktop.launch import own_command
from traynotify.i18n import _

OPENING_TIMEOUT = 60


class Quit(AppCommand[None], frozen=True, tag="quit"):
    async def run(self, service: Service) -> Reply[None]:
        assert service.app
        service.app.stop()
        return Reply()


class StartAtLogin(LocalCommand[AutostartStatus], frozen=True, tag="app.autostart"):
    on: bool | None = None
    """None only asks."""

    async def run(self, service: Service) -> Reply[AutostartStatus]:
        entry = system_autostart()
        if self.on is not None:
            (entry.enable if self.on else entry.disable)()
        if (status := entry.status()).state is AutostartState.OFF:
            return Reply(_("Start at login is off."), status)
        where = _("Entry: {location}").format(location=status.location)
        state = in_full(status.with_remedy) or _("Start at login is on.")
        return Reply(f"{state}\n{where}", status)


class ListAmongApplications(LocalCommand[bool | None], frozen=True, tag="app.launcher"):
    """Its data is None where an installer sees to this."""

    on: bool | None = None
    """None only asks."""

    async def run(self, service: Service) -> Reply[bool | None]:
        if sys.platform in ("win32", "darwin"):
            if self.on is None:
                return Reply()
            raise UserError(_("This command is for Linux. Here, the installer adds the app."))
        from traynotify.desktop.linux import launcher

        if self.on is None:
            return Reply(data=launcher.has_launcher())
        if not self.on:
            launcher.remove_launcher()
            return Reply(_("Your launcher entry for traynotify is gone."), False)
        where = _("Entry: {location}").format(location=launcher.add_launcher())
        return Reply("\n".join([_("traynotify is now among your applications."), where]), True)


class AcceptLogin(AppCommand[None], frozen=True, tag="app.accept_login"):
    """The first day's yes. It also leaves a way to start the app again after Quit."""

    async def run(self, service: Service) -> Reply[None]:
        await StartAtLogin(on=True).run(service)
        lines = [_("Start at login is on.")]
        if (await ListAmongApplications().run(service)).data is False:
            await ListAmongApplications(on=True).run(service)
            lines.append(_("traynotify is now among your applications."))
        return Reply(confirmation=lines)


class LeaveLogin(StateChange[None], frozen=True, tag="app.leave_login"):
    """Start at login stays as it is, and the user is not asked about it again."""

    async def run(self, service: Service) -> Reply[None]:
        service.send(events.AskedAboutLogin())
        return Reply()


class EndSetUp(StateChange[None], frozen=True, tag="app.end_setup"):
    """The user has set the app up, or does not want to. Either way the welcome leaves."""

    async def run(self, service: Service) -> Reply[None]:
        service.send(events.SetUpEnded())
        if service.app:
            service.app.withdraw_welcome()
        return Reply()


class OpenSettings(AppCommand[None], frozen=True, tag="app.open_settings"):
    async def run(self, service: Service) -> Reply[None]:
        assert service.app
        await CreateConfig().run(service)
        service.app.desktop.open_path(str(service.settings_file.path))
        return Reply()


class OpenWindow(AppCommand[None], frozen=True, tag="app.open_window"):
    """The window gets a process of its own, so Flask never loads in the tray."""

    page: str | None = None

    async def run(self, service: Service) -> Reply[None]:
        assert service.app
        service.jobs.start(self._open(service.app))  # a browser may take longer than a client waits
        return Reply()

    async def _open(self, app: RunningApp) -> None:
        import subprocess

        advice = _("Try `{command}` in a terminal.").format(command=command_line("open"))
        opening = partial(
            subprocess.run,
            [*own_command(), "open", *(["--page", self.page] if self.page else [])],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            timeout=OPENING_TIMEOUT,
            encoding="locale",
            errors="replace",
        )
        try:
            if (ended := await Job(opening, OPENING_TIMEOUT, advice)).returncode:
                app.report_failure(ended.stderr.strip().rpartition("\n")[2] or advice)
        except (OSError, UserError, subprocess.TimeoutExpired) as error:
            app.report_failure(str(error))
