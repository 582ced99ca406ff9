"""Computers that each have a folder of their own, and a sync tool that moves files when told to."""

import shutil
from datetime import datetime, timedelta
from itertools import permutations

import pytest

from traynotify.store.history.computer import computer_id


class Computer:
    """Calling it runs a command there, a minute after the one before."""

    def __init__(self, name, world):
        self.name, self._world = name, world
        self.home, self.folder = world.root / name, world.root / f"{name}-shared"
        self.inside, self.id = self.folder / "traynotify-sync", computer_id(self.home)
        self.card = self.inside / f"computer.{self.id}.json"
        self.clock_error = timedelta(0)
        self.folder.mkdir()

    def enter(self):
        self._world.monkeypatch.setenv("TRAYNOTIFY_HOME", str(self.home))
        self._world.monkeypatch.setattr("socket.gethostname", lambda: self.name)

    def __call__(self, *line, **options):
        world = self._world
        world.now += timedelta(minutes=1)
        world.at(f"{world.now + self.clock_error}")
        self.enter()
        return world.cli(*line, **options)

    def do(self, *lines):
        for line in lines:
            result = self(line)
            assert result.code in (0, 3), result  # `status` says that the app is stopped
        return result

    def join(self, options=""):
        return self.do(f"sync join '{self.folder}' --yes {options}")

    def get(self, key=""):
        return self.do(f"config get {key} --json").json

    def drinks(self):
        return sorted(each["ml"] for each in self.do("export").json["drinks"])

    def doses(self):
        return [f"{each['reminder']} {each['state']}" for each in self.do("day --json").json]

    def own_files(self):
        return sorted(self.inside.glob(f"*.{self.id}.json"))

    def shared_text(self):
        return "".join(path.read_text() for path in self.inside.iterdir())


class World:
    def __init__(self, root, monkeypatch, cli, at):
        self.root, self.monkeypatch, self.cli, self.at = root, monkeypatch, cli, at
        self.now, self.computers = datetime.fromisoformat("2026-03-02 08:00"), []

    def add(self, name):
        self.computers.append(Computer(name, self))
        return self.computers[-1]

    def carry(self, *computers):
        for source, target in permutations(computers or self.computers, 2):
            target.inside.mkdir(exist_ok=True)
            for path in source.own_files():
                copy = target.inside / path.name
                if not copy.exists() or copy.read_bytes() != path.read_bytes():
                    shutil.copy(path, copy)

    def settle(self):
        for _round in range(len(self.computers)):
            self.carry()
            for computer in self.computers:
                computer.do("sync status")


@pytest.fixture
def world(tmp_path, monkeypatch, cli, at):
    monkeypatch.setattr("os.fsync", lambda _: None)
    return World(tmp_path, monkeypatch, cli, at)


@pytest.fixture
def desk(world):
    return world.add("desk")


@pytest.fixture
def laptop(world):
    return world.add("laptop")


@pytest.fixture
def joined(world, desk, laptop):
    desk.do("reminder add pills --at 08:00,20:00")
    desk.join()
    world.carry()
    laptop.join()
    world.carry()
