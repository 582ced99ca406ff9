"""One round: stamp what changed here, read the cards, merge them, and carry the files both ways."""

import os
import socket
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import deepcopy
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from traynotify.app.commands.reminders import with_new_name
from traynotify.app.jobs import Job, on_drive
from traynotify.app.service import Service
from traynotify.core.clock.localtime import LONG_AGO, NEVER
from traynotify.core.errors import Problem, UserError
from traynotify.core.events import Presence, TimedElsewhere, WasElsewhere
from traynotify.core.holds.elsewhere import TOLD_EVERY
from traynotify.core.language.text import plain
from traynotify.desktop.protocols import Sensor
from traynotify.features.sync import moments, settings
from traynotify.features.sync.card import Card, Shared
from traynotify.features.sync.folder import Carried, SharedFolder
from traynotify.features.sync.memory import Computer, Membership, memory_file
from traynotify.i18n import _
from traynotify.store import exchange
from traynotify.store.drives import promptly

T = TypeVar("T")

PATIENCE = 4.0
"""Seconds that the folder gets for each step."""


def own_name() -> str:
    return plain(socket.gethostname().partition(".")[0], 60)


def in_folder(path: Path, work: Callable[[], T]) -> Job[T]:
    return replace(on_drive(path, work), timeout=PATIENCE)


class Syncer:
    def __init__(self, service: Service, membership: Membership) -> None:
        self._service, self.membership = service, membership
        self._file, history = memory_file(service.folders), service.history
        self.memory = self._file.load_or_start_afresh()
        self._saved = msgspec.json.encode(self.memory)
        self._keys = settings.shared_keys(diary=membership.diary)
        if membership.folder not in self.memory.folders:
            self.memory.shared = Shared()
        known, place = self.memory.shared.settings, Path(membership.folder)
        self.memory.shared.settings = {key: known[key] for key in known if key in self._keys}
        self.memory.folders = list(dict.fromkeys([*self.memory.folders, membership.folder]))
        self.folder = SharedFolder(place, history.folder, history.computer, diary=membership.diary)
        self._own: Card | None = None
        """As the folder has it."""
        self._noted: object = None
        self._told: object = None
        self._merged: dict[str, Card] = {}
        self._presence: Presence | None = None
        self._texts: exchange.Received | None = None
        self._unmerged: list[Problem] = []
        self.failure: Problem | None = None
        self.has_more = False
        if service.state_is_blank:
            moments.put_back(self.memory.shared, service)

    def problems(self) -> list[Problem]:
        return [self.failure] if self.failure else [*self.folder.faults(), *self._unmerged]

    def news(self) -> list[Problem]:
        message = _(
            "Another computer has a different reminder named {old}. "
            "Both stay, and the one from here is now called {new}."
        )
        return [
            Problem(message.format(old=old, new=new)) for new, old in self.memory.renamed.items()
        ]

    def take_news(self) -> list[Problem]:
        """For where the user is sure to see it."""
        news, self.memory.renamed = self.news(), {}
        self._save()
        return news

    async def sync(self, *, is_leaving: bool = False) -> None:
        """What goes wrong is kept in `problems`, and the next round makes up for it."""
        try:
            self.note()
            self._save()
            if not self.memory.has_joined and (problem := self._service.settings_file.problem):
                raise UserError(problem)  # a name that two reminders have would go unseen
            cards = await in_folder(self.folder.path, partial(self.folder.read_cards, self._keys))
            self._own = cards.pop(self._service.history.computer, None)
            self._take(cards)
            self._save()
            with suppress(UserError):  # the service tells of that
                self._service.history.save()
            card, facts = self._due_card(is_leaving), self._facts()
            self._follow(await in_folder(self.folder.path, self._carrying(card)))
            self._own, self._told = card or self._own, facts
            self._save()
            self.failure = None
        except UserError as error:
            self.failure, self.has_more = error.problem, False

    def note(self) -> None:
        service, file = self._service, self._service.settings_file
        service.follow_settings()
        if not file.problem and file.document is not self._noted:
            if not file.exists() and settings.applied({}, self.memory.shared, self._keys):
                self.memory.shared, self.memory.has_joined = Shared(), False  # lost, not removed
            settings.note(self.memory.shared, file.document, self._keys, self._edited_at())
            if not self.memory.has_joined:
                settings.note_joining(self.memory.shared, service.now)
            self._noted, self._merged = file.document, {}
        moments.note(self.memory.shared, service)

    def _edited_at(self) -> datetime:
        """An edit by hand may be long ago."""
        path, now = self._service.settings_file.path, self._service.now
        try:
            changed = promptly(path, partial(os.path.getmtime, path))
        except FileNotFoundError:
            return now
        return datetime.fromtimestamp(max(0, min(changed, now.timestamp())), UTC)

    def _take(self, cards: dict[str, Card]) -> None:
        service, memory = self._service, self.memory
        self.note()  # the user may have acted while the folder was being read
        for computer, card in cards.items():
            memory.computers[computer] = Computer(plain(card.name, 60), card.written, card.has_left)
        news = [card.shared for each, card in cards.items() if self._merged.get(each) is not card]
        if self._own and not memory.has_joined:  # from before this home was lost, or had left
            news.append(self._own.shared)
        if (news or not memory.has_joined) and not service.settings_file.problem:
            self._merge_settings(news)
            if not self._unmerged:
                self._merged, memory.has_joined = cards, True
        for theirs in news:
            moments.merge(memory.shared, theirs, service)
        presence = moments.latest_presence(cards.values(), service.now)
        if service.is_app and presence != self._presence:
            self._presence = presence
            service.send(WasElsewhere(presence))
        texts = exchange.Received({each: card.texts for each, card in cards.items() if card.texts})
        if texts != self._texts:
            exchange.receive(service.folders, texts)
            self._texts = texts

    def _merge_settings(self, news: list[Shared]) -> None:
        service, memory, is_joining = self._service, self.memory, not self.memory.has_joined
        file, self._unmerged = service.settings_file, []
        try:
            for theirs in news:
                self._make_way(settings.to_make_way(memory.shared, theirs, is_joining=is_joining))
            for theirs in news:
                self._follow_renames(theirs)
            merged, had = deepcopy(memory.shared), list(service.settings.reminders)
            for theirs in news:
                settings.merge(merged, theirs, service.now, is_joining=is_joining)
            before = file.document
            if (after := settings.applied(before, merged, self._keys)) != before:
                file.replace(after)
            names = (
                list(merged.reminders) if is_joining else settings.brought(memory.shared, merged)
            )
            if names:
                keys = self._keys if is_joining else []
                file.backdate(partial(settings.with_arrivals, before, after, names, keys))
            retimed, memory.shared = settings.retimed(memory.shared, merged), merged
            service.follow_settings()
            for name, since in retimed.items():
                service.send(TimedElsewhere(name, since))
            self._make_way(settings.spelled_alike(had, merged))
        except UserError as error:
            sentence = _("The settings of your other computers were not taken up.")
            self._unmerged = [Problem(error.problem.located).after(sentence)]

    def _make_way(self, names: Iterable[str]) -> None:
        """Before the other's history is taken in, since a rename takes the answers along."""
        service, file = self._service, self._service.settings_file
        for old in names:
            new = settings.free_name(old, file.document)
            file.replace(with_new_name(file.document, old, new))
            service.follow_rename(old, new)
            file.backdate(partial(settings.with_way_made, old, new))  # the old name is another's
            self.memory.shared.answers.pop(old, None)
            self.memory.renamed[new] = old
            self.note()
            settings.bring(self.memory.shared.reminders[new], service.now)

    def _follow_renames(self, theirs: Shared) -> None:
        """As if made here, so that it keeps its sound, and the answers that only this one has."""
        service, file, shared = self._service, self._service.settings_file, self.memory.shared
        for old, new in settings.renamed(shared, theirs).items():
            if all(e == old or e.casefold() != new.casefold() for e in service.settings.reminders):
                if old in service.settings.reminders:
                    file.replace(with_new_name(file.document, old, new))
                settings.move(shared, old, new)
                service.follow_rename(old, new)

    def _carrying(self, card: Card | None) -> Callable[[], Carried]:
        marks, others = dict(self.memory.carried), set(self.memory.computers)

        def work() -> Carried:
            carried = self.folder.carry_months(marks, others)
            try:
                if card:
                    self.folder.write_card(card)
            except UserError as error:
                carried.failure = error.problem
            return carried

        return work

    def _due_card(self, is_leaving: bool) -> Card | None:
        service, own = self._service, self._own
        card = Card(own_name(), service.now, self.memory.shared, has_left=is_leaving)
        if not is_leaving:
            card.texts = exchange.offered_file(service.folders).load_or_start_afresh().texts
            card.presence = self._own_presence()
        is_same = own and replace(own, written=card.written) == card
        return None if is_same else deepcopy(card)

    def _own_presence(self) -> Presence | None:
        """A computer that cannot tell when its user leaves would deny the others every break."""
        service, told = self._service, self._own.presence if self._own else None
        idle = service.readings.get(Sensor.IDLE)
        if not idle or idle.value is None:
            return told
        return service.engine.elsewhere.to_tell(told, service.engine.intervals)

    def _facts(self) -> object:
        service, state = self._service, self._service.state
        answered, skipped = dict(service.context.answered), list(state.coaching.skipped)
        return service.history.changes, service.settings, state.pause, answered, skipped

    def due_at(self) -> datetime:
        """When it next has something to tell."""
        told = self._own.presence if self._own else None
        if self.has_more or self._facts() != self._told or self._own_presence() != told:
            return LONG_AGO
        is_going_on = told and told.goes_on and told.at + TOLD_EVERY > self._service.now
        return told.at + TOLD_EVERY if told and is_going_on else NEVER

    def _follow(self, carried: Carried) -> None:
        service, history = self._service, self._service.history
        for first_day, facts in carried.regained.items():
            with history.in_passing(), history.writing():
                history.take_in(first_day, facts)
        self.memory.carried, self.has_more = carried.marks, carried.has_more
        if carried.has_arrivals or carried.regained:
            service.follow_history()
        if carried.failure:
            self._save()
            raise UserError(carried.failure)

    def _save(self) -> None:
        if (content := msgspec.json.encode(self.memory)) != self._saved:
            self._file.save(self.memory)
            self._saved = content
