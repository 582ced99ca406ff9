"""A backup is whole: export, erase and import, beside the running app and without it."""

import csv
import io
import json
import random
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest
from msgspec.structs import asdict

from tests.app.bench import Bench
from tests.running import write_settings
from traynotify.app.client import open_files
from traynotify.app.commands.report import sum_up
from traynotify.app.transfer import archive, table
from traynotify.core import restoring
from traynotify.core.state import State
from traynotify.features.forwarding.topics import SLEEP, report_sections
from traynotify.store.history.plain import Plain

OUTPUTS = (
    *("status", "day", "day 2026-03-02", "drinks", "report", "report --week"),
    *("timer list", "reminder list", "calendar list", "calendar show", "sleep week", "tasks"),
    *("config get", "preview", "why"),
)
USES = (
    *("drink", "drink 330", "drink --undo", "done water", "snooze water", "done plants"),
    *("snooze plants 3h", "done pills", "snooze pills", "day --skip pills", "timer 13h tea"),
    *("timer 26h bread", "pause 5h", "pause", "resume", "quiet on", "quiet off", "sleep skip"),
    *("tasks add Read", "tasks done Read", "sleep edit 2026-03-01 --goodnight 23:00 --rested 4"),
)
CALENDAR = """BEGIN:VCALENDAR
BEGIN:VEVENT
UID:1
SUMMARY:Secret plans
DTSTART:20260302T150000Z
DTEND:20260302T153000Z
RRULE:FREQ=DAILY
END:VEVENT
END:VCALENDAR
"""
PILLS = {"reminders": {"pills": {"at": ["09:00", "20:00"], "important": True}}}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backup.json"


@pytest.fixture
def run_app(monkeypatch, home):
    def start(settings, at="08:50"):
        write_settings(home, settings)
        bench = Bench(monkeypatch, at)
        bench.serve_commands(monkeypatch)
        return bench

    return start


def jump(app, reading):
    """Quicker than living through every wake."""
    then = datetime.combine(app.now, datetime.strptime(reading, "%H:%M").time(), UTC)
    app.suspend((then - app.now).total_seconds())


def outputs(cli):
    found = {line: cli(f"{line} --json") for line in OUTPUTS}
    assert {line: each.err for line, each in found.items() if each.code in (1, 2)} == {}
    return {line: each.json for line, each in found.items()}


def export_and_erase(cli, file):
    assert cli("export -o", file).code == 0
    assert cli("erase --yes").code == 0


@pytest.mark.parametrize("seed", range(6))
def test_a_random_home_comes_back_beside_the_running_app(cli, run_app, tmp_path, file, seed):
    dice = random.Random(seed)
    (tmp_path / "tasks").mkdir()
    (tmp_path / "work.ics").write_text(CALENDAR)
    own = {"plants": {"every": "1d"}, "bins": {"at": "07:00", "repeat": "2 weeks", "days": "wed"}}
    app = run_app(
        {
            "reminders": PILLS["reminders"] | own,
            "tasks": {"folder": str(tmp_path / "tasks")},
            "sleep": {"bedtime": "23:00", "diary": True},
            "screen": {"log": True},
        }
    )
    assert cli("calendar add work", tmp_path / "work.ics").code == 0
    for hour in sorted(dice.sample(range(9, 20), 6)):
        jump(app, f"{hour}:{dice.randrange(60):02}")
        for line in dice.sample(USES, 4):
            assert cli(line).code in (0, 1), line
    jump(app, "20:00")
    app.until("20:07")
    before = outputs(cli)
    export_and_erase(cli, file)
    assert ("Secret" in file.read_text(), cli("day --json").json) == (False, [])
    app.popups.clear()
    assert cli("import", file).code == 0
    after = outputs(cli)
    # The pop-ups that erasing took away have come again, and `why` tells of that too.
    assert [each for each in before.pop("why") if each not in after["why"]] == []
    for line in before:
        assert after[line] == before[line], line
    is_due = any(each["state"] == "open" for each in before["day"])
    app.until("20:25")
    assert any("pills" in each.names for each in app.reminders) == is_due


def test_screen_time_is_in_it_to_the_second(cli, run_app):
    app = run_app({"screen": {"log": True}}, "10:00")
    app.move(40)
    assert cli("export").json["screen"]["2026-03-02"]["seconds"] in range(38, 41)


def test_a_missed_dose_can_be_marked_and_one_due_since_comes(cli, run_app, file):
    app = run_app(PILLS)
    jump(app, "19:50")
    export_and_erase(cli, file)
    app.until("20:10")
    app.popups.clear()
    cli("import", file)
    app.until("20:15")
    assert any("pills" in each.names for each in app.reminders)
    assert cli("day --done pills --at 9:00 --json").json[0]["state"] == "late"


def test_what_was_answered_since_stays_answered(cli, run_app, file):
    app = run_app(PILLS)
    cli("timer 10m tea")
    app.until("09:05")
    cli("export -o", file)
    for line in ("done pills", "done tea", "snooze water 2h", "pause 1h"):
        assert cli(line).code == 0
    before = cli("status --json").json, cli("day --json").json
    cli("import", file)
    assert (cli("status --json").json, cli("day --json").json) == before


def test_without_the_app_all_is_there_at_the_next_launch(cli, at, home, monkeypatch, file):
    write_settings(home, {"reminders": PILLS["reminders"] | {"plants": {"every": "3d"}}})
    app = Bench(monkeypatch, "08:50")
    app.until("09:05")
    app.app._end()
    for line in ("timer 2h tea", "snooze plants 5h", "quiet on"):
        assert cli(line).code == 0
    before = cli("status --json").json
    export_and_erase(cli, file)
    assert "Quiet mode is on" in cli("import", file).out
    assert cli("status --json").json == before
    plants = open_files().state.intervals["plants"]
    app.popups.clear()
    app.launch()
    app.until("09:15")
    assert [each.names for each in app.reminders] == [("pills",)]
    assert app.app.service.state.intervals["plants"] == plants


def test_an_old_backup_rings_pauses_and_misses_nothing(cli, run_app, file):
    app = run_app(PILLS)
    app.until("09:05")
    for line in ("timer 1h tea", "pause", "quiet on"):
        cli(line)
    export_and_erase(cli, file)
    app.suspend(40 * 24 * 3600 + 6 * 3600)
    app.popups.clear()
    cli("import", file)
    app.until("15:20")
    state = app.app.service.state
    assert (state.pause, state.quiet, state.timers) == (None, None, {})
    assert [each["state"] for each in cli("day --json").json] == ["coming"]
    assert [each for each in app.popups if each.names != ("water",)] == []


def test_a_backup_has_no_more_timers_than_a_user_may(cli, at, file):
    cli("timer 1h tea")
    document = cli("export").json
    tea = document["state"]["timers"]["tea"]
    document["state"]["timers"] = {f"check:{n}\n": tea for n in range(500)}
    file.write_text(json.dumps(document))
    cli("import", file)
    names = open_files().state.timers
    assert (len(names), any(":" in each or "\n" in each for each in names)) == (20, False)


def test_a_calendar_keeps_its_times_without_its_file(cli, at, tmp_path, file):
    (source := tmp_path / "work.ics").write_text(CALENDAR)
    cli("calendar add work", source)
    before = cli("calendar show --json").json
    export_and_erase(cli, file)
    source.unlink()
    assert "Added the calendar work" in cli("import", file).out
    assert cli("calendar show --json").json == before
    assert "calendar" not in cli("import", file).out


def test_what_no_backup_holds_is_named_and_is_no_failure(
    cli, at, home, tmp_path, monkeypatch, file
):
    monkeypatch.chdir(tmp_path)
    assert cli("check init").code == cli("check trust --yes").code == 0
    route = {"where": "ntfy", "send": ["alerts"], "when": "always", "added": "2026-03-01"}
    routes = {"routes": {"phone": route | {"address": "ntfy://hush"}}}
    (home / "routes.json").write_text(json.dumps(routes))
    exported = cli("export -o", file)
    cli("erase --yes")
    for result in (exported, cli("import", file)):
        assert (result.code, "phone" in result.err, "heartbeat.yaml" in result.err) == (
            0,
            True,
            True,
        )
    assert "hush" not in file.read_text()
    assert not (home / "trust.json").exists()
    assert not (home / "routes.json").exists()


def test_each_field_of_the_state_is_restored_or_left_out_on_purpose():
    restored = {
        *("running", "absence", "intervals", "clocks", "own_clocks", "timers", "missed"),
        "ignored_water",
        *("coaching", "pause", "quiet", "left_meetings", "last_popup", "last_popup_was_a_notice"),
        *("welcomed", "set_up", "asked_about_days", "offered_to_ignore"),
        *("has_used_timers", "has_used_breaks"),
    }
    assert set(State.__struct_fields__) == restored | set(restoring.NOT_KEPT)


def test_the_report_counts_doses_and_the_table_has_their_times(cli, run_app):
    app = run_app({"reminders": {"pills": {"at": ["09:00", "09:20", "09:30"], "late": "15m"}}})
    app.until("09:10")
    cli("done pills")
    cli("day --skip pills --at 9:20")
    app.until("09:50")
    assert cli("report --json").json["doses"] == {"done": 1, "skipped": 1, "missed": 1}
    files = open_files()
    forwarded = files.jobs.finish(
        sum_up(files, files.today, files.today, only=report_sections([SLEEP]))
    )
    assert ("1 missed" in cli("report").out, "missed" in forwarded.text) == (True, False)
    app.zone = ZoneInfo("Asia/Tokyo")
    rows = list(csv.DictReader(io.StringIO(cli("export --format csv").out)))
    answers = [row["answered_at"] for row in rows if row["type"] == "occurrence"]
    assert answers == ["2026-03-02T18:10:01+09:00"] * 2 + [""]
    assert {row["at"][-6:] for row in rows if row["at"]} == {"+09:00"}


def test_a_new_kind_of_record_gets_rows(at, monkeypatch):
    class WithMoods(Plain, kw_only=True):
        moods: dict = {}  # noqa: RUF012

    class Wider(archive.Archive, kw_only=True):
        moods: dict

    monkeypatch.setattr(table, "Plain", WithMoods)
    moods = {date(2026, 3, 2): {"at": datetime(2026, 3, 2, tzinfo=UTC)}}
    wider = Wider(**asdict(archive.gather(open_files()).archive), moods=moods)
    assert "moods,,,2026-03-02.at,2026-03-02T00:00:00+00:00" in table.as_csv(wider, UTC)
