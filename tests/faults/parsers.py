"""Each parser as a function from bytes. It may raise UserError, and nothing else.

What a parser accepts is then used as the app would, since a value can be read well and still
break what follows.
"""

import json
import os
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch
from zoneinfo import ZoneInfo

from tests.records import add_to
from traynotify.app import commands
from traynotify.app.loop.server import CommandServer
from traynotify.app.service import Service
from traynotify.app.transfer import archive, importing, table
from traynotify.app.view.menu import Menu
from traynotify.core import events
from traynotify.core.errors import UserError
from traynotify.core.hours import parse_hours
from traynotify.core.language import meaning, parsing
from traynotify.core.language.amounts import parse_amount
from traynotify.core.outlook import outlook
from traynotify.core.settings.reading import read_settings
from traynotify.core.simulation import scenario
from traynotify.core.simulation.playing import Simulation
from traynotify.core.state import new_state
from traynotify.desktop.autostart import AutostartState
from traynotify.features.calendar.model import Query
from traynotify.features.calendar.reading.reader import read_calendar
from traynotify.features.calendar.reading.stripping import only_times
from traynotify.features.checks.file.conditions import Sample, parse_condition
from traynotify.features.checks.file.reader import parse_heartbeat
from traynotify.features.checks.file.summaries import parse_template
from traynotify.features.phone import errands, ntfy
from traynotify.features.phone.connection import Connection
from traynotify.features.phone.plan import Ring, Target
from traynotify.features.sync.folder import read_card
from traynotify.features.sync.memory import Membership
from traynotify.features.sync.moments import latest_presence
from traynotify.features.sync.syncer import Syncer
from traynotify.features.tasks import checklist, edits, folder, lines, ongoing, upcoming
from traynotify.features.tasks.agenda import Moment, agenda
from traynotify.features.tasks.model import FILES, ONGOING, UPCOMING, Parsed
from traynotify.store.copies import original_of
from traynotify.store.encoding import decode
from traynotify.store.history.plain import DIFFERING
from traynotify.store.json_comments import with_comments_of
from traynotify.store.loose_json import parse_object
from traynotify.store.paths import find_folders
from traynotify.window.forms import fields

NOW = datetime(2026, 3, 28, 22, tzinfo=UTC)
ZONE = ZoneInfo("Europe/Berlin")
SETTINGS = {
    "hours": {"mon-fri": "9-12, 13-18", "sat": ["10-14"]},
    "zone": "Europe/Berlin",
    "sound": "a.wav",
    "hold": {"limit": "1h", "ignore": ["mpv"]},
    "reminders": {"eyes": {}, "pill": {"at": "9:30", "days": "mon-sun", "message": ["Now"]}},
    "water": {"goal": "2 l", "glass": "8 oz", "stop_before_bed": "1h", "day_starts": "4:00"},
    "sleep": {"bedtime": "23:00", "wake_time": "7:00", "diary": True, "check_in": True},
}
CARD = Path(__file__).parents[1] / "formats/sync_v1/folder/computer.0123abcd.json"
# These act outside the scratch folder, on a path or an address that the fuzzer would choose.
_REACH_OUTSIDE = (
    "sync.",
    "app.",
    "calendar.",
    "check.",
    "data.",
    "forward.",
    "tasks.",
    "report",
    "quit",
)


def _text(data):
    return data.decode(errors="surrogateescape")  # as a command line's words arrive


def durations(data):
    length = parsing.parse_duration(_text(data))
    if length < timedelta(1000):
        assert parsing.parse_duration(parsing.write_duration(length)) == length


def hours(data):
    for parse in (parsing.parse_time, parsing.parse_date, parsing.parse_days):
        with suppress(UserError):
            parse(_text(data))
    with suppress(UserError):
        parsing.parse_moment(_text(data), NOW, ZONE).astimezone(UTC)
    week = parse_hours(_text(data))
    assert all(span.start < span.end for span in week.spans(NOW, ZONE))
    week.next_morning(NOW, ZONE)


def amounts(data):
    assert parse_amount(_text(data)).in_ml(250) >= 0


def typed_values(data):
    """A key and a value, as `config set` gets them."""
    key, _, value = _text(data).partition(" ")
    meaning.for_setting(tuple(key.split(".")), value, lambda: "oz")


@cache
def _form_fields():
    every = fields.fields_of(read_settings(SETTINGS)[0])
    return {field.name: field for field in fields.by_day(every)}


def form_fields(data):
    """A field's name, and a line for each of its inputs."""
    name, *parts = data.decode(errors="replace").split("\n")
    if field := _form_fields().get(name):
        control = field.control
        control.read(parts + control.parts(field.value)[len(parts) : control.size])


def _with_sample(data):
    own, _, output = _text(data).partition("\n")
    return own, Sample(output, {"a": {"b": [1, 2.5, None]}, "n": 10**30, "s": output})


def conditions(data):
    text, sample = _with_sample(data)
    parse_condition(text).test(sample)


def templates(data):
    text, sample = _with_sample(data)
    template = parse_template(text)
    assert all(each in text for each in template.unknown)
    template.fill(sample)


def calendars(data):
    read_calendar(only_times(data, ""), Query(NOW.date(), 7, ZONE.key)).as_event()


def heartbeat(data):
    parse_heartbeat(data, Path("heartbeat.yaml"))


def tasks(data):
    """The first byte picks the file. No edit may lose a task that it was not about."""
    file, text = FILES[sum(data[:1]) % len(FILES)], decode(data[1:]).text
    before = folder.parse(file, text).tasks
    moment = Moment(NOW, ZONE, NOW.date(), NOW.time(), timedelta(3))
    agenda(before, {}, moment)
    if file != ONGOING and "<!--" in text:
        rows = lines.split(text)
        if any("-->" in rows[task.position] for task in before):
            return  # it can end a comment that was left open, and TaskFolder.change then refuses
    if file == ONGOING:
        added, finish = (
            ongoing.add(text, "new", None, NOW),
            lambda at: ongoing.with_status(text, at, "DONE", NOW),
        )
    elif file == UPCOMING:
        added, finish = (
            upcoming.add(text, "new", date(2026, 4, 1)),
            lambda at: upcoming.finish(text, at),
        )
    else:
        added, finish = checklist.add(text, "new"), lambda at: checklist.tick(text, at)
    assert len(folder.parse(file, added).tasks) >= len(before), "adding lost a task"
    for task in [each for each in before if not each.done][:2]:
        after = folder.parse(file, finish(task.position)).tasks
        assert len(after) == len(before), "finishing lost a task, or made one"
    done = [task for task in before if task.done]
    if leaving := done if file == ONGOING else edits.without_open_children(text, Parsed(before)):
        positions = [task.position for task in leaving]
        rest = (ongoing if file == ONGOING else lines).take_out(text, positions)[0]
        still_open = [task for task in folder.parse(file, rest).tasks if not task.done]
        assert len(still_open) == len(before) - len(done), "archiving changed the open tasks"


def _imported(data, name):
    """What is accepted can be stored and exported, and a second run adds nothing."""
    read = importing.parse_import(data, Path(name)).archive
    service = _service()
    add_to(service.history, read)
    assert not add_to(service.history, read).keys() - {DIFFERING}, "added twice"
    reopened = Service(service.folders, NOW, ZONE, may_write=False)
    taken = archive.gather(reopened)
    assert not taken.missing, "it wrote a month that does not open"
    table.as_csv(taken.archive, ZONE)
    importing.parse_import(archive.as_json(taken.archive), Path("export.json"))


def imports(data):
    _imported(data, "export.json")


def months(data):
    _imported(data, "2026-03.json.damaged-1")


def facts(data):
    _imported(data, "2026-03.0123abcd.json")


def copy_names(data):
    """Whatever `erase` takes for a copy starts like the file itself, and has its ending."""
    if original := original_of(name := _text(data), numbered_too=True):
        stem, _, ending = original.partition(".")
        assert (name.startswith(stem), f".{ending}" in name, name == original) == (1, 1, 0)


def scenarios(data):
    """A step on each line. Years of play are slow by right, so the dates stay near today."""
    timeline = _text(data).split("\n")
    for line in timeline:
        day = scenario.parse_step(line).day
        if day and abs(day - NOW.date()) > timedelta(3):
            return
    scenario.play({"settings": SETTINGS, "timeline": timeline[:12]}, ZONE, NOW)


def _parse_or_none(text):
    with suppress(UserError):
        return parse_object(text, "file.json")


def loose_json(data):
    """It agrees with the standard reader wherever that one has an answer in whole characters."""
    document = parse_object(text := decode(data).text, "file.json")
    json.dumps(document, ensure_ascii=False).encode()
    for new in (document, {"version": 2}):
        assert _parse_or_none(with_comments_of(text, json.dumps(new, indent=2))) == new
    with suppress(ValueError):
        assert document == json.loads(
            json.dumps(json.loads(data.decode()), ensure_ascii=False).encode()
        )


def settings(data):
    chosen = read_settings(parse_object(decode(data).text, "settings.json"))[0]
    simulation = Simulation(chosen, new_state(), ZONE, NOW)
    simulation.send(events.Start())
    simulation.run_until(NOW + timedelta(seconds=20))
    outlook(simulation.engine)


def phone_replies(data):
    """Every request gets this reply, and none is really made."""
    own = Connection("a" * 32, "b" * 32, "c" * 32, "http://127.0.0.1:9")
    target = Target("pill", NOW.date(), NOW.time())
    order = errands.Order([Ring(target, NOW, "a", "b", "c")], [], [target], [])
    with (
        patch.object(ntfy.web, "way_to", lambda _url: None),
        patch.object(ntfy.Ntfy, "_ask", lambda _self, how, *_: ntfy.read_reply(how, 200, data)),
    ):
        data = data.replace(b"@ID", ntfy.Ntfy(own).id_of(target).encode())
        data = data.replace(b"@DONE", ntfy.Ntfy(own).proof_of(target).encode())
        for answer in errands.collect(own, {target: NOW}, []):
            assert (answer.target, answer.at.astimezone(ZONE).year > 2000) == (target, True)
        errands.publish(own, order, datetime.now(UTC))
        errands.cancel_all(own)


def _service(state=None):
    """On files of its own, in the scratch folder that TRAYNOTIFY_HOME names."""
    folders = find_folders()
    assert os.environ["TRAYNOTIFY_HOME"]
    folders.config.mkdir(exist_ok=True)
    for path in [*folders.config.glob("*.json"), *folders.config.glob("*/*.json")]:
        path.unlink()
    folders.settings_file.write_text(json.dumps(SETTINGS))
    if state is not None:
        (folders.state / "state.json").write_bytes(state)
    return Service(folders, NOW, ZONE, may_write=False)


def _reply(service, request):
    try:
        return service.jobs.finish(commands.reply_to(request.as_command(), service))
    except UserError as error:
        return commands.Reply(error=error.problem)


def state(data):
    service = _service(data)
    service.send(events.Start())
    for hours_on in (0, 1, 30):
        service.now = NOW + timedelta(hours=hours_on)
        service.send(events.Tick())
        service.engine.wake_at()
    Menu(service).view(AutostartState.ON)
    for name in ("status", "sleep.plan.status", "sleep.schedule", "done"):
        _reply(service, commands.Request(name))
    service.save()


def shared_folder(data):
    """As another computer's card, and as its month. What is taken in is used, and passed on."""
    service, other = _service(), json.loads(CARD.read_text())
    (folder := service.folders.data / "shared").mkdir(exist_ok=True)
    (folder / "computer.0123abcd.json").write_bytes(
        json.dumps(other).encode() if b'"facts"' in data else data
    )
    (folder / "2026-03.0123abcd.json").write_bytes(data)
    service.send(events.Start(events.Signals(locked=True)))
    syncer = Syncer(service, Membership(str(folder), diary=True))
    for _round in range(2):
        service.jobs.finish(syncer.sync())
        assert not (syncer.failure)
        assert not (service.settings_file.problem)
    read_card(syncer.folder.card_path(service.history.computer), [])
    service.send(events.WasElsewhere(latest_presence(syncer.folder.read_cards([]).values(), NOW)))
    service.send(events.Sense(events.Signals()))
    service.send(events.Tick())
    service.engine.wake_at()
    Menu(service).view(AutostartState.ON)


def channel(data):
    """The app's own server, with a scheduler that runs each request at once."""

    def ask(request, respond, _is_waiting):
        if request.command.startswith(_REACH_OUTSIDE):
            return respond(commands.Reply())
        service = _service()
        respond(_reply(service, request))
        return service.save()

    reply = CommandServer(SimpleNamespace(ask=ask)).answer(data, lambda: True)
    assert b"\n" not in reply
    json.loads(reply)
