import pytest

from tests.features.tasks.rig import Rig


@pytest.fixture
def rig(home, monkeypatch):
    monkeypatch.setattr("traynotify.app.watchers.USUAL_LOOK", 60)  # however busy the machine
    monkeypatch.setattr("traynotify.app.child.in_child", lambda work, *args: work(*args))
    rig = Rig(home)
    yield rig
    rig.stop()
