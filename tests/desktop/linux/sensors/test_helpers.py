import threading
from pathlib import Path

import pytest

from tests.desktop.test_presence_contract import eventually
from traynotify.desktop.linux.sensors.helpers import HelperPrograms
from traynotify.desktop.linux.sensors.source import UnreadableError


def shell(script, timeout=30, helpers=None):
    return (helpers or HelperPrograms()).output("sh", "-c", script, package="dash", timeout=timeout)


def has_ended(pid):
    try:
        return ") Z " in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return True


def test_output_is_untranslated(monkeypatch):
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    assert shell("echo $LC_ALL; echo noise >&2") == b"C.UTF-8\n"


def test_a_missing_program_says_what_to_install():
    with pytest.raises(UnreadableError, match="Install its-package"):
        HelperPrograms().output("traynotify-no-such-program", package="its-package", timeout=30)


def test_a_failing_program_is_not_believed():
    with pytest.raises(UnreadableError, match="status 3"):
        shell("echo true; exit 3")


def test_endless_output_is_cut_off():
    with pytest.raises(ValueError, match="endless"):
        shell("yes")


@pytest.mark.parametrize("prelude", ["", "exec >&-;"], ids=["silent", "output closed"])
def test_a_hanging_program_is_ended_with_all_that_it_started(tmp_path, prelude):
    with pytest.raises(TimeoutError):
        shell(f"{prelude} sleep 600 & echo $$ $! >{tmp_path}/pids; wait", timeout=0.7)
    parent, child = (tmp_path / "pids").read_text().split()
    assert not Path(f"/proc/{parent}").exists()
    eventually(lambda: has_ended(child))


def test_closing_ends_a_running_program(tmp_path):
    helpers = HelperPrograms()

    def close_once_started():
        eventually((tmp_path / "started").exists)
        helpers.close()

    threading.Thread(target=close_once_started).start()
    with pytest.raises(UnreadableError):
        shell(f"touch {tmp_path}/started; sleep 600", helpers=helpers)
