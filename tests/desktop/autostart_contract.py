"""What every Autostart promises. Subclass it, and give it an `autostart` and a `switch_off`."""

import os
import shutil
import sys

import pytest

from traynotify.core.errors import UserError
from traynotify.desktop.autostart import AutostartState


def run_from(monkeypatch, folder, name="python"):
    """Pretend that this copy's program is in `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).touch()
    monkeypatch.setattr(sys, "executable", str(folder / name))
    return folder / name


class AutostartContract:
    @pytest.fixture(autouse=True)
    def installed(self, tmp_path, monkeypatch):
        (tmp_path / "site" / "traynotify-1.dist-info").mkdir(parents=True)
        monkeypatch.setattr("site.getsitepackages", lambda: [str(tmp_path / "site")])
        monkeypatch.setattr("site.getusersitepackages", lambda: os.devnull)

    def test_it_is_off_until_asked_and_each_switch_can_be_repeated(self, autostart):
        assert autostart.status().state is AutostartState.OFF
        for switch, state in [(autostart.enable, "on"), (autostart.disable, "off")]:
            for _ in range(2):
                switch()
                status = autostart.status()
                assert (status.state, status.problem) == (state, "")
                assert "traynotify" in status.location

    def test_a_moved_copy_is_stale_until_switched_on_again(self, autostart, tmp_path, monkeypatch):
        old = run_from(monkeypatch, tmp_path / "Zoë 测试 100% $x & y")
        autostart.enable()
        assert autostart.status().state is AutostartState.ON
        run_from(monkeypatch, tmp_path / "new")
        assert autostart.status().state is AutostartState.STALE
        assert f"{old}, not this copy" in autostart.status().problem
        shutil.rmtree(old.parent)
        assert f"{old}, which is gone" in autostart.status().problem
        autostart.enable()
        assert autostart.status().state is AutostartState.ON

    def test_another_name_for_the_same_python_is_this_copy(self, autostart, tmp_path, monkeypatch):
        run_from(monkeypatch, tmp_path / "bin", "python")
        autostart.enable()
        run_from(monkeypatch, tmp_path / "bin", "python3")
        assert autostart.status().state is AutostartState.ON

    def test_the_systems_own_switch_is_seen_and_can_be_undone(self, autostart, switch_off):
        autostart.enable()
        switch_off()
        assert autostart.status().state is AutostartState.DISABLED
        assert "switched off" in autostart.status().problem
        autostart.enable()
        assert autostart.status().state is AutostartState.ON

    def test_a_clone_that_is_not_installed_is_refused(self, autostart, tmp_path):
        shutil.rmtree(tmp_path / "site")
        with pytest.raises(UserError, match="not installed"):
            autostart.enable()
        assert autostart.status().state is AutostartState.OFF
