"""The window's page."""

import re

from tests.features.phone.servers import Phone
from tests.window.visitor import ACCESS, Visitor
from traynotify.window.app import create_app


def test_connecting_testing_and_disconnecting(server, ntfy, home):
    visitor = Visitor(create_app(ACCESS))
    assert "Connect a phone" in visitor.get("/settings").text
    assert (
        "not a server" in visitor.submit("/phone", {"server": "ftp://127.0.0.1"}).errors["server"]
    )
    asked = visitor.submit("/phone", {"server": server.url})
    assert ("will learn your network address" in asked.text, server.requests) == (True, [])

    (yes,) = (each["value"] for _tag, each in asked.tags if each.get("name") == "agreed")
    shown = visitor.post("/phone", asked.values, agreed=yes)
    phone = Phone(ntfy, re.search(rf"{server.url}/\w+", shown.markup)[0])
    assert shown.marks("svg", "segno")
    assert phone.topic not in visitor.get("/phone").markup
    assert "was sent" in visitor.post("/phone/test").text
    assert len(phone.arrived()) == 1
    server.fault = 429
    assert "no more messages" in visitor.post("/phone/test").text
    server.fault = None
    assert "No phone is connected" in visitor.post("/phone/disconnect").text
    assert not list(home.glob("phone*"))
