import re

import pytest

from tests.features.tasks.manuals import manual, type_along
from traynotify.features.tasks.model import FILES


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
