"""Measure what traynotify costs while idle, beside a bare Python, and print a Markdown table.

    python -m tests.benchmarks.footprint [--peers] [--real-use] [NAME=COMMAND ...]

It starts a throw-away desktop, and runs one program at a time there, so they share no memory.
Figures cover a program's whole process tree. CPU time includes children that came and went; their
wake-ups are not counted, as Linux keeps no record of them. The first launch fills the caches and is
timed apart. Exits with 1 if traynotify is over its budget.
Needs what desktop.sh needs, and xdotool; --peers needs Debian's workrave, rsibreak and safeeyes,
the last with what it recommends: gir1.2-ayatanaappindicator3-0.1 and xprintidle.
"""

import argparse
import contextlib
import os
import re
import shlex
import signal
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

from tests.benchmarks.bytecode import keep_bytecode

SCRIPT = Path(__file__).parents[1] / "real_desktop" / "desktop.sh"
PROC = Path("/proc")
WATCHER = "org.kde.StatusNotifierWatcher"
PEERS = ("workrave", "safeeyes", "rsibreak")
BUDGET = {"PSS MiB": 22, "wake-ups/min": 3, "CPU ms/min": 2, "disk writes": 0}
BUDGET_IN_REAL_USE = {"PSS MiB": 28, "wake-ups/min": 6, "disk writes": 0}
APP = [sys.executable, "-m", "traynotify"]
CALENDAR = """BEGIN:VCALENDAR
BEGIN:VEVENT
UID:1
DTSTART:{start:%Y%m%dT%H%M%S}
DURATION:PT30M
RRULE:FREQ=DAILY
END:VEVENT
END:VCALENDAR
"""
COLUMNS = {
    "PSS MiB": ".1f",
    "private MiB": ".1f",
    "wake-ups/min": ".1f",
    "CPU ms/min": ".1f",
    "disk writes": "d",
    "threads": "d",
    "launch to icon ms": ".0f",
    "first launch ms": ".0f",
}


@dataclass
class Sample:
    """The state of a process tree at one moment."""

    switches: dict[int, int] = field(default_factory=dict)
    cpu_seconds: float = 0.0
    pss_kib: int = 0
    private_kib: int = 0


def stat_fields(pid):
    """The fields of /proc/PID/stat that follow the command's name."""
    return (PROC / str(pid) / "stat").read_text().rpartition(")")[2].split()


def total(text, key):
    """Add up the values on the 'Key: 123' lines whose key matches a pattern."""
    return sum(map(int, re.findall(rf"^{key}:\s+(\d+)", text, re.MULTILINE)))


def process_tree(root):
    """The members of root's session, and all their descendants."""
    tree, parents = set(), {}
    for pid in (int(entry.name) for entry in PROC.glob("[0-9]*")):
        with contextlib.suppress(OSError):
            _state, parent, _group, session, *_ = stat_fields(pid)
            parents[pid] = int(parent)
            if int(session) == root:
                tree.add(pid)
    while children := {pid for pid, parent in parents.items() if parent in tree} - tree:
        tree |= children
    return tree


def take_sample(root):
    sample = Sample()
    for pid in process_tree(root):
        with contextlib.suppress(OSError):
            cpu_clock = (~pid << 3) | 2  # what clock_getcpuclockid(3) returns
            child_ticks = sum(map(int, stat_fields(pid)[13:15]))
            sample.cpu_seconds += time.clock_gettime(cpu_clock)
            sample.cpu_seconds += child_ticks / os.sysconf("SC_CLK_TCK")
            memory = (PROC / str(pid) / "smaps_rollup").read_text()
            sample.pss_kib += total(memory, "Pss")
            sample.private_kib += total(memory, "Private_(?:Clean|Dirty)")
            for task in (PROC / str(pid) / "task").iterdir():
                status = (task / "status").read_text()
                sample.switches[int(task.name)] = total(status, r"\w+_ctxt_switches")
    return sample


def files_at_home():
    """When each file and folder in the desktop's home last changed."""
    return {(path, path.lstat().st_mtime_ns) for path in Path.home().rglob("*")}


class Tray:
    """Hears the panel announce icons, as polling would slow down the launch that it times."""

    def __init__(self):
        from jeepney import MatchRule, message_bus
        from jeepney.io.blocking import open_dbus_connection

        self._bus = open_dbus_connection(auth_timeout=30)
        self._rule = MatchRule(interface=WATCHER, member="StatusNotifierItemRegistered")
        self._bus.send_and_get_reply(message_bus.AddMatch(self._rule))

    def wait_for_icon(self, timeout):
        with contextlib.suppress(TimeoutError):
            while not self._rule.matches(self._bus.receive(timeout=timeout)):
                pass
            return True
        return False


@contextlib.contextmanager
def running(command):
    """Run a command in its own session, and end its process group afterwards."""
    nowhere = subprocess.DEVNULL
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, start_new_session=True
    ) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(process.pid, signal.SIGTERM)
                process.wait(3)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    time.sleep(1)  # lets the panel drop the icon


def wait_for_embedded_icon(timeout):
    """An XEmbed icon has no signal: it is a window of another class inside the panel's."""
    deadline = time.monotonic() + timeout
    while time.monotonic() < deadline:
        panel_depth, tree = None, subprocess.check_output(["xwininfo", "-root", "-tree"], text=True)
        for indent, kind in re.findall(r"^( +)0x\w+ .*: \((.*)\)", tree, re.MULTILINE):
            if panel_depth is None or len(indent) <= panel_depth:
                panel_depth = len(indent) if "xfce4-panel" in kind else None
            elif kind and not re.search("xfce4-panel|wrapper", kind):
                return True
        time.sleep(0.005)
    return False


def time_launches(command, count):
    for wait_for_icon in (Tray().wait_for_icon, wait_for_embedded_icon):
        delays = []
        while len(delays) <= count:
            launched = time.monotonic()
            with running(command):
                if not wait_for_icon(5):
                    break
                delays.append((time.monotonic() - launched) * 1000)
        else:
            median = statistics.median(delays[1:])
            return {"first launch ms": delays[0], "launch to icon ms": median}
    return {}


def stay_for(seconds):
    """With a key press each minute, so that the user does not count as away."""
    while seconds > 0:
        subprocess.run(["xdotool", "key", "shift"], check=True)
        time.sleep(min(seconds, 60))
        seconds -= 60


def put_to_real_use():
    """5 checks, 40 tasks, a calendar and 5 reminders. Only the checks fall due, once, at launch."""
    home, later = Path.home(), datetime.now() + timedelta(hours=3)
    checks = (f"  - {{name: c{n}, command: echo 1, warn: '> 5', every: 1h}}\n" for n in range(5))
    (home / "heartbeat.yaml").write_text(f"health:\n{''.join(checks)}")
    (home / "tasks").mkdir()
    (home / "tasks" / "todo.md").write_text("".join(f"- [ ] Task {n}\n" for n in range(40)))
    (home / "work.ics").write_text(CALENDAR.format(start=later))
    for command in (
        "check trust --yes --config heartbeat.yaml",
        "config set tasks.folder ~/tasks",
        "calendar add work work.ics",
        *(f"reminder add {name}" for name in ("eyes", "stretch", "posture")),
        f"reminder add pills --at {later:%H:%M}",
        "reminder add plants --every 3d",
    ):
        subprocess.run([*APP, *command.split()], cwd=home, check=True, stdout=subprocess.DEVNULL)


def measure_idle(command, settle, seconds):
    with running(command) as process:
        stay_for(settle)
        files, before = files_at_home(), take_sample(process.pid)
        stay_for(seconds)
        after = take_sample(process.pid)
        written = files_at_home() - files
        if process.poll() is not None:
            sys.exit(f"{shlex.join(command)} ended with status {process.returncode}")

    per_minute = 60 / seconds
    wakeups = sum(count - before.switches.get(tid, 0) for tid, count in after.switches.items())
    return {
        "PSS MiB": after.pss_kib / 1024,
        "private MiB": after.private_kib / 1024,
        "wake-ups/min": wakeups * per_minute,
        "CPU ms/min": (after.cpu_seconds - before.cpu_seconds) * 1000 * per_minute,
        "disk writes": len(written),
        "threads": len(after.switches),
    }


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def run_inside(arguments):
    keep_bytecode()
    os.environ.pop("TRAYNOTIFY_HOME", None)  # finding the usual folders is part of a launch
    config = Path.home() / ".config" / "traynotify"
    config.mkdir()
    (config / "settings.json").write_text('{"hours": "00:00-24:00"}')  # the same work at any hour
    if arguments.real_use:
        put_to_real_use()
    programs = {"traynotify": APP, "bare Python": [sys.executable, "-c", "input()"]}
    programs |= {name: [name] for name in PEERS if arguments.peers}
    programs |= {name: shlex.split(command) for name, command in arguments.programs}

    print_row("program", *COLUMNS)
    print_row("---", *("---" for _ in COLUMNS))
    results = {}
    for name, command in programs.items():
        figures = results[name] = {}
        if not (arguments.real_use or name == "bare Python"):
            figures |= time_launches(command, arguments.launches)
        seconds = {"traynotify": arguments.seconds, "bare Python": 1}.get(name, 60)
        figures |= measure_idle(command, arguments.settle, min(seconds, arguments.seconds))
        print_row(
            name, *(format(figures[c], f) if c in figures else "-" for c, f in COLUMNS.items())
        )

    ours = results["traynotify"]
    budget = BUDGET_IN_REAL_USE if arguments.real_use else BUDGET
    faults = [f"{figure} is over {most}" for figure, most in budget.items() if ours[figure] > most]
    if "launch to icon ms" not in ours and not arguments.real_use:
        faults.append("no icon appeared")
    if faults:
        sys.exit(f"traynotify: {'; '.join(faults)}")


def named_command(text):
    name, command = text.split("=", 1)
    return name, command


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("programs", nargs="*", type=named_command, metavar="NAME=COMMAND")
    parser.add_argument("--peers", action="store_true", help="also measure the other reminder apps")
    parser.add_argument("--real-use", action="store_true", help="with checks, tasks and the rest")
    parser.add_argument("--settle", type=float, default=15, help="seconds before measuring")
    parser.add_argument("--seconds", type=float, default=300, help="to measure for; peers get 60")
    parser.add_argument("--launches", type=int, default=5, help="timed launches (median)")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.inside:
        run_inside(arguments)
    else:
        inside = [sys.executable, "-m", __spec__.name, "--inside", *sys.argv[1:]]
        os.execvp("bash", ["bash", SCRIPT, *inside])


if __name__ == "__main__":
    main()
