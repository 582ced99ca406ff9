"""The window's page, and each computer's share in History."""

from datetime import date

from tests.window.visitor import ACCESS, Visitor
from traynotify.app.client import open_files
from traynotify.store.history.facts import ScreenDay
from traynotify.window.app import create_app


def test_joining_asks_first_and_leaving_keeps_the_shares(world, desk, laptop):
    for computer, hours in ((laptop, 1), (desk, 3)):
        computer.do("status")
        with (history := open_files(may_write=True).history).writing():
            history.add_screen_time(date(2026, 3, 2), ScreenDay(hours * 3600))
    laptop.join()
    desk.enter()
    visitor = Visitor(create_app(ACCESS))
    assert "Join a folder" in visitor.get("/settings").text
    assert "no folder" in visitor.submit("/sync", {"folder": f"{desk.folder}/x"}).errors["folder"]

    asked = visitor.submit("/sync", {"folder": str(desk.folder)})
    (yes,) = (each["value"] for _tag, each in asked.tags if each.get("name") == "agreed")
    assert "diary goes there" in visitor.post("/sync", asked.values, agreed=yes, diary="on").text
    assert not desk.inside.exists()  # that yes was for other terms

    assert "now synced" in visitor.post("/sync", asked.values, agreed=yes).text
    world.carry()
    assert "laptop was last heard from" in visitor.get("/sync").text
    assert "no longer synced" in visitor.post("/sync/leave").text
    assert "This computer 3 hours 75% laptop 1 hour 25%" in visitor.get("/history").text
