"""Builds dist/traynotify_VERSION_ARCH.deb for this machine's processor.

    python installers/linux/build.py    (needs uv and dpkg-deb)

The package is a virtual environment in /usr/lib/traynotify over the system's Python. It holds the
compiled modules for each of PYTHONS side by side, so it lives through a system upgrade.
"""

import os
import platform
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PYPROJECT = ROOT / "pyproject.toml"
PROJECT = tomllib.loads(PYPROJECT.read_text(encoding="utf-8"))["project"]
PYTHONS = range(11, 16)
GLIBC = "2.28"
ICON_SIZES = (16, 24, 32, 48, 64, 128, 256)
COMMAND = """\
#!/usr/lib/traynotify/bin/python -I
from traynotify.__main__ import main

main()
"""


def build(work: Path) -> Path:
    tree = work / "tree"
    environment = tree / "usr/lib/traynotify"
    install_packages(environment / "packages", work)
    link_environment(environment)
    write(tree / "usr/bin/traynotify", COMMAND)
    write_desktop_files(tree / "usr/share", environment / "packages")
    notice = "\nEach bundled library's licence is in /usr/lib/traynotify/packages/*.dist-info.\n"
    write(tree / "usr/share/doc/traynotify/copyright", (ROOT / "LICENSE").read_text() + notice)

    shutil.copytree(HERE / "debian", tree / "DEBIAN")
    files = [path for path in tree.rglob("*") if not path.is_symlink()]
    fields = {
        "version": re.sub(r"\.?(a|b|rc|dev)", r"~\1", PROJECT["version"]),  # sorts before a release
        "architecture": run("dpkg", "--print-architecture").strip(),
        "size": sum(path.stat().st_size for path in files) // 1024,
        "oldest_python": f"3.{PYTHONS.start}",
        "too_new_python": f"3.{PYTHONS.stop}",
        "glibc": GLIBC,
    }
    write(tree / "DEBIAN/control", (HERE / "debian/control").read_text().format(**fields))
    programs = {tree / name for name in ("usr/bin/traynotify", "DEBIAN/postinst", "DEBIAN/prerm")}
    for path in [tree, *files]:
        path.chmod(0o755 if path.is_dir() or path in programs else 0o644)

    package = ROOT / "dist" / "traynotify_{version}_{architecture}.deb".format(**fields)
    package.parent.mkdir(exist_ok=True)
    run("dpkg-deb", "--root-owner-group", "-Zxz", "-z3", "--build", tree, package)
    return package


def install_packages(packages: Path, work: Path) -> None:
    def uv(verb: str, minor: int, *arguments: str | Path) -> str:
        system = f"{platform.machine()}-manylinux_{GLIBC.replace('.', '_')}"
        options = ["--python-version", f"3.{minor}", "--python-platform", system]
        return run("uv", "pip", verb, "--quiet", "--python", sys.executable, *options, *arguments)

    # The Pythons share one copy of each library, so all must get the same version of it.
    pins = work / "pins.txt"
    pins.write_text(
        uv("compile", PYTHONS.start, "--only-binary=:all:", "--extra=forward", PYPROJECT)
    )
    for minor in PYTHONS:
        target = work / f"3.{minor}"
        wanted = ["--requirement", str(PYPROJECT), "--constraint", str(pins)]
        uv("install", minor, "--only-binary=:all:", "--target", target, *wanted)
        shutil.copytree(target, packages, dirs_exist_ok=True)
    uv("install", PYTHONS.start, "--no-deps", "--reinstall", "--target", packages, ROOT)

    # These name the builder's own folders.
    shutil.rmtree(packages / "bin")
    for pattern in (".lock", "*.dist-info/direct_url.json", "*.dist-info/uv_*.json"):
        for path in packages.glob(pattern):
            path.unlink()
    is_spare = runpy.run_path(str(HERE.parent / "spare_files.py"))["is_spare"]
    for path in [*filter(is_spare, packages.rglob("*"))]:
        path.unlink()


def link_environment(environment: Path) -> None:
    write(environment / "pyvenv.cfg", "home = /usr/bin\ninclude-system-site-packages = false\n")
    links = {f"lib/python3.{minor}/site-packages": "../../packages" for minor in PYTHONS}
    for name, target in {"bin/python": "../../../bin/python3", **links}.items():
        (environment / name).parent.mkdir(parents=True)
        (environment / name).symlink_to(target)


def write_desktop_files(share: Path, packages: Path) -> None:
    # The package's own libraries do this, so the builder needs none installed.
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(packages))
    from PIL import Image

    from traynotify.desktop.launch import ICON
    from traynotify.desktop.linux.launcher import launcher_entry

    entry = launcher_entry(["/usr/bin/traynotify"], "traynotify")
    write(share / "applications/traynotify.desktop", entry.decode())
    with Image.open(ICON) as icon:
        for size in ICON_SIZES:
            folder = share / f"icons/hicolor/{size}x{size}/apps"
            folder.mkdir(parents=True)
            icon.resize((size, size), Image.Resampling.LANCZOS).save(folder / "traynotify.png")

    built = time.gmtime(int(os.environ.get("SOURCE_DATE_EPOCH", time.time())))
    fields = {"version": PROJECT["version"], "date": time.strftime("%Y-%m-%d", built)}
    (metainfo,) = HERE.glob("*.metainfo.xml")
    write(share / "metainfo" / metainfo.name, metainfo.read_text(encoding="utf-8").format(**fields))


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def run(*command: str | Path) -> str:
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode:
        sys.exit(f"{result.stdout}{command[0]} failed with status {result.returncode}.")
    return result.stdout


if __name__ == "__main__":
    if not (shutil.which("uv") and shutil.which("dpkg-deb")):
        sys.exit("This needs uv (`pip install uv`) and dpkg-deb (part of Debian and Ubuntu).")
    if sys.version_info.minor not in PYTHONS:
        sys.exit(f"Run this with Python 3.{PYTHONS[0]} to 3.{PYTHONS[-1]}.")
    with tempfile.TemporaryDirectory() as folder:
        print(build(Path(folder)))
