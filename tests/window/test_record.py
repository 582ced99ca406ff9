"""The pages show one record, which the running app gives each of them in one query."""

import html
import re

import pytest

from tests.app.bench import Bench
from tests.running import write_settings
from traynotify.app.client import call
from traynotify.app.commands import Request
from traynotify.app.commands.answering import Pause, Quiet
from traynotify.app.commands.day import Day, Mark
from traynotify.app.commands.page import AnyPage
from traynotify.app.commands.status import Status
from traynotify.app.service import Service
from traynotify.core.errors import UserError
from traynotify.features.breaks import guide
from traynotify.features.breaks.commands import Break
from traynotify.features.water.commands import AddDrink
from traynotify.store.channel import transport


@pytest.fixture
def start(monkeypatch, home):
    """The app, from that time on Monday 2 March."""

    def start(time, **reminders):
        write_settings(home, {"reminders": reminders})
        bench = Bench(monkeypatch, time)
        bench.serve_commands(monkeypatch)
        return bench

    return start


def timeline(visitor):
    table = visitor.get("/today").markup.split('id="day-table"')[-1].split("</table>")[0]
    rows = re.findall(r'<th scope="row">([^<]*)</th>\s*<td>([^<]*)', table)
    return [html.unescape(" ".join(row)) for row in rows]


def time_page(visitor, path, label):
    (link,) = [each for _, each in visitor.get(path).tags if each.get("aria-label") == label]
    return link["href"]


def answers(day):
    return [(each["state"], (each["answered_at"] or "")[5:16]) for each in call(Day(day=day)).data]


def test_a_dose_that_was_missed_on_an_earlier_day_is_not_on_todays_timeline(visitor, start):
    bench = start("19:00", pills={"at": "09:00, 20:00"})
    bench.suspend(44 * 3600)  # until Wednesday at 15:00
    assert [row for row in timeline(visitor) if "Pills" in row] == [
        "09:00 Pills at 09:00 · missed",
        "20:00 Pills at 20:00 · still to come",
    ]


@pytest.mark.parametrize(("leaves", "hours"), [("23:00", 9), ("05:00", 8)])
def test_the_night_is_no_break_and_lunch_is_one(visitor, start, leaves, hours):
    bench = start(leaves)
    bench.suspend(hours * 3600)
    bench.move(60)
    bench.suspend(1800)
    assert len([row for row in timeline(visitor) if row.endswith(" Break")]) == 1
    assert len(visitor.get("/today").marks("rect", "break")) == 1


def test_a_guided_break_is_drawn_while_it_lasts_and_afterwards(visitor, start, monkeypatch):
    monkeypatch.setattr(guide, "why_no_card", lambda: "There is no display.")
    bench = start("14:00")
    call(Break(words=["5m"]))
    assert len(visitor.get("/today").marks("rect", "break")) == 1
    bench.move(20)
    call(Break(words=["skip"]))
    bench.until("14:10")
    assert "14:00–14:00 Break · break ended: you skipped it" in timeline(visitor)
    assert len(visitor.get("/today").marks("rect", "break")) == 1


@pytest.mark.parametrize("silence", [Quiet(["on"]), Pause()], ids=["quiet", "pause"])
def test_the_top_card_says_all_that_tops_the_menu(visitor, start, silence):
    bench = start("12:00", pills={"at": "12:10", "important": True})
    bench.until("12:11")
    call(silence)
    said = call(Status()).text.splitlines()
    card = visitor.get("/today").markup.split('id="outlook"')[1].split("</ul>")[0]
    assert all(line in card for line in said[:2])
    assert isinstance(silence, Pause) or "Due now: Pills" in card


@pytest.mark.parametrize("period", ["week", "month"])
def test_a_dose_after_midnight_counts_for_the_evening_before(visitor, start, period):
    bench = start("12:00", pills={"at": "00:30"})
    bench.suspend({"week": 6, "month": 29}[period] * 86400)  # to the period's last day
    last, following = {"week": ("2026-03-08", "2026-03-09"), "month": ("2026-03-31", "2026-04-01")}[
        period
    ]
    bench.suspend(86400)
    call(Mark(reminder="pills", day=following, slot="00:30:00", answer="done"))
    assert "Pills" not in visitor.get(f"/history?by={period}").text
    earlier = visitor.get(f"/history?by={period}&back=1").text
    assert re.search(r"Missed Pills 0 1 0 \d", earlier)
    assert re.search(r"Snoozed Pills \d+ 1 0", earlier)
    assert "00:30 Pills done late" in visitor.get(f"/history/day/{last}").text


def test_the_real_time_of_a_dose_is_given_and_corrected_from_today(visitor, start):
    start("07:00", pills={"at": "08:00"}).until("13:00")
    path = time_page(visitor, "/today", "Done earlier: Pills, 08:00")
    assert "in the future" in visitor.submit(path, {"time": "14:00"}).errors["time"]
    assert "Check the date" in visitor.submit(path, {"date": "2025-03-02"}).errors["time"]
    assert "Your day" in visitor.submit(path, {}).text
    assert answers("2026-03-02") == [("done", "03-02T08:00")]
    assert "Nothing was changed" in visitor.submit(path, {}).text
    visitor.submit(time_page(visitor, "/today", "Change the time: Pills, 08:00"), {"time": "12:30"})
    assert answers("2026-03-02") == [("late", "03-02T12:30")]
    assert "12:30 Pills at 08:00 · done late, at 12:30" in timeline(visitor)
    assert len(visitor.get("/today").marks("circle", "done")) == 1


def test_a_dose_of_long_ago_is_marked_corrected_and_taken_back(visitor, start):
    bench = start("07:00", **{"a & b": {"at": "23:30"}})
    bench.suspend(86400)
    bench.suspend(60 * 86400)
    day, dose = (
        "/history/day/2026-03-02",
        {"reminder": "a & b", "day": "2026-03-02", "slot": "23:30:00"},
    )
    assert "Take back" in visitor.post(f"{day}/mark", dose, answer="done").text
    path = time_page(visitor, day, "Change the time: A & b, 23:30")
    visitor.submit(path, {"date": "2026-03-03", "time": "00:10"})
    assert answers("2026-03-02") == [("done", "03-03T00:10")]
    visitor.post(f"{day}/mark", dose, answer="undo")
    assert answers("2026-03-02") == [("missed", "")]


def test_a_long_intervals_answer_is_listed_and_corrected(visitor, start):
    start("12:00", plants={"every": "3d"})
    visitor.post("/today/answer", do="done", target="plants")
    path = time_page(visitor, "/today", "Change the time: Plants, 12:00")
    assert "Plants done at 09:00" in visitor.submit(path, {"time": "09:00"}).text
    assert [row for row in timeline(visitor) if "Plants" in row] == [
        "09:00 Plants at 12:00 · done at 09:00"
    ]
    assert "Missed Plants 1 0 0 0" in visitor.get("/history").text
    dose = {"reminder": "plants", "day": "2026-03-02", "slot": "12:00:00"}
    visitor.post("/today/mark", dose, answer="undo")
    assert "nothing was done" in visitor.get(path).text


@pytest.mark.parametrize(
    "path",
    [
        "/today",
        "/history?by=year",
        "/history/day/2026-01-05",
        "/checks",
        "/sync",
        "/calendar",
        "/sleep?back=4",
    ],
)
def test_a_page_asks_one_query_and_the_app_keeps_no_month_for_it(visitor, start, monkeypatch, path):
    call(AddDrink(at="2026-01-05 12:00"))
    history = start("12:00", pills={"at": "20:00"}).app.service.history
    before, asked, ask = history.opened(), [], transport.ask
    monkeypatch.setattr(transport, "ask", lambda *args: asked.append(args[1]) or ask(*args))
    monkeypatch.setattr(Service, "__init__", None)
    assert visitor.get(path).status == 200
    assert len([each for each in asked if b"version" not in each]) == 1
    assert history.opened() == before


def test_a_page_is_made_of_queries_alone(home):
    with pytest.raises(UserError, match="not a request"):
        call(AnyPage((Request.of(AddDrink(at="2026-01-05 12:00")),)))


def test_tomorrow_stays_tomorrow_across_the_start_of_summer_time(visitor, home, at):
    (home / "tasks").mkdir(parents=True)
    write_settings(home, {"zone": "Europe/Berlin", "tasks": {"folder": str(home / "tasks")}})
    at("2026-03-28 23:30")
    visitor.post("/checks/tasks", task="Bake", due="2026-03-29 09:00")
    assert "Bake 09:00 tomorrow" in visitor.get("/checks").text
