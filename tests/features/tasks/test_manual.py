import re

import pytest

from tests.features.tasks.manuals import manual, type_along
from traynotify.features.tasks.model import FILES


@pytest.mark.usefixtures("at")
def test_the_first_steps(tmp_path, monkeypatch, capsys):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    type_along(manual("tasks.md"), capsys)
    (archive,) = (tmp_path / "tasks" / "archive").iterdir()
    assert archive.read_text().startswith("- [x] Call the dentist @due:")


@pytest.mark.parametrize("name", FILES)
def test_each_example_file(rig, name):
    pattern = rf"### {name}\s+```\w+\n(.*?)```\s+The open ones are: (.*?)\."
    content, states = re.search(pattern, manual("tasks.md"), re.DOTALL).groups()
    rig.write(name, content)
    assert ", ".join(rig.states().values()) == states


def test_in_the_small_hours_tomorrow_is_the_day_about_to_begin(tmp_path, at, cli):
    at("2026-03-03 01:30")
    assert cli("config set tasks.folder", tmp_path).code == 0
    assert cli("tasks add Call --due tomorrow").code == 0
    assert (tmp_path / "todo.md").read_text().strip() == "- [ ] Call @due:2026-03-03"
