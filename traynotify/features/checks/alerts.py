"""When a check's result is worth a notification. There is no clock here either."""

from datetime import datetime, timedelta
from enum import Enum, auto

from msgspec import Struct

from traynotify.core.state import Notice
from traynotify.features.checks.model import Level, Result

_SEVERITY = (Level.WARN, Level.ACTION, Level.CRITICAL)


class Move(Enum):
    NONE = auto()
    TELL = auto()
    REWORD = auto()
    RETRACT = auto()


class Alert(Struct, omit_defaults=True):
    """What the user knows about one check."""

    last: Result | None = None
    change: Result | None = None
    """A `changed` alert. No later run can bring it back, so it stays until it is answered."""
    change_is_untold: bool = False
    told: dict[Level, datetime] = {}
    """When each level last appeared. One that was dropped while held starts no cooldown."""
    answered: list[Level] = []

    @property
    def standing(self) -> Result | None:
        """The alert that is open, if any."""
        last = self.last
        if (
            last
            and last.triggered
            and not last.is_change
            and not _covers(self.answered, last.level)
        ):
            return last
        return self.change

    def note_result(
        self, result: Result, now: datetime, cooldown: timedelta, notice: Notice | None
    ) -> Move:
        """`notice` is this check's, if the engine has one: open, held or snoozed."""
        self.last = result
        if result.is_change:
            self.change, self.change_is_untold = result, True
        if result.level is not Level.ERROR:  # a failure says nothing of how the matter stands
            # Once it has eased, going back up is getting worse.
            is_answered = result.triggered and _covers(self.answered, result.level)
            self.answered = [result.level] if is_answered else []
        if not (standing := self.standing):
            return Move.RETRACT if notice else Move.NONE
        if self._is_worth_telling(standing, now, cooldown, notice):
            return Move.TELL
        return Move.REWORD if notice else Move.NONE

    def _is_worth_telling(
        self, standing: Result, now: datetime, cooldown: timedelta, notice: Notice | None
    ) -> bool:
        if notice is None and self.change:
            return True  # the last change was answered, so this is another
        if notice and notice.due_at and notice.due_at <= now:
            return False  # it is held, and telling it again would restart the hold's limit
        if notice and notice.due_at:  # only getting worse cuts a snooze short
            latest = max(self.told.values(), default=now)
            snoozed = [level for level, at in self.told.items() if at == latest]
            return not _covers(snoozed, standing.level)
        if standing.is_change and not self.change_is_untold:
            return False
        cooling = [level for level, at in self.told.items() if now < at + cooldown]
        return not _covers(cooling, standing.level)

    def note_shown(self, at: datetime) -> None:
        if standing := self.standing:
            self.told[standing.level] = at
        self.change_is_untold = False

    def note_done(self) -> None:
        if (standing := self.standing) and not standing.is_change:
            self.answered.append(standing.level)
        self.change, self.change_is_untold = None, False


def _covers(known: list[Level], level: Level) -> bool:
    """Whether `level` is no news. A failure is neither better nor worse, but another alert."""
    no_better = _SEVERITY[_SEVERITY.index(level) :] if level in _SEVERITY else (level,)
    return any(each in no_better for each in known)
