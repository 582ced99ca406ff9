"""The Calendar page, and the calendar in Today's timeline."""

import io
import threading
from concurrent.futures import ThreadPoolExecutor

from tests.features.calendar.conftest import no_proxy, serve  # noqa: F401
from tests.features.calendar.evolution_server import evolution  # noqa: F401
from tests.features.calendar.writing import calendar, event, hour
from tests.window.browsing import press, see

CONTENT = calendar(
    hour(":20260302T103000Z"), hour(":20260302T150000Z"), event("DTSTART;VALUE=DATE:20260303")
)


def upload(visitor, content=CONTENT, **more):
    return visitor.post("/calendar/add", name="work", file=(io.BytesIO(content), "a.ics"), **more)


def test_a_chosen_file_is_added_shown_left_and_deleted(visitor, at):
    text = upload(visitor, days_off="on").text
    assert "11:30–12:30 16:00–17:00 Tue, 3 Mar Day off" in text
    assert "In a meeting until 12:30" in text
    assert "In a meeting" not in visitor.post("/calendar/leave").text
    assert "In a meeting until 12:30" in visitor.post("/calendar/rejoin").text
    at("2026-03-03 09:00")
    text = visitor.post("/calendar/refresh").text
    assert ("is up to date" in text, "is a copy" in text) == (False, True)
    assert "Read once, at 12:00 on Mon 2026-03-02" in text
    assert "No calendar yet" in visitor.post("/calendar/remove", name="work").text


def test_days_that_were_never_worked_out_do_not_look_free(visitor, at):
    upload(visitor, calendar(hour(":20260302T150000Z", "RRULE:FREQ=DAILY")))
    at("2026-04-01 12:00")
    assert "No meeting" not in visitor.get("/calendar").text
    assert visitor.post("/calendar/refresh").text.count("17:00–18:00") == 7


def test_todays_timeline_has_meetings_and_days_off(visitor, at):
    upload(visitor, days_off="on")
    page = visitor.get("/today")
    assert len(page.marks("rect", "meeting")) == 2
    assert "16:00–17:00 Meeting" in page.text
    assert page.marks("rect", "band")
    at("2026-03-03 12:00")
    page = visitor.get("/today")
    assert ("Day off" in page.text, page.marks("rect", "band")) == (True, [])


def test_each_error_stands_beside_its_field(visitor, at, tmp_path):
    assert "not a calendar" in upload(visitor, b"words").errors["file"]
    assert "either" in visitor.post("/calendar/add", name="work").errors["address"]
    misplaced = visitor.post("/calendar/add", name="https://127.0.0.1/s3cr3t", address="s3cr3t")
    assert (list(misplaced.errors), "s3cr3t" in misplaced.markup) == (["name"], False)
    path = tmp_path / "work.ics"
    assert "no file" in visitor.post("/calendar/add", name="a", address=path).errors["address"]
    path.write_bytes(CONTENT)
    assert "Added" in visitor.post("/calendar/add", name="a", address=f'"{path}"').text


def test_a_file_of_some_mib_is_taken_from_the_browser(tab, at):
    content = calendar(hour(":20260302T150000Z", "DESCRIPTION:" + "words " * 400_000))
    tab.goto("/calendar")
    tab.fill("#field-name", "work")
    tab.set_input_files(
        "#field-file", {"name": "a.ics", "mimeType": "text/calendar", "buffer": content}
    )
    press(tab, "Add a calendar")
    see(tab, "16:00–17:00")


def test_an_http_address_is_fetched_only_after_a_yes_and_is_never_drawn(tab, at, serve):  # noqa: F811
    server = serve(lambda request: request.reply(200, CONTENT), "http")
    tab.goto("/calendar")
    tab.fill("[name=name]", "work")
    tab.fill("[name=address]", server.address)
    press(tab, "Add a calendar")
    see(tab, "not encrypted")
    assert server.requests == []
    tab.get_by_label("Use it anyway?").check()
    press(tab, "Add a calendar")
    see(tab, "Added the calendar work")
    assert (tab.input_value("[name=address]"), "s3cr3t" in tab.content()) == ("", False)


def test_a_meeting_is_left_from_today(tab, visitor, at):
    upload(visitor)
    tab.goto("/today")
    press(tab, "I'm not in this meeting")
    see(tab, "no longer wait")
    assert (tab.url.endswith("/today"), tab.locator("#leave").count()) == (True, 0)
    press(tab, "I'm in this meeting after all")
    see(tab, "wait for this meeting again")


def test_a_slow_server_holds_up_no_other_page_and_is_asked_once(visitor, at, serve):  # noqa: F811
    asked, may_answer = threading.Event(), threading.Event()

    def answer(request):
        asked.set()
        request.reply(200 if may_answer.wait(10) else 504, CONTENT)

    server = serve(answer)
    form = {"name": "work", "address": server.address, "once": "a"}
    with ThreadPoolExecutor() as pool:
        clicks = [pool.submit(visitor.post, "/calendar/add", **form) for _ in range(2)]
        assert asked.wait(10)
        assert "No calendar yet" in visitor.get("/calendar").text
        may_answer.set()
    assert all("16:00–17:00" in click.result().text for click in clicks)
    assert len(server.requests) == 1


def test_the_page_says_that_it_waits_for_a_slow_server(tab, at, serve):  # noqa: F811
    may_answer = threading.Event()
    server = serve(lambda request: request.reply(200 if may_answer.wait(20) else 504, CONTENT))
    tab.goto("/calendar")
    tab.fill("[name=name]", "work")
    tab.fill("[name=address]", server.address)
    tab.click("#add")
    see(tab, "can take a minute")
    may_answer.set()
    see(tab, "Added the calendar work")
    assert tab.get_by_text("can take a minute").count() == 0


def test_a_name_that_is_taken_needs_a_yes_and_days_can_then_be_unticked(tab, visitor, at, cli):
    upload(visitor, calendar(hour(":20260304T150000Z")))
    tab.goto("/calendar")
    tab.fill("#field-name", "Work")
    file = {"name": "a.ics", "mimeType": "text/calendar", "buffer": CONTENT}
    tab.set_input_files("#field-file", file)
    tab.check("#field-days_off")
    press(tab, "Add a calendar")
    see(tab, "There is a calendar work already")
    assert len(cli("calendar show --json").json["meetings"]) == 1
    tab.get_by_label("Replace it?").check()
    press(tab, "Add a calendar")
    see(tab, "Replaced the calendar")
    assert 0 < tab.get_by_text("Untick any").bounding_box()["y"] < tab.viewport_size["height"]
    tab.get_by_label("Tue, 3 Mar").uncheck()
    press(tab, "Save")
    see(tab, "No day off: Tue 2026-03-03")
    assert cli("calendar show --json").json["days_off"] == []


def test_the_page_says_what_does_not_count_or_apply(visitor, at, cli):
    upload(
        visitor,
        calendar(event("DTSTART:20260302T090000", "DTEND:20260302T170000", "RRULE:FREQ=DAILY")),
    )
    cli("config set calendar.ignore lunch")
    text = visitor.post("/calendar/refresh").text
    assert (text.count("09:00–17:00"), text.count("does not count: at over 4 hours")) == (7, 1)
    assert "Add the file again, so that your new words" in text


def test_a_long_event_stands_on_each_of_its_days(visitor, at):
    text = upload(visitor, calendar(event("DTSTART:20260301T090000", "DTEND:20260303T170000"))).text
    assert "00:00–00:00 Tue, 3 Mar No meeting 00:00–17:00 Wed" in text


def test_one_click_follows_the_computers_calendars(tab, at, evolution):  # noqa: F811
    evolution.start()
    evolution.put("system-calendar", hour(":20260302T150000Z"))
    tab.goto("/calendar")
    press(tab, "Follow this computer's calendars")
    see(tab, "16:00–17:00")
    assert tab.locator("#system").count() == 0
