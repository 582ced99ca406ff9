"""What is a call and what is not, on real PulseAudio and PipeWire servers."""

import json
import os
import shutil
import sys

import pytest

from tests.desktop.test_presence_contract import eventually
from tests.real_desktop import situations
from traynotify.desktop.linux.sensors import camera, pipewire
from traynotify.desktop.linux.sensors.helpers import HelperPrograms
from traynotify.desktop.protocols import Sensor

pytestmark = pytest.mark.desktop

# parec cannot start corked or as a peak meter, so this asks libpulse itself for such a stream.
STREAM_WITH_FLAGS = """
import ctypes as c, struct, sys
pulse = c.CDLL("libpulse.so.0")
def call(name, *arguments):
    function = getattr(pulse, "pa_" + name)
    function.restype = c.c_void_p
    return c.c_void_p(function(*arguments))
flags, rate = map(int, sys.argv[1:])
loop = call("mainloop_new")
context = call("context_new", call("mainloop_get_api", loop), b"Flagged")
pulse.pa_context_connect(context, None, 1, None)
while pulse.pa_context_get_state(context) != 4:
    assert pulse.pa_mainloop_iterate(loop, 1, None) >= 0
stream = call("stream_new", context, b"stream", struct.pack("iIB3x", 5, rate, 1), None)
pulse.pa_stream_connect_record(stream, b"mic", None, flags)
pulse.pa_mainloop_run(loop, None)
"""
PLAIN, CORKED, PEAK_METER = 0, 0x1, 0x800


@pytest.fixture(params=["PulseAudio", "PipeWire", "PipeWire without pw-dump"])
def sound(request, desktop, monkeypatch):
    server = getattr(situations, request.param.split()[0])(desktop)
    server.source = "PipeWire" if request.param == "PipeWire" else "PulseAudio"
    if "without" in request.param:
        monkeypatch.setattr(pipewire, "installed", lambda _program: False)
    yield server
    server.stop()


def test_only_an_app_that_records_a_microphone_is_a_call(desktop, sound, sense):
    def flagged(flags, rate=8000):
        process = desktop.spawn(sys.executable, "-c", STREAM_WITH_FLAGS, str(flags), str(rate))
        eventually(lambda: f'id = "{process.pid}"' in sound.pactl("list", "source-outputs"))

    world = sense()
    sound.record("Recorder", "out.monitor")
    sound.record("Volume", "mic", "--property=application.id=org.PulseAudio.pavucontrol")
    sound.record("Denoiser", "mic", "--property=media.role=filter")
    flagged(CORKED)
    flagged(PEAK_METER, rate=25)
    assert sound.pactl("load-module", "module-remap-source", "master=mic", "source_name=clean")
    assert sound.pactl("load-module", "module-loopback", "source=mic", "sink=out")
    for master, name in [("out.monitor", "speakers"), ("speakers", "speakers_again")]:
        sound.pactl("load-module", "module-remap-source", f"master={master}", f"source_name={name}")
        eventually(lambda name=name: f"\t{name}\t" in sound.pactl("list", "short", "sources"))
        sound.record("Recorder", name)
    eventually(lambda: "\tclean\t" in sound.pactl("list", "short", "sources"))

    sound.record('Café "Talk"', "clean")
    reading = world.wait_for(Sensor.CALL, True)
    assert (reading.app, reading.device) == ('Café "Talk"', "microphone")
    assert reading.source == sound.source
    world.wait_for(Sensor.CALL, False, ignore=['CAFÉ "talk"'])
    world.wait_for(Sensor.CALL, False, ignore=["pacat"])  # its binary

    flagged(PLAIN)
    assert world.wait_for(Sensor.CALL, True, ignore=["pacat"]).app == "Flagged"


def test_a_screen_is_shared_while_an_app_other_than_the_task_bar_takes_its_cast(desktop, sense):
    server, world = situations.PipeWire(desktop), sense()
    server.watch_screen(server.offer_screen("preview"), "plasmashell")
    screen = server.offer_screen("screen")
    eventually(lambda: "On X11" in world.read(Sensor.SHARING).problem)  # where a no proves little
    meeting = server.watch_screen(screen, "Meet")
    assert world.wait_for(Sensor.SHARING, True).app == "Meet"
    world.wait_for(Sensor.CALL, False)
    world.wait_for(Sensor.SHARING, None, ignore=["meet"])
    situations.end(meeting)
    world.wait_for(Sensor.SHARING, None)
    server.stop()


def test_a_sound_server_is_picked_up_when_it_starts(desktop, sense):
    world = sense()
    assert "Install" in world.wait_for(Sensor.CALL, None).problem
    sound = situations.PulseAudio(desktop)
    world.wait_for(Sensor.CALL, False)
    sound.stop()


@pytest.fixture
def pretend(tmp_path, monkeypatch):
    """Leaves only programs of the test's own on the path; each prints the given text."""
    cat = shutil.which("cat")
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(program, text):
        (tmp_path / f"{program}.txt").write_text(text)
        (tmp_path / program).write_text(f"#!/bin/sh\n{cat} $0.txt\n")
        (tmp_path / program).chmod(0o755)

    return install


def test_a_missing_or_babbling_pactl_is_unknown(desktop, sense, pretend, monkeypatch, tmp_path):
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/native")
    world = sense()
    eventually(lambda: "Install pulseaudio-utils" in world.read(Sensor.CALL).problem)
    for nonsense in ("hello", "Source Output #1\n\tColour: red\n"):
        pretend("pactl", nonsense)
        eventually(lambda: "makes no sense" in world.read(Sensor.CALL).problem)


@pytest.mark.parametrize(("role", "devices"), [("Camera", ["camera"]), ("Screen", [])])
def test_a_camera_in_pipewire_is_a_call_and_a_shared_screen_is_not(pretend, role, devices):
    viewer = {"media.class": "Stream/Input/Video", "client.id": 4}
    graph = [
        {"id": 1, "info": {"props": {"media.class": "Video/Source", "media.role": role}}},
        {"id": 2, "info": {"state": "running", "props": viewer}},
        {"id": 3, "info": {"state": "active", "output-node-id": 1, "input-node-id": 2}},
        {"id": 4, "info": {"props": {"application.name": "Firefox"}}},
    ]
    later = [{"id": 9, "info": None}]
    pretend("pw-dump", "".join(json.dumps(part, indent=1) + "\n" for part in (graph, later)))
    findings = pipewire.Streams(pipewire.Server(HelperPrograms())).read(30) or []
    assert [(f.app, f.device) for f in findings] == [("Firefox", device) for device in devices]


def test_an_open_video_device_is_a_call_unless_pipewire_holds_it(desktop, tmp_path):
    def hold_open(binary):
        shutil.copy(shutil.which("sleep"), tmp_path / binary)
        process = desktop.spawn("sh", "-c", f"exec {tmp_path}/{binary} 600 <{tmp_path}/video0")
        eventually(lambda: os.readlink(f"/proc/{process.pid}/exe").endswith(binary))

    devices = camera.Devices(str(tmp_path))
    assert not devices.present()
    (tmp_path / "video0").touch()
    assert devices.present()
    hold_open("wireplumber")
    assert devices.read(30) == []
    hold_open("videochat")
    assert [(f.app, f.device) for f in devices.read(30)] == [("videochat", "camera")]
