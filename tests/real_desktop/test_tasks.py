"""Tasks and forwarding in the whole app, on a real desktop."""

import pytest

from tests.features.forwarding import SECRET
from tests.features.forwarding.conftest import web  # noqa: F401
from tests.real_desktop.waiting import until

pytestmark = pytest.mark.desktop


def test_a_task_is_shown_forwarded_and_ticked_off_by_mouse_and_menu(desktop, tmp_path, web):  # noqa: F811
    todo = tmp_path / "todo.md"
    text = "\ufeff# Mine\r\n- [ ] Pay <b>rent</b> & gas @due:2020-01-06\r\n"
    todo.write_bytes(text.encode())
    desktop.env |= {"HOOK": web.address, "no_proxy": "*"}
    desktop.command("forward", "add", "hook", "--env", "HOOK", "--send", "tasks", "--yes")
    desktop.launch({"hold": {"delay": "1s"}, "hours": "00:00-24:00"})
    desktop.notifications.wait("Welcome")
    desktop.command("config", "set", "tasks.folder", str(tmp_path))

    popup = desktop.notifications.wait("Overdue: Pay <b>rent</b> & gas")
    assert until(lambda: web.requests)[0]["title"] == popup.title
    until(lambda: len(desktop.popups_on_screen()) == 2)
    desktop.press("Done", popup)
    until(lambda: todo.read_bytes() == text.replace("[ ]", "[x]").encode())

    desktop.command("tasks", "add", "Call", "--due", "2020-01-07")
    popup = desktop.notifications.wait("Overdue: Call")
    desktop.click("Tasks: 1 overdue", "Overdue: Call", "Done")
    until(lambda: popup.closed and not desktop.menu().find("Tasks"))
    assert todo.read_bytes().endswith(b"- [x] Call @due:2020-01-07\r\n")


def test_a_trusted_checks_unanswered_alert_takes_its_own_route(desktop, web):  # noqa: F811
    desktop.env |= {"HOOK": web.address, "no_proxy": "*"}
    desktop.command("forward", "add", "hook", "--env", "HOOK", "--send", "routed", "--yes")
    checks = desktop.home / "heartbeat.yaml"
    checks.write_text(
        "health:\n"
        "  - {name: disk, command: echo 91, warn: '> 80', route: hook, escalate_after: 5s}\n"
        "  - {name: local, command: echo 91, warn: '> 80'}\n"
    )
    shown = desktop.command("check", "trust", "--config", str(checks), "--yes").stdout
    assert "Webhook (127.0.0.1)" in shown
    desktop.launch({"hold": {"delay": "1s"}, "hours": "00:00-24:00"})
    desktop.click("Check now")
    popup = desktop.notifications.wait("disk")
    assert [each["title"] for each in until(lambda: web.requests)] == [popup.title]
    printed = [desktop.command(*line).stdout for line in (["status", "--json"], ["export"])]
    logs = [path.read_text() for path in desktop.home.glob("*.log")]
    assert SECRET not in repr([shown, printed, logs, desktop.log()])
