import pytest

from tests.features.tasks.rig import TaskRig


@pytest.fixture
def rig(home, monkeypatch):
    rig = TaskRig(monkeypatch, home)
    yield rig
    rig.stop()
