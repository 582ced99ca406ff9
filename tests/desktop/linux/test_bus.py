"""The connection, against a real dbus-daemon."""

import os
import threading

import pytest

from tests.real_desktop.waiting import until
from traynotify.desktop.linux.bus.connection import (
    DAEMON,
    DISCONNECTED,
    TIMED_OUT,
    Bus,
    BusError,
    Remote,
)
from traynotify.desktop.linux.bus.objects import BusObject, Method
from traynotify.desktop.linux.bus.sockets import find_socket

ECHO = Remote("test.Echo", "/echo", "test.Echo")
OBJECT = BusObject(
    ECHO.interface,
    {"Say": Method(("s",), ("s",), lambda text: (text,)), "Crash": Method((), (), lambda: 1 / 0)},
    lambda: {"Answer": ("i", 42)},
    {"Said": ("s",)},
)


def serve(daemon, name=ECHO.name):
    bus = daemon.connect(name)
    bus.export(ECHO.path, OBJECT)
    return bus


def settle(*buses):
    """Return once all that each bus has sent or been sent so far has been handled."""
    for bus in buses:
        bus.call(DAEMON, "GetId", timeout=30)


def test_calls_from_many_threads_each_get_their_own_answer(daemon):
    serve(daemon)
    client, answers = daemon.connect(), {}

    def ask(text):
        answers[text] = client.call(ECHO, "Say", "s", (text,), timeout=30)

    texts = [letter * 40_000 for letter in "abcdefgh"]  # together, more than a socket holds
    threads = [threading.Thread(target=ask, args=(text,)) for text in texts]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert answers == {text: (text,) for text in texts}


def test_an_exported_object_has_properties_and_describes_itself(daemon):
    serve(daemon)
    client = daemon.connect()
    assert client.get(ECHO, "Answer", timeout=30) == 42
    about = Remote(ECHO.name, ECHO.path, "org.freedesktop.DBus.Introspectable")
    assert '<method name="Say">' in client.call(about, "Introspect", timeout=30)[0]


@pytest.mark.parametrize(
    ("remote", "call", "error"),
    [
        (ECHO, ("Shout",), "UnknownMethod"),
        (ECHO, ("Crash",), "Failed"),
        (ECHO, ("Say", "i", (1,)), "InvalidArgs"),
        (ECHO.properties, ("Get", "ss", ("test.Echo", "Question")), "InvalidArgs"),
        (Remote(ECHO.name, "/other", ECHO.interface), ("Say",), "UnknownObject"),
        (Remote("test.Nobody", "/", "test.Echo"), ("Say",), "NameHasNoOwner"),
    ],
)
def test_a_wrong_call_gets_a_named_error(daemon, remote, call, error):
    serve(daemon)
    with pytest.raises(BusError) as raised:
        daemon.connect().call(remote, *call, timeout=30)
    assert raised.value.name == f"org.freedesktop.DBus.Error.{error}"


def test_signals_come_only_from_the_owner_and_only_until_cancelled(daemon):
    owner, other, client = serve(daemon), serve(daemon, "test.Other"), daemon.connect()
    heard = []
    cancel = client.subscribe(ECHO, "Said", heard.append)
    client.subscribe(Remote("test.Other", "", ECHO.interface), "Said", lambda _: 1 / 0)
    settle(client)
    other.emit(ECHO.path, "Said", "by another")
    owner.emit(ECHO.path, "Said", "by the owner")
    settle(other, owner, client)
    cancel()
    owner.emit(ECHO.path, "Said", "too late")
    settle(owner, client)
    assert heard == [("by the owner",)]


def test_everything_is_restored_after_the_bus_restarts(daemon):
    server, client = serve(daemon), daemon.connect()
    heard, owners, connections = [], [], []
    client.subscribe(ECHO, "Said", heard.append)
    client.watch_name(ECHO.name, owners.append)
    client.watch_connection(connections.append)
    until(lambda: owners)

    daemon.stop()
    until(lambda: connections == [False] and not server.connected)
    with pytest.raises(BusError) as raised:
        client.call(DAEMON, "GetId")
    assert raised.value.name == DISCONNECTED

    daemon.start()
    until(lambda: connections == [False, True] and server.connected)
    server.call(DAEMON, "RequestName", "su", (ECHO.name, 0), timeout=30)
    server.emit(ECHO.path, "Said", "again")
    until(lambda: heard == [("again",)])
    assert owners[1:] == ["", server.unique_name]
    assert client.call(ECHO, "Say", "s", ("hello",), timeout=30) == ("hello",)


def test_a_bus_that_starts_late_is_found(daemon):
    daemon.stop()
    bus = daemon.connect()
    assert not bus.connected
    daemon.start()
    until(lambda: bus.connected)


def test_a_hung_bus_blocks_nobody_and_its_late_answer_still_arrives(daemon):
    bus = daemon.connect()
    with daemon.hung():
        Bus("session", daemon.address).close()
        bus.request(ECHO, "Say", "s", ("more than a socket holds" * 20_000,))
        reply = bus.request(DAEMON, "GetId")
        with pytest.raises(BusError) as raised:
            reply.wait(0.05)
        assert raised.value.name == TIMED_OUT
    assert reply.wait(30)


def test_closing_leaves_no_thread_or_descriptor(daemon):
    def held():
        return set(threading.enumerate()), set(os.listdir("/proc/self/fd"))

    threads, descriptors = held()
    daemon.connect().close()
    until(lambda: held()[0] <= threads and len(held()[1]) <= len(descriptors))


@pytest.mark.parametrize("address", [None, "", "disabled:", "autolaunch:scope=*user"])
def test_without_a_usable_address_the_usual_socket_is_tried(monkeypatch, address):
    if address is not None:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", address)
    assert find_socket("session") == ""
    monkeypatch.setenv("XDG_RUNTIME_DIR", "/nowhere")
    assert find_socket("session") == "/nowhere/bus"


def test_the_first_socket_that_exists_is_chosen_whatever_its_name(tmp_path):
    (tmp_path / "bücher").touch()
    address = f"unix:path={tmp_path}/gone;unix:path={tmp_path}/b%c3%bccher;"
    assert find_socket("session", address) == f"{tmp_path}/bücher"
