from unittest.mock import Mock

import pytest

from traynotify.app import diagnosis


@pytest.mark.parametrize(("release", "works"), [("15.6", True), ("26.1", None)])
def test_doctor_vouches_for_no_icon_that_macos_may_hide(monkeypatch, release, works):
    monkeypatch.setattr("platform.mac_ver", lambda: (release, ("", "", ""), "arm64"))
    monkeypatch.setattr(diagnosis, "open_desktop", lambda *_: desktop)
    desktop = Mock(**{"tray.health.return_value": Mock(works=True, problem="")})
    finding = diagnosis.Diagnosis(Mock(), ()).tray()
    assert (finding.works, "Menu Bar" in finding.advice) == (works, not works)
