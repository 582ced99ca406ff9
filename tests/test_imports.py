"""What imports what, and what the tray holds."""

import json
import re
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

from tests.running import without_desktop


def test_there_is_no_import_circle():
    """Not in a function, nor under TYPE_CHECKING."""
    graph = grimp.build_graph("traynotify", cache_dir=None)
    imports = {each: graph.find_modules_directly_imported_by(each) for each in graph.modules}
    assert "traynotify.app.child" in imports["traynotify.app.service"]  # one inside a function
    TopologicalSorter(imports).prepare()


TRAY = """
import json, os, sys
of_the_installation = set(sys.modules)  # a .pth file may import anything
from traynotify.__main__ import main
from traynotify.app.loop import memory

def report():
    print(json.dumps(list(sys.modules.keys() - of_the_installation)), flush=True)
    os._exit(0)

memory.trim = report  # it follows each of the scheduler's turns
main()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the tray is tuned on Linux")
def test_the_idle_tray_holds_no_module_that_only_its_start_or_a_command_needs(tmp_path):
    env = without_desktop(HOME=str(tmp_path))
    env = {name: value for name, value in env.items() if not name.startswith(("XDG", "TRAYNO"))}
    printed = subprocess.check_output([sys.executable, "-c", TRAY], env=env, timeout=60)
    held = set(json.loads(printed.splitlines()[-1]))
    assert "traynotify.app.loop.scheduler" in held
    assert not held & {"subprocess", "hashlib"}
    while_off = {each for each in held if re.match(r"traynotify\.features\.(sync|phone)\.", each)}
    assert {each.rpartition(".")[2] for each in while_off} == {"feature"}
    assert {each for each in held if each.startswith(("traynotify.cli.", "traynotify.window"))} == {
        "traynotify.cli.launch",
        "traynotify.cli.terminal",
        "traynotify.cli.terminal.printing",
        "traynotify.cli.terminal.streams",
    }
    libraries = {each.partition(".")[0] for each in held} - sys.stdlib_module_names
    libraries = {each for each in libraries if not each.startswith("_sysconfigdata")}
    libraries -= {"typing_extensions", "tzdata"}  # msgspec and zoneinfo take them if they can
    assert libraries == {"traynotify", "msgspec", "jeepney", "schedule", "platformdirs", "tzlocal"}


@pytest.mark.parametrize(
    ("start", "spared"),
    [
        ("import traynotify.cli.main, traynotify.cli.window", {"traynotify.core.engine"}),
        (
            "from traynotify.window.app import Access, create_app; create_app(Access(1, '', 1))",
            {"urllib3", "segno", "icalendar", "yaml", "PIL", "apprise"},
        ),
    ],
)
def test_the_window_opens_without_what_it_does_not_need_yet(start, spared):
    script = f"{start}; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True, timeout=60).split()
    assert "traynotify.features.phone.feature" in loaded
    assert spared & {*loaded} == set()


def test_no_private_module_is_imported():
    private = re.compile(r"^\s*(?:import|from) (?:\w+\.)*_[a-z]\w*", re.MULTILINE)
    sources = (Path(__file__).parents[1] / "traynotify").rglob("*.py")
    assert [found for each in sources for found in private.findall(each.read_text("utf-8"))] == []


def test_no_folder_has_more_than_20_python_files():
    root = Path(__file__).parent.parent
    files = [path for top in ("traynotify", "tests") for path in (root / top).rglob("*.py")]
    counts = Counter(path.parent.relative_to(root) for path in files)
    assert {folder: count for folder, count in counts.items() if count > 20} == {}
