"""The inputs from which the fuzzer starts, for each of its targets."""

import json
from datetime import timedelta
from functools import cache
from pathlib import Path

import msgspec

from tests.faults import parsers
from tests.faults.parsers import CARD, NOW, SETTINGS, ZONE
from traynotify.core.simulation import scenario

MONTH = {
    "drinks": [{"at": "2026-03-01T09:00:00+01:00", "day": "2026-03-01", "ml": 111, "id": "a1"}],
    "answers": {"2026-03-02": {"water": {"shown": 7, "done": 1}}},
    "nights": {"2026-03-01": {"goodnight": "2026-03-01T23:00:00+01:00", "rested": 4}},
    "screen": {"2026-03-01": {"seconds": 7200, "longest_seconds": 3000, "breaks": 2}},
    "occurrences": [
        {"reminder": "pill", "day": "2026-03-01", "due": "2026-03-01T08:00:00Z", "state": "done"}
    ],
}


@cache
def _lived_in_state():
    timeline = (
        "20:00 start",
        "20:01 shift start 1:00 23:00",
        "21:00 snooze eyes",
        "21:30 pause 2h",
    )
    player = scenario.Player(SETTINGS, ZONE, NOW - timedelta(hours=4))
    for line in (*timeline, "21:31 skip", "21:32 quiet on", "21:40 idle", "22:00 end"):
        player.take(scenario.parse_step(line))
    saved = msgspec.to_builtins(player.engine.context.state)
    return json.dumps({"version": 2, "saved_at": NOW.isoformat(), **saved}, separators=(",", ":"))


def _requests(*pairs):
    return [json.dumps({"command": name, "args": args}) for name, args in pairs]


TARGETS = {
    parsers.durations: ["1h30m", "1.5 hours and 2 s", "1:30", "2 weeks, 1 day"],
    parsers.hours: [
        "mon-fri 9-12, 1-5pm; sat 22:00-02:00",
        "2026-03-02 23:10+01:00",
        "noon",
        "weekdays",
    ],
    parsers.amounts: ["1,500 ml", "1½ cups", "half a glass", "12 fl oz"],
    parsers.typed_values: [
        "reminders.a.at 08:00, 2pm and 20:30",
        "reminders.a.repeat every second tuesday",
        'reminders.a {"every": "1:30", "hours": {"mon": ["9-5"]}}',
        "hours mon-fri 9-5; sat 22:00-04:00",
        "sleep.bedtime 11:00",
        "snooze 1.30 h",
        "water.glass 32",
    ],
    parsers.form_fields: [
        "snooze\n1,5\nminute",
        "water.goal\n8\nglasses",
        "sleep.bedtime\n23:00",
        "hours.mon\n09:00\n12:00\n22:00\n02:00",
        "days_off\n2026-12-27\n2027-01-03",
        "reminders.pill.at\n08:00\n20:00",
        "reminders.pill.date\n2026-03-03",
        "reminders.pill.repeat\nperiod\n2\nweek\n1\n0",
        "reminders.pill.repeat\nweekday\n1\nweek\n2\n3",
        "reminders.pill.repeat\nweekday\n1\nweek\n9\nx",
    ],
    parsers.conditions: [
        "> 80%\n81",
        '.a.b[1] >= 2e3 && .s contains "x" || changed\nx',
        ".s != ok\n1e9",
    ],
    parsers.templates: ["{{output}} of {{ .a.b[0] }} {{nope}}\nhello", "{{.a}} {{.n}}\n"],
    parsers.calendars: [
        (Path(__file__).parents[1] / "features/calendar/sample.ics").read_text("utf-8")
    ],
    parsers.heartbeat: [
        "x-a: &a {timeout: 5s}\nhealth:\n- name: a\n  <<: *a\n  command: >-\n    df\n  warn: '> 8'\n"
        "  at: [9:00]\n  env: {A: b}\n  cache: c\n  summary: '{{output}}'\n  precheck: {command: x, when: changed}\n"
        "settings:\n  every: 30m\n  hours: 9-17\n  days: [mon]\n  output: off\n  route: phone\n"
    ],
    parsers.tasks: [
        "0# 2026-03-02\n- [ ] a @due:2026-03-02 9:30\n  - [x] b\n    note\n```\n- [ ] c\n```\n<!-- d -->\n",
        "0> 1. [/] a 📅 2026-03-02 🔁 every day\n- [x] b due:2026-03-02\n\n\t- [-] c @due(2026-03-02)\n",
        "0- TODO a\n  DEADLINE: <2026-03-02 Mon 9:30 .+1w>\n* DONE b [due:: 2026-03-02]\n",
        "2- **2026-03-29 9:00** - a @id:1\n  note\n1. 2026-03-30: b @due:9:00\n",
        "1* [x] a @done:09:30\r\n1. [ ] b @due:5pm\r\n",
        "2# Soon\n- 2026-03-29 | a | [work] @time:9:00-10:00\n- [x] 2026/3/9 | b\n## DONE\n- 2026-03-01 | c\n",
        '3{"tasks": [{"id": "a", "title": "a", "status": "RUNNING", "eta": "03-29", "updated": "2026-03-01T10:00Z",'
        ' "created": "2026-02-01", "history": [{"time": "2026-03-01", "progress": "5%"}]}, // b\n'
        '{"title": "b", "status": "DONE"},]}',
    ],
    parsers.imports: [
        json.dumps({"version": 1, "settings": {"snooze": "5m"}, **MONTH}),
        (Path(__file__).parents[1] / "cases/brought-along/sleep-records.json").read_text(),
    ],
    parsers.facts: [
        (Path(__file__).parents[1] / "formats/history_v2/2026-03.0123abcd.json").read_text()
    ],
    parsers.months: [json.dumps(MONTH), json.dumps(MONTH)[:-30]],
    parsers.copy_names: [
        "2026-03.sync-conflict-20260302-101500-A.json",
        "a (Konflikt).md",
        "2026-03 2.json",
    ],
    parsers.scenarios: [
        "2026-03-28 09:00 start\n9:46 snooze water 5m\n10:00 lock\n11:00 unlock\n11:01 clock 10:00\n12:00 end",
        "20:00 start\n20:01 shift start 1:00 23:00 30\n20:02 shift advance\n23:00 goodnight\n7:00 morning",
        "9:00 start\n9:01 set reminders.eyes.every 1h\n9:02 zone Asia/Tokyo\n17:00 dnd on\n17:01 crash",
        "9:00 start\n9:01 pause 1h\n9:02 resume\n9:03 drink 1 l\n9:04 skip 2026-03-29\n9:05 remind\n9:06 done",
    ],
    parsers.loose_json: [
        '{"a": [1, 2.5e3, null,], /* b */ "c": "\\u00e9\\"", # d\n}',
        '{"a": {"b": true}}',
    ],
    parsers.settings: [
        json.dumps(SETTINGS),
        '{"reminders": {"a": {"every": 5, "hours": "9-17"}}, "language": "de"}',
    ],
    parsers.phone_replies: [
        '{"id":"a","time":1774700000,"event":"message","sequence_id":"@ID","message":"@DONE"}\n'
        '{"id":"b","time":1774700009,"event":"message_delete","sequence_id":"c","title":"d"}\n'
    ],
    parsers.shared_folder: [
        json.dumps(json.loads(CARD.read_text().replace("03-02T08", "03-28T22"))),
        CARD.with_name("2026-03.0123abcd.json").read_text(),
    ],
    parsers.state: [_lived_in_state()],
    parsers.channel: _requests(
        ("status", {}),
        ("why", {}),
        ("drink", {"words": ["330"]}),
        ("snooze", {"words": ["water", "5m"]}),
        ("config.get", {"key": "hold.limit"}),
        ("config.set", {"changes": {"reminders.a.every": "5m", "hours": {"mon": "9-5pm"}}}),
        ("reminder.add", {"name": "a", "values": {"at": "9:00"}}),
        (
            "sleep.edit",
            {
                "night": "2026-03-02",
                "goodnight": "23:00",
                "morning": "2026-03-03 7:00",
                "rested": 3,
            },
        ),
        ("sleep.morning", {"at": "2026-03-28 07:00+01:00", "latency": "10", "awake": 5}),
        ("sleep.goodnight", {"at": "22:00"}),
        ("button", {"names": ["water"], "answer": "done"}),
    ),
}
