"""Breaks in the running app: the guide, the log, the daily limit, and the menu's row."""

from datetime import date, datetime

from traynotify.app.commands.config import SetConfig
from traynotify.app.feature import Host
from traynotify.app.words import names
from traynotify.core.clock.localtime import MINUTE, SECOND
from traynotify.core.errors import Problems
from traynotify.core.events import Post, Record, Retract
from traynotify.core.language import wording
from traynotify.core.language.parsing import parse_duration
from traynotify.core.language.text import plain
from traynotify.core.settings.schema import PRESET_BREAKS
from traynotify.desktop.protocols import SEPARATOR, MenuItem
from traynotify.features.breaks import LIMIT, words
from traynotify.features.breaks.commands import Break
from traynotify.features.breaks.guide import Guide
from traynotify.features.breaks.screen_log import KeepsScreenLog, ScreenLog
from traynotify.i18n import _


class BreakWatcher(KeepsScreenLog):
    def __init__(self, host: Host) -> None:
        self._host = host
        self._guide = Guide(host)
        self._limit_told_on: date | None = None
        self.log = ScreenLog(host)

    def observe(self, record: Record) -> None:
        self._guide.observe(record)

    def turn(self) -> None:
        self._guide.follow()
        self.log.gather()
        self._mind_the_limit()

    def wake_at(self) -> datetime:
        host, limit = self._host, self._host.settings.screen.limit
        if not limit or self._limit_told_on == host.today or host.state.absence:
            return self._guide.wake_at()
        return min(self._guide.wake_at(), host.now + max(limit - self.log.total_today(), MINUTE))

    def _mind_the_limit(self) -> None:
        host, limit = self._host, self._host.settings.screen.limit
        is_posted = LIMIT.name in host.state.notices
        if not limit or self.log.total_today() < limit:
            if is_posted:  # it is another day, or another limit
                host.send(Retract(LIMIT))
                self._limit_told_on = None  # it may have been held, and the history knows
        elif self._limit_told_on != (today := host.today):
            self._limit_told_on = today
            shown = host.history.answers(today, today).get(today, ())
            if not is_posted and LIMIT.name not in shown:
                title = _("{duration} at the computer today")
                body = _("That is the limit you chose. This may be a good moment to stop.")
                host.send(Post(LIMIT, title.format(duration=wording.duration(limit)), body))

    def menu(self) -> list[MenuItem]:
        return [self._row()] if self._is_in_use() else []

    def more(self) -> list[MenuItem]:
        return [] if self._is_in_use() else [self._row()]

    def _is_in_use(self) -> bool:
        engine = self._host.engine
        return self._host.state.has_used_breaks or any(
            map(engine.breaks.length_of, engine.reminders)
        )

    def _row(self) -> MenuItem:
        engine = self._host.engine
        if guided := engine.breaks.current:
            skip, later = (
                MenuItem(_("Skip"), Break(["skip"])),
                MenuItem(_("Later"), Break(["later"])),
            )
            answers = (skip, later) if engine.breaks.offers_later else (skip,)
            return MenuItem(words.break_line(guided), children=answers)
        rows = [MenuItem(text, Break(each)) for text, each in words.choices(self._host).items()]
        rows += [SEPARATOR, *offers] if (offers := self._offers()) else []
        label = _("Take a break")
        if engine.sitting.stretch >= MINUTE:
            label = _("Take a break ({duration} since the last)")
            label = label.format(duration=words.in_minutes(engine.sitting.stretch))
        return MenuItem(label, children=tuple(rows))

    def _offers(self) -> list[MenuItem]:
        """For each preset that is in use, a switch for its guided break."""
        host, rows = self._host, []
        for name, usual in PRESET_BREAKS.items():
            if name in host.engine.reminders:
                length = host.engine.breaks.length_of(name)
                text = _("{name}: a guided break of {duration}").format(
                    name=plain(names.label(name, host.settings), 40),
                    duration=wording.duration(length or parse_duration(usual)),
                )
                switch = SetConfig({f"reminders.{name}.break": None if length else usual})
                rows.append(MenuItem(text, switch, checked=bool(length)))
        return rows

    def problems(self) -> Problems:
        return [*filter(None, [self._guide.problem, self.log.problem])]

    def save(self) -> None:
        self.log.gather()
        self.log.write(least=SECOND)

    def close(self) -> None:
        self._guide.close()
