"""The LaunchAgent: a real file, with launchd and Login Items faked."""

import os
import plistlib
import shlex
import sys

import pytest

from tests.desktop.autostart_contract import AutostartContract, run_from
from traynotify.core.errors import UserError

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")
LABEL = "local.traynotify.app"


class TestMacAutostart(AutostartContract):
    @pytest.fixture
    def agent(self, tmp_path):
        return tmp_path / "Library" / "LaunchAgents" / f"{LABEL}.plist"

    @pytest.fixture
    def autostart(self, mac, tmp_path, monkeypatch):
        from traynotify.desktop.macos import autostart

        monkeypatch.setenv("HOME", str(tmp_path))
        monkeypatch.setattr(autostart, "LAUNCHD_OVERRIDES", tmp_path)
        monkeypatch.setattr(autostart, "LAUNCHCTL", str(tmp_path / "launchctl"))
        autostart._app_service.cache_clear()
        return autostart.MacAutostart()

    @pytest.fixture(params=["launchctl", "in the agent"])
    def switch_off(self, request, agent, tmp_path):
        overrides = tmp_path / f"disabled.{os.getuid()}.plist"
        wanted = f"enable gui/{os.getuid()}/{LABEL}"
        launchctl = tmp_path / "launchctl"
        launchctl.write_text(
            f'#!/bin/sh\n[ "$*" = "{wanted}" ] && rm {shlex.quote(str(overrides))}'
        )
        launchctl.chmod(0o755)
        if request.param == "launchctl":
            return lambda: overrides.write_bytes(plistlib.dumps({LABEL: True}))
        return lambda: agent.write_bytes(plistlib.dumps({"Disabled": True}))

    def test_the_agent_starts_the_app_once_and_unthrottled(
        self, autostart, agent, tmp_path, monkeypatch
    ):
        program = run_from(monkeypatch, tmp_path / "Zoë <测试>.app", "traynotify")
        monkeypatch.setattr(sys, "frozen", True, raising=False)
        autostart.enable()
        content = plistlib.loads(agent.read_bytes())
        assert content["ProgramArguments"] == [str(program), "--at-login"]
        assert (content["Label"], content["ProcessType"]) == (LABEL, "Interactive")
        assert content["RunAtLoad"]
        assert "KeepAlive" not in content
        assert agent.stat().st_mode & 0o777 == 0o644

    def test_only_the_user_can_undo_the_switch_in_login_items(self, autostart, mac):
        mac.login_items_status = 2
        with pytest.raises(UserError, match="Login Items"):
            autostart.enable()
        assert autostart.status().state == "disabled"
        mac.login_items_status = 1
        assert autostart.status().state == "on"

    @pytest.mark.parametrize("folder", ["Documents", "Desktop", "Downloads"])
    def test_a_clone_that_launchd_may_not_read(self, autostart, tmp_path, monkeypatch, folder):
        autostart.enable()
        monkeypatch.setattr("traynotify.desktop.launch.ROOT", tmp_path / folder / "traynotify")
        assert (autostart.status().state, autostart.status().starts_nothing) == ("stale", True)
        with pytest.raises(UserError, match=f"from reading .*{folder}. Move"):
            autostart.enable()

    def test_a_macos_with_no_such_switch_is_fine(self, autostart, mac):
        mac.broken.add("SMAppService")
        autostart.enable()
        assert autostart.status().state == "on"

    def test_a_broken_agent_is_stale(self, autostart, agent):
        autostart.enable()
        agent.write_bytes(agent.read_bytes()[:200])
        assert autostart.status().state == "stale"

    @pytest.mark.parametrize("place", ["/Volumes/gone", "/private/var/AppTranslocation/1/d"])
    def test_an_app_in_a_temporary_place_is_refused(self, autostart, monkeypatch, place):
        monkeypatch.setattr(sys, "executable", f"{place}/traynotify.app/Contents/MacOS/traynotify")
        monkeypatch.setattr(sys, "frozen", True, raising=False)
        with pytest.raises(UserError, match="Drag it to Applications"):
            autostart.enable()
