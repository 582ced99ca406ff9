"""Two real apps, through two real Syncthing instances that know only each other, on loopback."""

import os
import socket
import subprocess
from datetime import datetime

import pytest

from tests import needs
from tests.features.sync.conftest import World
from tests.real_desktop.waiting import until
from tests.running import write_settings

CONFIG = """<configuration version="36">
  <folder id="t" path="{folder}" type="sendreceive" fsWatcherEnabled="true" fsWatcherDelayS="1">
    {members}<maxConflicts>10</maxConflicts><minDiskFree unit="%">0</minDiskFree>
  </folder>
  {devices}
  <gui enabled="false"/>
  <options>
    <listenAddress>tcp://127.0.0.1:{port}</listenAddress>
    <globalAnnounceEnabled>false</globalAnnounceEnabled>
    <localAnnounceEnabled>false</localAnnounceEnabled>
    <relaysEnabled>false</relaysEnabled>
    <natEnabled>false</natEnabled>
    <stunKeepaliveStartS>0</stunKeepaliveStartS>
    <urAccepted>-1</urAccepted>
    <crashReportingEnabled>false</crashReportingEnabled>
    <autoUpgradeIntervalH>0</autoUpgradeIntervalH>
    <startBrowser>false</startBrowser>
    <reconnectionIntervalS>5</reconnectionIntervalS>
    <minHomeDiskFree unit="%">0</minHomeDiskFree>
  </options>
</configuration>"""


class Syncthing:
    def __init__(self, computer):
        self._folder, self._home = computer.folder, computer.home.with_suffix(".syncthing")
        self._process = None
        (self._folder / ".stfolder").mkdir()
        self._ask("generate", "--no-default-folder", "--skip-port-probing")
        self.id = self._ask("serve", "--device-id").strip()
        with socket.socket() as spare:
            spare.bind(("127.0.0.1", 0))
            self.port = spare.getsockname()[1]

    def _ask(self, *words):
        command = ["syncthing", *words, f"--home={self._home}"]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def pair(self, both):
        device = '<device id="{0.id}"><address>tcp://127.0.0.1:{0.port}</address></device>'
        config = CONFIG.format(
            folder=self._folder,
            port=self.port,
            members="".join(f'<device id="{each.id}"/>' for each in both),
            devices="".join(map(device.format, both)),
        )
        (self._home / "config.xml").write_text(config)

    def start(self):
        options = "--no-browser", "--no-restart", "--no-upgrade", f"--home={self._home}"
        alone = os.environ | {"STMONITORED": "1", "STNOUPGRADE": "1"}  # so it is one process
        self._process = subprocess.Popen(
            ["syncthing", "serve", *options], env=alone, stdout=subprocess.DEVNULL
        )

    def stop(self):
        if self._process:
            self._process.terminate()
            self._process.wait(30)


@pytest.fixture
def syncthings(tmp_path, monkeypatch, cli):
    needs.programs("syncthing")
    world = World(tmp_path, monkeypatch, cli, at=lambda _reading: None)
    both = [Syncthing(world.add(name)) for name in ("desk", "laptop")]
    try:
        for each in both:
            each.pair(both)
            each.start()
        yield world.computers, both
    finally:
        for each in both:
            each.stop()


def test_one_day_through_syncthing(syncthings, launch):
    (desk, laptop), (_, laptops) = syncthings
    pills, apps = {"at": f"{datetime.now():%H:%M}"}, []
    for computer in (desk, laptop):
        write_settings(computer.home, {"hold": {"delay": "1s"}, "reminders": {"pills": pills}})
        computer.enter()
        apps.append(launch().ready())
        computer.join()
    for app in apps:
        app.line("Pills")

    def is_on_screen():
        """A command would wake the app, which has to hear of the file by itself."""
        return '"on_screen": true' in (laptop.home / "state.json").read_text()

    until(is_on_screen, "the pop-up on the laptop")
    desk.do("done pills")
    until(lambda: not is_on_screen(), "the pop-up to leave the laptop")
    assert "pills done" in laptop.doses()

    laptops.stop()
    desk.do("drink 100", "config set snooze 5m", "reminder edit pills --message Iron")
    laptop.do("drink 200", "config set snooze 6m", "reminder add eyes")
    laptops.start()

    def is_alike():
        return desk.get() == laptop.get() and desk.drinks() == laptop.drinks()

    until(is_alike, "the edits to arrive")
    assert (desk.drinks(), desk.get("snooze")) == ([100, 200], "6m")
    assert set(desk.get("reminders")) == {"water", "pills", "eyes"}
    assert laptop.get("reminders.pills.message")
    assert list(desk.home.parent.rglob("*conflict*")) == []
