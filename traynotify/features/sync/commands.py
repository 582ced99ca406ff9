"""Joining a folder, leaving it, and how things stand."""

import os
from collections import Counter
from datetime import date
from functools import partial
from pathlib import Path
from typing import TypedDict

from traynotify.app.commands import FileChange, Query, Reply
from traynotify.app.feature import Host
from traynotify.app.service import Service
from traynotify.core.clock.localtime import MINUTE
from traynotify.core.errors import Problem, Problems, UserError
from traynotify.core.language import wording
from traynotify.features.sync import folder, membership_path, settings
from traynotify.features.sync.card import Shared
from traynotify.features.sync.memory import (
    Membership,
    Memory,
    membership,
    memory_file,
    store_membership,
)
from traynotify.features.sync.syncer import Syncer, in_folder, own_name
from traynotify.features.sync.watcher import SyncWatcher, syncer_of
from traynotify.i18n import _
from traynotify.store import exchange
from traynotify.store.files import remove_file
from traynotify.store.history.facts import Totals

STINTS_AT_JOINING = 3
"""What is left of a long history after that follows with the next rounds."""


class ComputerData(TypedDict):
    id: str
    name: str
    last_heard: str
    has_left: bool
    minutes_today: int


class SyncData(TypedDict):
    joined: bool
    folder: str | None
    diary: bool
    computers: list[ComputerData]
    """The others."""
    problems: list[str]


def terms(chosen: Path, *, diary: bool) -> list[str]:
    """What the user says yes to."""
    return [
        _(
            "Into {path} go: your drinks, answers and daily totals; your reminders with their "
            "texts; your hours, water and bedtime settings; a snooze, a pause or a skipped night; "
            "this computer's name, and when you last used it."
        ).format(path=folder.inside(chosen)),
        _("Your sleep diary goes there too.") if diary else _("Your sleep diary stays here."),
        _("Checks, paths, addresses, secrets, sounds, the language and sensors stay here."),
        _("The files are not encrypted: whoever can read the folder can read them."),
        _("Reminders from all computers are kept. Where a setting differs, the later change wins."),
    ]


def located(typed: str) -> Path:
    """A path is meant from where it was typed, and the app runs in another folder."""
    if not (typed := typed.strip().strip('"')) or not typed.isprintable():
        raise UserError(_("Name a folder that you already sync."))
    return Path(os.path.abspath(os.path.expanduser(typed)))


def require_free(host: Host, chosen: Path) -> None:
    if (known := membership(host.folders)) and known.folder != str(folder.inside(chosen)):
        message = _("This computer is synced through {path}. Leave that folder first.")
        raise UserError(message.format(path=known.folder), "sync leave")


class Join(FileChange[None], frozen=True, tag="sync.join"):
    """For a folder that is joined already, it sets `diary`, and puts back what is missing there."""

    folder: str
    diary: bool = False

    async def run(self, service: Service) -> Reply[None]:
        place, before = (
            folder.inside(chosen := located(self.folder)),
            service.settings_file.document,
        )
        require_free(service, chosen)
        if service.settings_file.problem:
            raise UserError(service.settings_file.problem)
        await in_folder(place, partial(folder.prepare, place))
        store_membership(service.folders, joined := Membership(str(place), self.diary))
        syncer = Syncer(service, joined)
        _hand_to_the_watcher(service, syncer)
        for _stint in range(STINTS_AT_JOINING):
            await syncer.sync()
            if not syncer.has_more:
                break
        lines = [_("This computer is now synced through {path}.").format(path=place)]
        warnings = [*syncer.take_news(), *syncer.problems()]
        keys = settings.shared_keys(diary=self.diary)
        if replaced := settings.replaced(before, service.settings_file.document, keys):
            message = _("These were changed later on another computer, and now apply here: {keys}.")
            warnings.append(Problem(message.format(keys=", ".join(replaced)), "config undo"))
        return Reply("\n".join([*lines, *_about_others(service, syncer.memory)]), warnings=warnings)


def _hand_to_the_watcher(service: Service, syncer: Syncer | None) -> None:
    """There is one at a time, or each would overwrite what the other remembers."""
    if service.is_app:
        service.watchers.follow_configuration()
    if watcher := service.watcher(SyncWatcher):
        service.jobs.cancel(watcher)
        watcher.syncer = syncer


class Leave(FileChange[None], frozen=True, tag="sync.leave"):
    async def run(self, service: Service) -> Reply[None]:
        if not membership_path(service.folders).exists():
            return Reply(_("This computer is not synced."))
        warnings: list[Problem] = []
        try:
            syncer = syncer_of(service)
        except UserError as error:
            warnings.append(error.problem.after(_("The other computers were not told.")))
            syncer = None
        _stop(service)
        if syncer:
            await syncer.sync(is_leaving=True)
            if syncer.failure:
                warnings.append(
                    Problem(_("The other computers were not told.") + f" {syncer.failure}")
                )
        memory = (file := memory_file(service.folders)).load_or_start_afresh()
        kept = Shared(memory.shared.settings, memory.shared.reminders)  # for joining again
        file.save(Memory(kept, former=memory.former | memory.computers, folders=memory.folders))
        for path in exchange.files(service.folders):
            remove_file(path)
        text = _(
            "This computer is no longer synced. It keeps its settings and the whole history, "
            "and what it put into the folder stays there."
        )
        return Reply(text, warnings=[Problem(each.cause) for each in warnings])


def _stop(service: Service) -> None:
    remove_file(membership_path(service.folders))
    _hand_to_the_watcher(service, None)


async def withdraw(service: Host) -> Problems:
    """For `erase`: from every folder that it was ever in. Returns what stays elsewhere."""
    assert isinstance(service, Service)
    memory, warnings = memory_file(service.folders).load_or_start_afresh(), list[str]()
    _stop(service)
    for place in map(Path, memory.folders):
        try:
            await in_folder(
                place, partial(folder.remove_own_files, place, service.history.computer)
            )
        except UserError as error:
            message = _("This computer's files stay in {path}. Those are named {pattern}.")
            pattern = f"*.{service.history.computer}.json"
            warnings.append(f"{error} {message.format(path=place, pattern=pattern)}")
    if others := memory.former | memory.computers:
        message = _(
            "Your other computers ({names}) still hold the shared settings and history, also in "
            "their files in the shared folder. Erase there too."
        )
        warnings.append(message.format(names=", ".join(each.name for each in others.values())))
    return warnings


class SyncStatus(Query[SyncData], frozen=True, tag="sync.status"):
    async def run(self, service: Service) -> Reply[SyncData]:
        if not membership_path(service.folders).exists():
            data = SyncData(joined=False, folder=None, diary=False, computers=[], problems=[])
            return Reply(_("This computer is not synced."), data, remedy="sync join FOLDER")
        syncer = syncer_of(service)
        if service.history.may_write:
            await syncer.sync()
        chosen, today = (
            syncer.membership,
            minutes_by_computer(service, service.today, service.today),
        )
        computers = [
            ComputerData(
                id=computer,
                name=each.name,
                last_heard=each.heard.astimezone(service.zone).isoformat(timespec="seconds"),
                has_left=each.has_left,
                minutes_today=today[computer],
            )
            for computer, each in syncer.memory.computers.items()
        ]
        problems = syncer.problems()
        lines = [
            _("This computer ({name}) is synced through {path}.").format(
                name=own_name(), path=chosen.folder
            ),
            _("The sleep diary is shared.") if chosen.diary else _("Your sleep diary stays here."),
            *_about_others(service, syncer.memory),
        ]
        data = SyncData(
            joined=True,
            folder=chosen.folder,
            diary=chosen.diary,
            computers=computers,
            problems=[each.cause for each in problems],
        )
        return Reply("\n".join(lines), data, problems)


def _about_others(host: Host, memory: Memory) -> list[str]:
    lines, today = [], minutes_by_computer(host, host.today, host.today)
    for computer, each in memory.computers.items():
        heard = (
            _("{name} left: {time}.") if each.has_left else _("{name} was last heard from: {time}.")
        )
        line = heard.format(name=each.name, time=wording.dated(each.heard, host.now, host.zone))
        if minutes := today[computer]:
            line += " " + _("Time there today: {duration}.").format(
                duration=wording.duration(minutes * MINUTE)
            )
        lines.append(line)
    return lines or [_("No other computer has been heard from yet. Join the same folder there.")]


def minutes_by_computer(host: Host, first: date, last: date) -> Counter[str]:
    seconds = Counter[str]()
    for fact in host.history.facts(first, last):
        if isinstance(fact, Totals) and fact.screen:
            seconds[fact.computer] += fact.screen.seconds
    return Counter({computer: each // 60 for computer, each in seconds.items()})
