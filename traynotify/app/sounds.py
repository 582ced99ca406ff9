"""What to say of the sounds that could not be played."""

import os
from collections.abc import Iterator, Mapping

from traynotify.core.language.text import plain
from traynotify.core.settings.schema import Settings
from traynotify.i18n import _


def sound_problems(settings: Settings, failures: Mapping[bool | str, str]) -> Iterator[str]:
    """Each stands until that sound plays, or is no longer in the settings."""
    if not failures:
        return
    for sound in dict.fromkeys(
        [settings.sound, settings.timer.sound, *map(settings.sound_of, settings.reminders)]
    ):
        is_file = isinstance(sound, str)
        if failure := failures.get(os.path.expanduser(str(sound)) if is_file else sound):
            problem = (
                _("The sound {file} could not be played. Choose another in Settings. ({reason})")
                if is_file
                else _("No sound could be played. Mend that, or switch sound off. ({reason})")
            )
            yield problem.format(file=plain(str(sound)), reason=plain(failure))
