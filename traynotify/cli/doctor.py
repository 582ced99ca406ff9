"""doctor: what works on this desktop, and what to do about what does not."""

import platform
from importlib.metadata import version
from pathlib import Path

import click

from traynotify.app.client import call, open_files
from traynotify.app.commands.config import GetConfig
from traynotify.app.commands.status import Status, StatusData
from traynotify.app.diagnosis import Diagnosis, Finding
from traynotify.app.feature import features
from traynotify.cli.common import has_terminal, json_option, print_json
from traynotify.cli.terminal import printing
from traynotify.cli.walkthrough import walk_through
from traynotify.core.errors import START, UserError
from traynotify.desktop.advice import advice
from traynotify.i18n import _
from traynotify.store.paths import find_folders, for_others


@click.command(help=_("Check the tray, notifications and sensors, and send a test notification."))
@click.option("--interactive", is_flag=True, help=_("Try each part by hand, and print a report."))
@json_option
def doctor(interactive: bool, as_json: bool) -> None:
    if interactive and not has_terminal():
        raise UserError(_("--interactive asks questions. Run it in a terminal."))
    folders, status = find_folders(), call(Status()).data
    diagnosis = Diagnosis(folders, call(GetConfig(key="hold.ignore")).data)
    if interactive:
        findings = diagnosis.run(lambda: walk_through(diagnosis))
    else:
        findings = [*diagnosis.run(diagnosis.examine), *_about_the_app(status)]
        service = open_files()
        findings += (finding for each in features() for finding in each.diagnose(service))
    about = {
        "version": version("traynotify"),
        "system": f"{platform.system()} {platform.release()} {platform.machine()}",
        "python": platform.python_version(),
    }
    if as_json:
        print_json({**about, "findings": findings})
        return
    lines = [
        "traynotify {version}, {system}, Python {python}".format_map(about),
        *map(_line, findings),
    ]
    if interactive:  # this report is meant to be shared
        lines = ["", *(line.replace(str(Path.home()), "~") for line in lines)]
    else:
        lines.append(
            _("Settings: {settings}  Log: {log}").format(
                settings=for_others(folders.settings_file), log=for_others(folders.log)
            )
        )
    printing.say("\n".join(lines))


def _about_the_app(status: StatusData) -> list[Finding]:
    running = status["running"]
    return [
        Finding(
            "app",
            running,
            reading=_("running") if running else _("not running"),
            advice="" if running else advice(START),
        ),
        *(
            Finding("problem", False, advice=each)
            for each in (*status["problems"], *status["warnings"])
        ),
    ]


def _line(finding: Finding) -> str:
    mark = {True: "ok", False: "!!", None: "--"}[finding.works]
    facts = ": ".join(filter(None, (finding.source, finding.reading)))
    return f"{mark} {finding.part:14}" + ". ".join(filter(None, (facts, finding.advice)))
