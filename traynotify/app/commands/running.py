"""Commands about the running app itself."""

from traynotify.app.commands import Reply, config
from traynotify.app.service import Service
from traynotify.desktop import system_autostart


def quit_app(service: Service) -> Reply:
    assert service.app
    service.app.stop()
    return Reply()


def autostart(service: Service, on: bool) -> Reply:
    if on:
        system_autostart().enable()
    else:
        system_autostart().disable()
    return Reply()


def open_settings(service: Service) -> Reply:
    assert service.app
    config.create(service)
    service.app.desktop.open_path(str(service.settings_file.path))
    return Reply()


def open_window(service: Service, page: str | None = None) -> Reply:
    from traynotify.app import opener

    assert service.app
    opener.open_window(page, on_failure=service.app.report_failure)
    return Reply()
