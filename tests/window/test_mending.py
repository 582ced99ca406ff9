"""Troubles that the window offers to mend, or has to name."""

import sys

import pytest

from tests.running import without_desktop
from tests.window.visitor import choose


def test_settings_are_restored_and_copies_merged_by_a_click(tab, cli, home):
    cli("config set snooze 7m")
    cli("drink")
    drink = '{"at": "2026-03-02T09:00:00Z", "day": "2026-03-02", "ml": 111}'
    (home / "history" / "2026-03 (conflicted copy).json").write_text(f'{{"drinks": [{drink}]}}')
    (home / "settings.json").unlink()
    tab.goto("/history")
    assert "`traynotify" not in tab.inner_text("#banners")
    tab.get_by_role("button", name="Restore my settings").click()
    tab.get_by_text("Your settings are back.").wait_for()
    tab.get_by_role("button", name="Merge the copies").click()
    tab.get_by_text("Drinks added: 1").wait_for()
    assert "7m" in (home / "settings.json").read_text()
    assert tab.url.endswith("/history")


@pytest.mark.parametrize("name", ["2020-01.json", "2020-01.json.damaged-1"])
def test_what_an_export_lacks_is_named_before_erasing_and_after_a_download(visitor, home, name):
    (home / "history").mkdir(parents=True)
    (home / "history" / name).write_text("{")
    assert f"{name} is " in visitor.get("/history/erase").text
    visitor.get("/history/export.json")
    assert (
        f"The export is incomplete. {home / 'history' / name} is " in visitor.get("/history").text
    )


def test_a_problem_names_no_key(visitor, tmp_path):
    choose({"tasks.folder": str(tmp_path / "gone")})
    text = visitor.get("/checks").text
    assert "gone is not there" in text
    assert "tasks.folder" not in text


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a desktop")
def test_the_app_is_started_from_the_window(visitor, monkeypatch, cli):
    monkeypatch.setattr("os.environ", without_desktop())
    assert "Start traynotify" in visitor.get("/sleep").text
    try:
        assert "is not running" not in visitor.post("/mend/start", page="sleep").text
    finally:
        cli("quit")
