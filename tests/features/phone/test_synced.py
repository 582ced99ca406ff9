"""Two homes, one folder, one phone."""

import json
from datetime import timedelta

import pytest

from tests.features.phone.servers import Phone, dose_at, in_seconds, settings_with
from tests.running import write_settings

DAY, AFTER = timedelta(days=1), timedelta(minutes=5)


@pytest.fixture
def folder(tmp_path):
    (path := tmp_path / "shared").mkdir()
    return path


@pytest.fixture
def pair(cli, tmp_path, folder, server, ntfy, monkeypatch):
    """Each computer is a function that runs a command there."""

    def computer(name):
        def run(*line):
            monkeypatch.setenv("TRAYNOTIFY_HOME", str(tmp_path / name))
            return cli(*line)

        return run

    def connected(**reminders):
        write_settings(tmp_path / "desk", settings_with(**reminders))
        desk, laptop = computer("desk"), computer("laptop")
        addresses = set()
        for each in (desk, laptop):
            assert each("sync join --yes", folder).code == 0
            addresses.add(each("phone connect --yes --json --server", server.url).json["subscribe"])
        (address,) = addresses
        assert desk("phone status").err == ""
        return desk, laptop, Phone(ntfy, address)

    return connected


def text_in(folder):
    return "".join(each.read_text("utf-8") for each in folder.rglob("*.json"))


def test_it_rings_once_and_either_computer_cancels(pair, server, folder):
    due = in_seconds(3600)
    desk, laptop, phone = pair(pills=dose_at(due))
    assert (phone.times(), len(server.messages)) == ([due + AFTER, due + DAY + AFTER], 2 * 2 + 2)
    assert (phone.topic in text_in(folder), "127.0.0.1" in text_in(folder)) == (True, False)

    before = {path: path.read_bytes() for path in folder.rglob("*.json")}
    assert laptop(f"day {due:%Y-%m-%d} --done pills --at {due:%H:%M}").code == 0
    for path in folder.rglob("*.json"):  # the answer has yet to reach the desk
        path.write_bytes(before[path]) if path in before else path.unlink()
    assert (
        desk(f"reminder add tea --phone --date {due + DAY:%Y-%m-%d} --at {due:%H:%M:%S}").code == 0
    )
    assert phone.times() == [due + DAY + AFTER] * 2


def test_either_computer_collects(pair, monkeypatch):
    due = in_seconds(-60)
    desk, laptop, phone = pair(pills=dose_at(due))
    phone.press_done(phone.waiting()[0])
    monkeypatch.setattr("traynotify.app.clock.utc_now", lambda: in_seconds(20))
    for each in (laptop, desk):
        assert [dose["state"] for dose in each(f"day {due:%Y-%m-%d} --json").json] == ["done"]


@pytest.mark.parametrize(
    "lines", [["phone disconnect"], ["sync leave", "phone disconnect"], ["erase --yes"]]
)
def test_only_the_last_to_go_cancels(pair, lines):
    desk, laptop, phone = pair(pills=dose_at(in_seconds(3600)))
    assert "Disconnect there too" in [laptop(line) for line in lines][-1].err
    assert len(phone.waiting()) == 2
    assert desk("phone disconnect").err == ""
    assert phone.waiting() == []


def test_the_topics_wait_for_a_yes_and_name_no_server(
    cli, connect, server, folder, home, monkeypatch
):
    phone = connect()
    assert cli("sync join --yes", folder).code == 0
    assert "do not share one connection" in cli("phone status").err
    assert cli("phone connect --server", server.url).refused("--yes")
    assert json.loads((home / "phone.json").read_text())["key"] not in text_in(folder)
    assert connect().topic in text_in(folder)

    monkeypatch.setenv("TRAYNOTIFY_HOME", str(home.with_name("laptop")))
    assert cli("sync join --yes", folder).code == 0
    assert "Another of your computers" in cli("phone status").out
    assert cli("phone connect --yes --server", f"{server.url}/other").refused("different server")
    assert connect().address == phone.address
