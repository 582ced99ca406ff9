"""Real commands: side by side, cut off, and kept from secrets."""

import json
import signal
import socket
import subprocess
import sys

import pytest

from tests.features.checks.user import posix_only
from traynotify.features.checks.model import Env, Probe
from traynotify.features.checks.running.shell import Shell

DUMP = "import json, os; json.dump(dict(os.environ), open('env.json', 'w'))"
TOKEN = "%TOKEN%" if sys.platform == "win32" else "${TOKEN}"


@pytest.fixture
def line():
    """A loopback port. A process that calls it is known to have ended when its line drops."""
    with socket.create_server(("127.0.0.1", 0), backlog=64) as server:
        server.settimeout(60)
        yield server


def stay_on(line):
    port = line.getsockname()[1]
    return f"import socket\nline = socket.create_connection(('127.0.0.1', {port}))\nline.recv(1)\n"


def has_ended(call):
    call.settimeout(20)
    with call:
        try:
            return call.recv(1) == b""
        except ConnectionResetError:
            return True


def start_check():
    command = [sys.executable, "-m", "traynotify", "check", "--brief"]
    # A shell's background job ignores Ctrl-C, and would hand that down.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    finally:
        signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize(("parallel", "count", "at_once"), [(True, 33, 32), (False, 2, 1)])
def test_checks_run_side_by_side_up_to_32(user, line, parallel, count, at_once):
    command = user.script("wait", stay_on(line))["command"]
    entries = ({"name": f"c{n}", "command": command} for n in range(count))
    user.write(*entries, parallel=parallel, timeout=120)
    with start_check() as process:
        calls = [line.accept()[0] for _ in range(at_once)]
        line.settimeout(0.5)
        with pytest.raises(TimeoutError):
            line.accept()
        line.settimeout(60)
        for call in calls:
            call.close()
        line.accept()[0].close()
        assert process.communicate()[0] == "HEARTBEAT_OK\n"


def test_an_entrys_timeout_ends_its_command(user):
    user.write(user.script("slow", "import time; time.sleep(150)", timeout=0.3), timeout=170)
    assert user.check("--brief")[:2] == (2, "NEEDS ATTENTION: slow: ERROR: timed out after 0.3 s\n")


def test_a_command_that_cannot_be_ended_still_times_out(user, line, monkeypatch):
    """As under sudo, where our signals are refused."""
    monkeypatch.setattr(
        "traynotify.features.checks.running.shell.ProcessTree.end", lambda tree: None
    )
    entry = user.script("root", stay_on(line), timeout=0.3)
    assert user.result(entry) == ("error", "ERROR: timed out after 0.3 s")
    line.accept()[0].close()


def test_a_timeout_ends_the_whole_tree(user, line):
    """The grandchild has a session of its own, and none of the command's pipes."""
    user.script("grandchild", stay_on(line))
    parent = (
        "import subprocess as s, sys\n"
        "s.run([sys.executable, '-IS', 'grandchild.py'], start_new_session=True,"
        " stdin=s.DEVNULL, stdout=s.DEVNULL, stderr=s.DEVNULL)"
    )
    timeout = 8 if sys.platform == "win32" else 2
    assert user.result(user.script("parent", parent, timeout=timeout))[0] == "error"
    assert has_ended(line.accept()[0])


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_ending_a_command_finds_a_daemon_that_left_its_parent_and_its_session(user, line):
    detach = "import os\nif os.fork(): os._exit(0)\nos.setsid()\n"
    command = user.script("daemon", detach + stay_on(line))["command"]
    user.write({"name": "a", "command": f"{command} >/dev/null 2>&1; sleep 150"})
    with start_check() as process:
        call = line.accept()[0]
        process.terminate()
    assert has_ended(call)


@posix_only
def test_the_tree_is_found_without_the_tag_as_on_macos(user, line, monkeypatch):
    monkeypatch.setattr(
        "traynotify.features.checks.running.shell.ProcessTree._is_tagged", lambda *_: False
    )
    test_a_timeout_ends_the_whole_tree(user, line)


def test_a_command_that_ends_by_itself_loads_no_psutil():
    script = (
        "import pathlib, sys; from traynotify.features.checks import model;"
        "from traynotify.features.checks.running import shell;"
        "ran = shell.Shell(pathlib.Path()).run(model.Probe('echo 1'), model.Env());"
        "print(ran.ending.name, 'psutil' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "EXITED False\n"


@posix_only
def test_ctrl_c_ends_the_commands(user, line):
    user.write(user.script("wait", stay_on(line), timeout=150))
    with start_check() as process:
        call = line.accept()[0]
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert has_ended(call)


@posix_only
def test_a_job_left_in_the_background_does_not_hang_the_check(user):
    entry = {"name": "a", "command": "sleep 150 & echo 5", "alert": "> 1", "timeout": 170}
    assert user.result(entry) == ("action", "5")


@pytest.mark.parametrize("stream", [1, 2])
def test_a_command_that_never_stops_printing_is_ended(user, stream):
    entry = user.script("flood", f"import os\nwhile True: os.write({stream}, b'y' * 9999)")
    assert user.result(entry) == ("error", "ERROR: more than 1 MiB of output")


def test_exactly_1_mib_is_not_too_much(user):
    assert user.result(user.printing("big", "7" + "x" * (2**20 - 1), alert="> 1"))[0] == "action"


def test_a_command_that_reads_its_input_gets_none(user):
    entry = user.script("ask", "import sys; print(len(sys.stdin.read()))", alert="== 0")
    assert user.result(entry) == ("action", "0")


def test_bytes_that_are_no_text_do_no_harm(user):
    entry = user.script("odd", r"import os; os.write(1, b'85 \xff\x00')", alert="> 80")
    assert user.result(entry)[0] == "action"


def test_a_folder_that_is_gone_is_a_failure_and_no_crash(tmp_path):
    assert Shell(tmp_path / "gone").run(Probe("echo"), Env()).ending.name == "NOT_STARTED"


@pytest.mark.parametrize(
    ("suffix", "env", "seen"),
    [
        ("", None, {}),
        (f" {TOKEN}", None, {"TOKEN": "t"}),
        ("", ["OTHER"], {"OTHER": "o"}),
        ("", {"OTHER": "mine"}, {"OTHER": "mine"}),
        ("", "all", {"TOKEN": "t", "OTHER": "o"}),
    ],
)
def test_a_command_sees_only_the_variables_that_it_was_given(user, monkeypatch, suffix, env, seen):
    for name, value in {"TOKEN": "t", "OTHER": "o", "NO_PROXY": "localhost"}.items():
        monkeypatch.setenv(name, value)
    entry = user.script("dump", DUMP, env=env)
    assert user.result(entry | {"command": entry["command"] + suffix})[0] == "ok"
    variables = json.loads((user.folder / "env.json").read_text())
    assert {name: variables[name] for name in variables.keys() & {"TOKEN", "OTHER"}} == seen
    assert variables.keys() >= {"PATH", "LANG", "NO_PROXY"}


def test_a_failed_checks_message_points_to_env(user):
    user.write({"name": "a", "command": "echo no token&& exit 1"})
    code, out, err = user.check("--brief")
    assert (code, out) == (2, "NEEDS ATTENTION: a: ERROR: no token\n")
    assert "`env: all`" in err
    user.write({"name": "a", "command": "exit 1", "env": "all"})
    assert user.check("--brief").err == ""
