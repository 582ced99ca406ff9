"""The switches for starting the app without a terminal. The system keeps them, not the settings."""

from collections.abc import Callable

from traynotify.app.client import call
from traynotify.app.commands.running import ListAmongApplications, StartAtLogin
from traynotify.core.errors import UserError
from traynotify.desktop.autostart import AutostartState
from traynotify.i18n import _
from traynotify.window.forms.controls import Switch
from traynotify.window.forms.form import Field, Form
from traynotify.window.pages.common import line, look

_SWITCH: dict[str, Callable[[bool], object]] = {
    "autostart": lambda on: call(StartAtLogin(on)),
    "launcher": lambda on: call(ListAmongApplications(on)),
}


def switches() -> list[Field]:
    login = look(StartAtLogin()).data
    is_on, problem = login.state is AutostartState.ON, login.problem
    found = [Field("autostart", Switch(), is_on, _("Start at login"), problem)]
    if (is_listed := look(ListAmongApplications()).data) is not None:
        label, hint = _("Show among my applications"), _("To start it again after you quit.")
        found.append(Field("launcher", Switch(), is_listed, label, hint))
    return found


def save(form: Form, save_the_rest: Callable[[], bool] = lambda: True) -> bool:
    """All or nothing: if any part fails, the switches go back."""
    done = []
    for name in _changed(form) if form.is_ready else ():
        try:
            _SWITCH[name](form.changes[name])
            done.append(name)
        except UserError as error:
            form.refuse(name, str(error))
    if form.is_ready and save_the_rest():
        return True
    for name in done:
        _SWITCH[name](not form.changes[name])
    return False


def lines(form: Form) -> list[str]:
    return [line(form.fields[n].label, Switch().words(form.changes[n])) for n in _changed(form)]


def _changed(form: Form) -> list[str]:
    return [name for name in _SWITCH if name in form.changes]
