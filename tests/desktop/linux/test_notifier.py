"""The habits of different notification daemons, played by a fake on a real bus."""

import pytest
from jeepney import HeaderFields, new_error
from msgspec.structs import replace

from tests.desktop.linux.fake_daemon import FakeDaemon
from tests.desktop.test_notifier_contract import DONE, EYES, SNOOZE, WATER
from tests.real_desktop.waiting import until
from traynotify.desktop.linux import ICON_FILE
from traynotify.desktop.linux import notifier as module
from traynotify.desktop.linux.bus.connection import DAEMON
from traynotify.desktop.linux.bus.objects import BusObject
from traynotify.desktop.linux.notifier import SERVICE, DBusNotifier
from traynotify.desktop.protocols import UndeliveredError


@pytest.fixture
def bus(daemon):
    return daemon.connect()


@pytest.fixture
def notifier(listener, bus):
    return DBusNotifier(listener, bus)


def settle(fake, bus):
    """Return once each side has handled all that the other has sent."""
    fake.bus.call(DAEMON, "GetId", timeout=30)
    bus.call(DAEMON, "GetId", timeout=30)
    bus.call(SERVICE, "GetCapabilities", timeout=30)


def test_a_doubled_signal_is_one_click(daemon, bus, notifier, listener):
    gnome = FakeDaemon(daemon, "actions", "persistence")
    notifier.show(WATER)
    gnome.press(gnome.received[0], "Done")
    gnome.press(gnome.received[0], "Done")
    settle(gnome, bus)
    assert listener.actions == [DONE]
    assert not gnome.open


def test_only_the_user_dismisses_a_popup(daemon, notifier, listener):
    fake = FakeDaemon(daemon, "actions")
    for reason, action in ((1, SNOOZE), (3, SNOOZE), (4, SNOOZE), (2, DONE)):
        notifier.show(replace(WATER, key=str(reason), on_dismiss=action))
        fake.close(fake.received[-1].id, reason)
    assert until(lambda: listener.actions) == [DONE]


def test_a_button_comes_before_the_dismissal_that_it_is_taken_for(daemon, notifier, listener):
    fake = FakeDaemon(daemon, "actions")
    notifier.show(replace(WATER, on_dismiss=DONE))
    fake.close(fake.received[0].id, 2)
    fake.press(fake.received[0], "Snooze")
    until(lambda: DONE in listener.actions)
    assert listener.actions[0] == SNOOZE


def test_clicks_on_other_apps_and_on_replaced_popups_are_ignored(daemon, bus, notifier, listener):
    fake = FakeDaemon(daemon, "actions")
    notifier.show(WATER)
    notifier.show(WATER)
    replaced, ours = fake.received
    assert ours.replaces == replaced.id
    fake.press(replaced, "Done")
    fake.bus.emit(SERVICE.path, "ActionInvoked", ours.id + 1, ours.actions[0])
    fake.bus.emit(SERVICE.path, "ActionInvoked", ours.id + 1, "default")
    fake.press(ours, "Snooze")
    settle(fake, bus)
    assert listener.actions == [SNOOZE]


@pytest.mark.parametrize("name", ["gnome-shell", "cosmic-notifications"])
def test_a_click_on_the_text_only_dismisses(daemon, bus, notifier, listener, name):
    """With no default action, GNOME would launch the app and COSMIC would press Done."""
    fake = FakeDaemon(daemon, "actions", "persistence", name=name)
    notifier.show(WATER)
    (popup,) = fake.received
    assert "default" in popup.actions
    fake.bus.emit(SERVICE.path, "ActionInvoked", popup.id, "default")
    until(lambda: not fake.open)
    assert listener.actions == []


@pytest.mark.parametrize(("name", "apps_icon"), [("gnome-shell", ICON_FILE), ("cinnamon", "")])
def test_only_gnome_gets_the_apps_icon_beside_the_reminders(daemon, notifier, name, apps_icon):
    fake = FakeDaemon(daemon, "actions", name=name)
    notifier.show(replace(WATER, icon="pill"))
    (popup,) = fake.received
    assert popup.icon == apps_icon
    assert "pill" in popup.hints["image-path"][1]


def test_an_id_from_before_a_restart_is_never_used(daemon, bus, notifier):
    first = FakeDaemon(daemon, "actions")
    notifier.show(WATER)
    first.bus.close()
    until(lambda: not notifier.health().works)
    second = FakeDaemon(daemon, "actions")
    notifier.show(EYES)  # takes the id that water had
    notifier.show(WATER)
    notifier.withdraw("water")
    settle(second, bus)
    assert [popup.title for popup in second.open.values()] == ["Eyes"]


def test_a_restart_loses_the_popups_that_were_still_up(daemon, bus, notifier, listener):
    fake = FakeDaemon(daemon, "actions")
    notifier.show(WATER)
    notifier.show(EYES)
    fake.close(fake.received[1].id, reason=2)
    fake.bus.close()
    until(lambda: listener.lost == ["water"])


@pytest.mark.parametrize(("urgent", "urgency", "timeout"), [(False, 1, -1), (True, 2, 0)])
def test_an_urgent_popup_is_critical_and_stays(daemon, notifier, urgent, urgency, timeout):
    kde = FakeDaemon(daemon, "actions", "persistence")
    notifier.show(replace(WATER, urgent=urgent))
    (popup,) = kde.received
    assert (popup.hints["urgency"], popup.timeout) == (("y", urgency), timeout)


@pytest.mark.parametrize(
    ("capability", "reason", "replaced"),
    [("persistence", 1, [1]), ("persistence", 2, []), ("body", 1, [])],
)
def test_new_words_reach_the_centre_but_reopen_nothing(
    daemon, bus, notifier, capability, reason, replaced
):
    fake = FakeDaemon(daemon, "actions", capability)
    notifier.show(WATER)
    fake.close(fake.received[0].id, reason)
    settle(fake, bus)
    notifier.reword(replace(WATER, title="A reminder is due"))
    assert [each.replaces for each in fake.received[1:]] == replaced


def test_a_button_works_from_the_notification_centre(daemon, notifier, listener):
    kde = FakeDaemon(daemon, "actions", "persistence")
    notifier.show(WATER)
    (popup,) = kde.received
    assert (popup.hints["resident"], popup.timeout) == (("b", True), -1)
    kde.close(popup.id, reason=1)
    kde.press(popup, "Snooze")
    until(lambda: listener.actions == [SNOOZE])


def test_with_a_centre_a_reminder_pops_up_anew_and_the_old_entry_goes(daemon, bus, notifier):
    kde = FakeDaemon(daemon, "actions", "persistence")
    notifier.show(WATER)
    notifier.show(WATER)
    settle(kde, bus)
    assert list(kde.open) == [2]


def test_kdes_refusal_of_a_twin_counts_as_shown(daemon, bus, notifier, monkeypatch):
    kde = FakeDaemon(daemon, "persistence")
    notifier.show(EYES)
    answer = BusObject.answer

    def refuse_notify(exported, call, send):
        if call.header.fields[HeaderFields.member] == "Notify":
            return send(new_error(call, f"{SERVICE.name}.Error.ExcessNotificationGeneration"))
        return answer(exported, call, send)

    monkeypatch.setattr(BusObject, "answer", refuse_notify)
    notifier.show(EYES)
    settle(kde, bus)
    assert list(kde.open) == [1]
    assert notifier.health().works


def test_without_a_centre_only_a_popup_with_buttons_stays(daemon, notifier):
    fake = FakeDaemon(daemon, "actions")
    notifier.show(WATER)
    notifier.show(EYES)
    assert [popup.timeout for popup in fake.received] == [0, -1]
    assert all(popup.hints["urgency"] == ("y", 1) for popup in fake.received)


def test_closing_takes_down_only_popups_with_buttons(daemon, bus, notifier):
    fake = FakeDaemon(daemon, "actions")
    notifier.show(WATER)
    notifier.show(EYES)
    notifier.close()
    settle(fake, bus)
    assert [popup.title for popup in fake.open.values()] == ["Eyes"]


@pytest.mark.parametrize(("able", "body"), [("body-markup", "a &amp; &lt;b&gt;"), ("", "a & <b>")])
def test_the_body_is_escaped_only_for_a_daemon_that_reads_markup(daemon, notifier, able, body):
    fake = FakeDaemon(daemon, able)
    notifier.show(replace(WATER, body="a & <b>"))
    assert fake.received[0].body == body


@pytest.mark.parametrize(
    ("name", "able", "sent"),
    [("mako", "actions", 2), ("cosmic-notifications", "actions", 2), ("osd", "body", 0)],
)
def test_a_daemon_without_buttons_is_known_as_such(daemon, notifier, name, able, sent):
    fake = FakeDaemon(daemon, able, name=name)
    assert not notifier.has_buttons()
    notifier.show(WATER)
    assert len(fake.received[0].buttons) == sent
    assert notifier.health().works
    assert "done and snooze" in notifier.health().problem


def test_a_daemon_that_starts_late_is_announced(daemon, notifier, listener):
    with pytest.raises(UndeliveredError, match="No notification service"):
        notifier.show(WATER)
    assert not listener.events
    FakeDaemon(daemon)
    until(lambda: listener.events == ["desktop_changed"])
    assert notifier.health().works


def test_a_daemon_that_starts_on_demand_is_no_fault(daemon, listener):
    daemon.stop()
    service = f"[D-BUS Service]\nName={SERVICE.name}\nExec=/bin/false\n"
    (daemon.folder / f"{SERVICE.name}.service").write_text(service)
    daemon.start()
    notifier = DBusNotifier(listener, daemon.connect())
    until(lambda: notifier.health().works)
    with pytest.raises(UndeliveredError, match="exited with status 1"):
        notifier.show(WATER)


@pytest.mark.parametrize(("then", "left"), [("show", 1), ("withdraw", 0)])
def test_a_popup_taken_too_late_is_still_ours(
    daemon, bus, notifier, listener, monkeypatch, then, left
):
    fake = FakeDaemon(daemon, "actions")
    assert notifier.has_buttons()
    fake.awake.clear()
    with monkeypatch.context() as impatient:
        impatient.setattr(module, "_REPLY_TIMEOUT", 0.5)
        for _ in range(2):
            with pytest.raises(UndeliveredError, match="does not answer"):
                notifier.show(WATER)
    if then == "withdraw":
        notifier.withdraw("water")
    listener.events.clear()
    fake.awake.set()
    until(lambda: listener.events == ["desktop_changed"])
    if then == "show":
        notifier.show(WATER)
    settle(fake, bus)
    assert len(fake.open) == left
