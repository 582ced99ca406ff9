"""The control channel over a real named pipe."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.real_desktop.waiting import until
from traynotify.store.channel.limits import LARGEST_REQUEST, NotListeningError

if sys.platform != "win32":
    pytest.skip("needs Windows or Wine", allow_module_level=True)

from traynotify.store.channel import pipe as channel
from traynotify.store.channel import pipe_access

NOBODY = "S-1-5-21-1-2-3-4"


@pytest.fixture
def requests():
    return []


@pytest.fixture
def server(home, requests):
    server = channel.Server(
        home, lambda request, _is_waiting: requests.append(request) or request.upper()
    )
    yield server
    server.close()


def raw_client(home):
    return until(lambda: _try_open(channel.pipe_name(home)), "the pipe")


def _try_open(name):
    try:
        return open(name, "r+b", buffering=0)
    except OSError:
        return None


@pytest.mark.parametrize("size", [0, 5, LARGEST_REQUEST - 1])
def test_a_request_gets_its_reply(server, home, size, caplog):
    assert channel.ask(home, b"a" * size, 30) == b"A" * size
    server.close()
    assert not caplog.text


def test_each_of_many_clients_at_once_gets_its_own_reply(server, home):
    words = [b"word %d" % number for number in range(200)]
    with ThreadPoolExecutor(20) as pool:
        replies = list(pool.map(lambda word: channel.ask(home, word, 30), words))
    assert replies == [word.upper() for word in words]


def test_it_listens_for_its_own_folder_and_until_it_is_closed(server, home, requests):
    assert all(channel.is_listening(home) for _ in range(50))
    assert not channel.is_listening(home / "another")
    server.close()
    until(lambda: not channel.is_listening(home))
    with pytest.raises(NotListeningError):
        channel.ask(home, b"hello", 30)
    assert requests == []


def test_a_silent_client_holds_up_nobody(server, home, monkeypatch):
    monkeypatch.setattr(channel, "CLIENT_DEADLINE", 600)
    with raw_client(home) as client:
        client.write(b"half a requ")
        assert channel.ask(home, b"hello", 30) == b"HELLO"


def test_a_silent_client_is_dropped_at_its_deadline(server, home, monkeypatch, caplog):
    monkeypatch.setattr(channel, "CLIENT_DEADLINE", 0.1)
    with raw_client(home) as client:
        assert client.read(1) == b""
    assert "timed out" in caplog.text


def test_a_request_over_the_limit_is_not_carried_out(server, home, requests):
    with pytest.raises(OSError, match="WinError"):
        channel.ask(home, b"a" * (2 * LARGEST_REQUEST), 30)
    assert requests == []
    assert channel.ask(home, b"hello", 30) == b"HELLO"


def test_an_app_that_does_not_answer_is_given_up_on(home):
    answer_now = threading.Event()
    server = channel.Server(home, lambda *_request: answer_now.wait() and b"late")
    with pytest.raises(TimeoutError):
        channel.ask(home, b"hello", 0.1)
    answer_now.set()
    server.close()


def test_a_new_app_listens_while_a_client_of_the_last_one_lingers(server, home):
    with raw_client(home):
        server.close()
        successor = channel.Server(home, lambda *_request: b"new")
        assert channel.ask(home, b"hello", 30) == b"new"
        successor.close()


def test_it_listens_again_after_running_out_of_handles(server, home, monkeypatch):
    def refuse():
        raise OSError("no handles")

    with monkeypatch.context() as patch:
        patch.setattr(server, "_new_instance", refuse)
        assert channel.ask(home, b"last", 30) == b"LAST"
        until(lambda: not channel.is_listening(home))
    server.keep_alive()
    assert channel.ask(home, b"again", 30) == b"AGAIN"


def test_neither_end_uses_a_pipe_that_another_user_owns(server, home, requests, monkeypatch):
    monkeypatch.setattr(pipe_access, "owner_of", lambda _pipe: NOBODY)
    with pytest.raises(NotListeningError):
        channel.ask(home, b"private", 30)
    with pytest.raises(PermissionError):
        channel.Server(home / "another", lambda *_request: b"")
    assert requests == []


def test_the_pipe_admits_this_user_and_no_other(server, home):
    import ctypes
    import msvcrt

    advapi32, descriptor, rules = ctypes.WinDLL("advapi32"), ctypes.c_void_p(), ctypes.c_wchar_p()
    dacl = 4
    with raw_client(home) as client:
        pipe = ctypes.c_void_p(msvcrt.get_osfhandle(client.fileno()))
        advapi32.GetSecurityInfo(pipe, 6, dacl, None, None, None, None, ctypes.byref(descriptor))
    advapi32.ConvertSecurityDescriptorToStringSecurityDescriptorW(
        descriptor, 1, dacl, ctypes.byref(rules), None
    )
    (rule,) = rules.value.rstrip(")").split("(")[1:]
    assert rule.rpartition(";")[2] in (pipe_access.this_user(), "LA")  # LA: the built-in admin
