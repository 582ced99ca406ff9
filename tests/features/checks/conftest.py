import pytest

from tests.features.checks.user import User


@pytest.fixture
def user(tmp_path, monkeypatch, capsys):
    """Someone at a terminal, in an empty working folder."""
    folder = tmp_path / "work"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return User(folder, capsys)
