"""The whole app on a real desktop: in everyday use, and while the desktop fails around it."""

import os
import signal
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.real_desktop.bench import APP, stays
from tests.real_desktop.waiting import until
from tests.running import QUICK

pytestmark = pytest.mark.desktop

# No reminder comes unasked, so none can replace a pop-up under the mouse.
CALM = {"hours": "00:00-24:00", "hold": {"delay": "1s"}, "snooze": "2s"}


def reminders(popups):
    return [popup for popup in popups if "Snooze" in popup.buttons]


def next_reminder(desktop, after=0):
    return until(lambda: reminders(desktop.notifications.shown)[after:], "a reminder")[0]


def minutes_to_water(desktop):
    due = datetime.fromisoformat(desktop.status()["reminders"]["water"]["next"])
    return (due - datetime.now(UTC)) / timedelta(minutes=1)


def test_icon_snooze_by_mouse_pause_from_the_menu_and_a_panel_restart(desktop):
    desktop.launch(CALM)
    desktop.notifications.wait("Welcome")
    desktop.open_menu()
    desktop.run("xdotool", "key", "Escape")
    until(lambda: not desktop.menus_on_screen())
    assert desktop.menu().children[0].label.startswith("Water ")

    desktop.command("remind", "water")
    first = next_reminder(desktop)
    until(lambda: len(desktop.popups_on_screen()) == 2)
    desktop.press("Snooze", first)
    snoozed = next_reminder(desktop, after=1)

    waiting = desktop.tray_property("IconPixmap")
    desktop.click("Pause", "1 hour")
    until(lambda: desktop.status()["holds"] == ["paused"])
    until(lambda: snoozed.closed and desktop.tray_property("IconPixmap") != waiting)

    desktop.restart("panel")
    assert "Paused" in desktop.tray_property("ToolTip")[3]
    desktop.click("Resume")
    until(lambda: desktop.status()["holds"] == [])


def test_one_click_sets_the_bedtime_and_one_more_starts_it_at_login(desktop):
    desktop.launch(CALM)
    welcome = desktop.notifications.wait("Welcome")
    assert "22:00, for bed at 23:00" in welcome.body
    assert list(desktop.status()["reminders"]) == ["water"]
    desktop.press("Yes", welcome)
    until(lambda: "23:00" in desktop.command("config", "get", "sleep.bedtime").stdout)
    assert {"wind_down", "bedtime"} <= set(desktop.status()["reminders"])
    desktop.press("Yes", desktop.notifications.wait("log in"))
    for folder in (".config/autostart", ".local/share/applications"):
        until(Path(desktop.env["HOME"], folder, "traynotify.desktop").exists)


def test_it_outlives_its_terminal_and_the_welcome_can_be_declined(desktop):
    main, side = os.openpty()
    app = subprocess.Popen(
        ["setsid", "--ctty", *APP], env=desktop.env, stdin=side, stdout=side, stderr=side
    )
    try:
        os.close(side)
        welcome = desktop.notifications.wait("Welcome")
        os.close(main)  # as closing the terminal's window does
        until(lambda: os.readlink(f"/proc/{app.pid}/fd/1") == os.devnull)
        desktop.press("No wind-down", welcome)
        until(lambda: '"set_up": true' in (desktop.home / "state.json").read_text())
        app.send_signal(signal.SIGINT)
        assert app.wait(30) == 0
    finally:
        app.kill()


def test_accept_wind_down_get_it_and_say_goodnight(desktop):
    now = datetime.now(UTC)
    ahead = (22 * 60 + 10 - now.hour * 60 - now.minute + 720) % 1440 - 720
    # A POSIX zone in which it is 22:10. Its sign is the other way round.
    zone = f"EVE{'-' if ahead >= 0 else '+'}{abs(ahead) // 60}:{abs(ahead) % 60:02}"
    desktop.command("autostart", "on")  # or its question would lie under the mouse
    desktop.launch(CALM, env={"TZ": zone})
    desktop.press("Yes", desktop.notifications.wait("Welcome"))
    wind_down = desktop.notifications.wait("Time to wind down")
    assert "Bed is at 23:00" in wind_down.body
    desktop.click("Sleep", "Goodnight")
    until(lambda: desktop.menu().find("Quiet mode").properties["toggle-state"] == 1)
    assert desktop.status()["holds"] == ["quiet"]


def test_the_interactive_doctor_reports_what_the_user_did(desktop, cli, monkeypatch):
    desktop.adopt(monkeypatch)
    # Yes, it appeared; skip the button and the menu; wait idle; skip the other sensors.
    report = cli("doctor --interactive", typing="y\nn\nn\ny\n" + "n\n" * 5).out
    lines = {line.split()[1]: line for line in report.splitlines() if line[:2] in ("ok", "--")}
    assert [lines[part].split()[-1] for part in ("notifications", "tray", "idle")] == [
        "seen",
        "skipped",
        "confirmed",
    ]
    assert desktop.notifications.wait("A test").buttons == ["Done", "Snooze"]


def test_done_from_the_command_line_withdraws_the_popup(desktop):
    desktop.launch(CALM)
    desktop.command("remind", "water")
    reminder = next_reminder(desktop)
    desktop.command("done")
    until(lambda: reminder.closed)
    assert 43 < minutes_to_water(desktop) <= 45


def test_a_late_panel_and_daemon_get_the_icon_and_the_waiting_reminder(start_desktop):
    desktop = start_desktop(panel="none", notifier="none")
    desktop.launch(QUICK)
    until(lambda: "Water" in desktop.command("status").stdout and minutes_to_water(desktop) <= 0)
    desktop.start("panel")
    until(lambda: any("No notification service" in e.label for e in desktop.menu().children))

    desktop.start("notifier")
    next_reminder(desktop)
    desktop.notifications.wait("Welcome")
    until(lambda: not any("No notification" in e.label for e in desktop.menu().children))
    assert len(desktop.tray_items()) == 1
    assert not desktop.windows("traynotify"), "a second icon, in the panel's old-style tray"


def test_buttons_work_after_the_daemon_restarts(desktop):
    desktop.launch(CALM)
    desktop.notifications.wait("Welcome")
    desktop.command("remind", "water")
    next_reminder(desktop)
    desktop.restart("notifier")
    desktop.command("remind", "water")
    reminder = next_reminder(desktop, after=1)
    assert reminder.replaces == 0
    desktop.press("Snooze", reminder)
    next_reminder(desktop, after=2)


def test_a_hung_panel_and_daemon_stall_no_command_and_double_no_popup(desktop):
    desktop.launch(CALM)
    desktop.notifications.wait("Welcome")
    desktop.tray_item()
    with desktop.hung("panel"), desktop.hung("notifier"):
        desktop.command("remind", "water", check=False)
        until(lambda: "does not answer" in desktop.command("status").stdout)
        desktop.command("config", "set", "reminders.water.every", "40m")
    next_reminder(desktop)
    assert stays(lambda: len(reminders(desktop.notifications.shown)) == 1, 1.5)
    assert desktop.menu().find("Water every", "40").properties["toggle-state"] == 1


def test_icon_and_reminders_return_after_the_bus_drops(desktop):
    app = desktop.launch(CALM)
    desktop.notifications.wait("Welcome")
    for part in ("session", "panel", "notifier", "xfconfd"):
        desktop.stop(part)
    desktop.command("remind", "water", check=False)
    assert desktop.status()["running"]
    for part in ("session", "xfconfd", "panel", "notifier"):
        desktop.start(part)
    desktop.press("Done", next_reminder(desktop))
    desktop.click("Quit")
    assert app.wait(30) == 0


def test_launches_at_the_same_instant_make_one_app_and_a_crash_leaves_no_lock(desktop):
    apps = [desktop.spawn(*APP, name="app") for _ in range(3)]
    until(lambda: [app.poll() for app in apps].count(0) == 2, "two of three to give way")
    assert desktop.log().count("already running") == 2
    desktop.tray_item()

    (survivor,) = (app for app in apps if app.poll() is None)
    survivor.kill()
    until(lambda: not desktop.tray_items())
    desktop.launch()
    desktop.tray_item()


@pytest.mark.parametrize("end", ["SIGTERM", "SIGINT", "logout"])
def test_the_app_saves_and_leaves_nothing_behind(desktop, end):
    app = desktop.launch(CALM)
    desktop.notifications.wait("Welcome")
    desktop.click("Quiet mode")
    until(lambda: desktop.status()["holds"] == ["quiet"])
    if end == "logout":
        desktop.stop("xvfb")
    else:
        app.send_signal(getattr(signal, end))
    assert app.wait(30) == 0
    assert desktop.log() == ""
    assert "Quiet" in desktop.command("status", check=False).stdout
    if end != "logout":
        until(lambda: not desktop.tray_items() and not desktop.notifications.open)


def test_with_no_desktop_reminders_are_printed(start_desktop):
    desktop = start_desktop(panel="none", notifier="none")
    desktop.launch(CALM, env={"DISPLAY": "", "DBUS_SESSION_BUS_ADDRESS": ""})
    desktop.command("remind", "water")
    until(lambda: "[water]" in desktop.log())
    desktop.command("done", "water")
    assert desktop.log().count("There is no desktop") == 1
