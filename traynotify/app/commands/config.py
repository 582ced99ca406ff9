"""Reading and changing the settings."""

import json
from collections.abc import Iterator
from typing import Any

from traynotify.app.commands import FileChange, Query, Reply
from traynotify.app.commands.reminders import RenameReminder, with_new_name
from traynotify.app.service import Service
from traynotify.core.errors import Problem, UserError
from traynotify.core.language.text import nearest, plain
from traynotify.core.settings.editing import edited, effective, member_at, split_key
from traynotify.core.settings.reading import Path
from traynotify.core.settings.schema import WATER, Setting, Settings
from traynotify.i18n import _
from traynotify.store.anchors import anchor, has_vanished
from traynotify.store.drives import NoAnswerError, hanging
from traynotify.store.files import CannotWriteError, make_folder


class GetConfig(Query[Any], frozen=True, tag="config.get"):
    key: str = ""

    async def run(self, service: Service) -> Reply[Any]:
        path = split_key(self.key) if self.key else ()
        value = effective(service.settings_file.document, path)
        is_single = isinstance(member_at(path), Setting)
        text = _shown(value) if is_single else "\n".join(_lines(path, value))
        return Reply(text, value, _about_settings(service))


class SetConfig(FileChange[None], frozen=True, tag="config.set"):
    """Set several keys at once, or none of them. A value of None unsets its key."""

    changes: dict[str, Any]

    async def run(self, service: Service) -> Reply[None]:
        before = service.settings.reminders
        reply = self.apply(service, {split_key(key): value for key, value in self.changes.items()})
        slip = _("This is a second reminder beside water. Did you mean reminders.water?")
        slips = [  # said once, as Waste is a good name too
            Problem(slip, "config undo", f"reminders.{name}")
            for name in service.settings.reminders.keys() - before.keys()
            if nearest(name, [WATER])
        ]
        return Reply(reply.text, warnings=[*reply.warnings, *slips])

    @staticmethod
    def apply(service: Service, paths: dict[Path, Any]) -> Reply[None]:
        service.change_settings(paths)
        lines: list[str] = []
        for path in paths:
            try:
                lines += _lines(path, effective(service.settings_file.document, path))
            except UserError:  # a misspelt key or a reminder, which has no default to go back to
                lines.append(_("Removed {key}.").format(key=".".join(path)))
        warnings = _about_settings(service)
        if ("sleep", "bedtime") in paths and service.state.bedtime_plan:
            planned = _("The reminders follow your plan until it ends.")
            warnings.append(Problem(planned, "sleep shift status"))
        return Reply("\n".join(lines), warnings=warnings)


class SaveSettings(FileChange[None], frozen=True, tag="config.save"):
    """All that one form asks for, or none of it."""

    changes: list[tuple[Path, Any]]
    rename: tuple[str, str] | None = None
    """A reminder's old and new name. The changes stand under the old one."""

    async def run(self, service: Service) -> Reply[None]:
        changes = dict(self.changes)
        if self.rename:  # refused before anything is written
            with_new_name(edited(service.settings_file.document, changes), *self.rename)
        reply = SetConfig.apply(service, changes)
        if self.rename:  # a step of its own, which is how Undo knows to move the history back
            await RenameReminder(*self.rename).run(service)
            reply.warnings = _about_settings(service)
        return Reply(warnings=reply.warnings)


class IgnoreApp(FileChange[None], frozen=True, tag="config.ignore"):
    """From now on, nothing waits for this app."""

    app: str

    async def run(self, service: Service) -> Reply[None]:
        ignored = dict.fromkeys([*service.settings.hold.ignore, self.app])
        service.change_settings({("hold", "ignore"): list(ignored)})
        if service.app:
            service.app.read_sensors()
        text = _("Reminders no longer wait for {app}.").format(app=plain(self.app, 40))
        return Reply(text, confirmation=[text, _("You can change that in Settings.")])


class CreateConfig(FileChange[None], frozen=True, tag="config.create"):
    """Make sure that there is a file to edit."""

    async def run(self, service: Service) -> Reply[None]:
        if not service.settings_file.exists():
            service.change_settings({})
        return Reply()


class UndoConfig(FileChange[None], frozen=True, tag="config.undo"):
    async def run(self, service: Service) -> Reply[None]:
        kept = service.settings_file.undo()
        await service.decode_settings()
        if pair := _renamed(service.settings, service.settings_file.settings):
            service.follow_rename(*pair)
        service.follow_settings()
        text = _("The previous settings are back. Those they replace are in {path}.").format(
            path=kept
        )
        return Reply(text, warnings=_about_settings(service))


class RestoreConfig(FileChange[None], frozen=True, tag="config.restore"):
    """It acts only on a loss, so a click that comes after the file is back changes nothing."""

    defaults: bool = False

    async def run(self, service: Service) -> Reply[None]:
        file, folders = service.settings_file, service.folders.with_user_data
        if places := hanging():
            raise NoAnswerError(places[0])
        if not service.passing_problems():
            text = _("Nothing is missing, so nothing was changed.")
            return Reply(text, warnings=_about_settings(service), confirmation=[text])
        if service.app:
            vanished = list(filter(has_vanished, folders))
            anchor(folders)
            for folder in vanished:
                try:
                    make_folder(folder)
                except OSError as error:
                    raise CannotWriteError(folder, error) from error
            anchor(folders)
        link = file.restore(defaults=self.defaults) if file.is_lost else None
        await service.read_settings()
        text = _("The defaults are in force.") if self.defaults else _("Your settings are back.")
        kept = [_("The link is kept as {path}.").format(path=link)] if link else []
        return Reply(" ".join([text, *kept]), None, _about_settings(service), [text, *kept])


def _renamed(before: Settings, after: Settings) -> tuple[str, str] | None:
    """A reminder's two names, if its name is all that differs."""
    old, new = before.reminders, after.reminders
    match [*old.keys() - new.keys()], [*new.keys() - old.keys()]:
        case [gone], [come] if old[gone] == new[come]:
            return gone, come
    return None


def _about_settings(service: Service) -> list[Problem | str]:
    file = service.settings_file
    return [file.problem] if file.problem else list(file.warnings)


def _lines(path: Path, value: Any) -> Iterator[str]:
    if isinstance(member_at(path), Setting):
        yield f"{'.'.join(path)} = {_shown(value)}"
    else:
        for key, inner in value.items():
            yield from _lines((*path, key), inner)


def _shown(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
