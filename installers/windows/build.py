"""Builds dist/traynotify-VERSION-setup.exe.

    pip install ".[forward]" -r installers/windows/requirements.txt
    python installers/windows/build.py

It has two steps, which can be run alone: `freeze` needs a Windows Python, and `pack` needs NSIS on
any system.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
WORK = ROOT / "build" / "windows"
FOLDER = WORK / "frozen" / "traynotify"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
VERSION = PROJECT["version"]
REQUIREMENTS = [*PROJECT["dependencies"], *PROJECT["optional-dependencies"]["forward"]]


def freeze() -> None:
    if sys.platform != "win32":
        sys.exit("Freezing needs a Windows Python. On Linux, run tests/wine/installer.sh.")
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    write_icon()
    write_metadata()
    folders = ["--workpath", WORK / "pyinstaller", "--distpath", FOLDER.parent]
    run(sys.executable, "-m", "PyInstaller", "--log-level=WARN", *folders, HERE / "traynotify.spec")
    write_licences(FOLDER / "traynotify-runtime" / "licences")
    shutil.copy(ROOT / "LICENSE", FOLDER / "traynotify-licence.txt")
    # PyInstaller exits with 0 even when it has missed a library.
    if VERSION not in (answer := run(FOLDER / "traynotify.exe", "--version")):
        sys.exit(f"The frozen program should be version {VERSION}, but says: {answer}")


def pack() -> None:
    usual_place = Path(os.environ.get("PROGRAMFILES(X86)", "/"), "NSIS")
    makensis = shutil.which("makensis") or shutil.which("makensis", path=usual_place)
    if not makensis:
        sys.exit("NSIS is missing. Install it with `choco install nsis` or `apt install nsis`.")
    setup = ROOT / "dist" / f"traynotify-{VERSION}-setup.exe"
    setup.parent.mkdir(exist_ok=True)
    values = {"VERSION": VERSION, "FOLDER": FOLDER, "ICON": WORK / "traynotify.ico", "SETUP": setup}
    defines = [f"-D{name}={value}" for name, value in values.items()]
    run(makensis, "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defines, HERE / "traynotify.nsi")
    print(setup)


def write_icon() -> None:
    from PIL import Image

    with Image.open(ROOT / "traynotify" / "assets" / "traynotify.png") as image:
        sizes = [(size, size) for size in (16, 20, 24, 32, 48, 64, 256)]
        image.save(WORK / "traynotify.ico", sizes=sizes)


def write_metadata() -> None:
    """From pyproject.toml, as an installed copy's may be older and records the builder's paths."""
    folder = WORK / f"traynotify-{VERSION}.dist-info"
    folder.mkdir()
    (folder / "METADATA").write_text(
        f"Metadata-Version: 2.1\nName: traynotify\nVersion: {VERSION}\n"
    )


def needed_by(requirements: list[str]) -> Iterator[metadata.Distribution]:
    from packaging.requirements import Requirement

    wanted, seen = list(requirements), set()
    while wanted:
        requirement = Requirement(wanted.pop())
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            package = metadata.distribution(requirement.name)
            if package.name not in seen:  # winrt's parts require each other
                seen.add(package.name)
                wanted += package.requires or []
                yield package


def licence_files(package: metadata.Distribution) -> list[Path]:
    return [
        Path(file.locate())
        for file in package.files or []
        if file.parts[0].endswith(".dist-info")
        and any(part.upper().startswith(("LICEN", "COPYING", "NOTICE")) for part in file.parts[1:])
    ]


def write_licences(target: Path) -> None:
    texts = {
        f"{package.name}-{package.version}": licence_files(package)
        for package in needed_by(REQUIREMENTS)
    }
    texts["Python"] = list(Path(sys.base_prefix).glob("LICENSE*.txt"))
    for name, files in texts.items():
        if not files:
            sys.exit(f"{name} has no licence file, so it cannot be shipped.")
        (target / name).mkdir(parents=True)
        for file in files:
            shutil.copy(file, target / name)


def run(*command: str | Path) -> str:
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True, errors="replace")
    if result.returncode:
        sys.exit(f"{result.stdout}{command[0]} failed with status {result.returncode}.")
    return result.stdout


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Build the Windows installer.")
    parser.add_argument("step", nargs="?", choices=["freeze", "pack"], help="default: both")
    step = parser.parse_args().step
    if step != "pack":
        freeze()
    if step != "freeze":
        pack()
