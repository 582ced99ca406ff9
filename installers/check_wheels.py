"""Checks that nobody needs a compiler: the app and its tests resolve to wheels on every system.

python installers/check_wheels.py    (needs uv)
"""

import itertools
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PYPROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
PLATFORMS = [
    "x86_64-pc-windows-msvc",
    "aarch64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
]
UNSUPPORTED = {("aarch64-pc-windows-msvc", "3.11")}  # PyYAML has no wheel


def problem_on(platform: str, python: str) -> str:
    """With every extra at once: what resolves so also resolves with fewer."""
    command = ["uv", "pip", "compile", str(PYPROJECT), "--extra=forward", "--extra=test"]
    command += ["--only-binary=:all:", "--quiet", "--no-header", "--no-annotate"]
    command += ["--python", sys.executable]
    command += ["--python-platform", platform, "--python-version", python]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        return result.stderr.strip() or "uv failed"
    # PyObjC's parts share a private C interface, which changes with the major version.
    pyobjc = [pin for pin in result.stdout.split() if pin.startswith("pyobjc")]
    if len({pin.partition("==")[2].partition(".")[0] for pin in pyobjc}) > 1:
        return f"PyObjC's parts are of different versions: {', '.join(pyobjc)}"
    return ""


def main() -> int:
    if not shutil.which("uv"):
        sys.exit("uv is missing. Install it with `pip install uv`.")
    targets = [each for each in itertools.product(PLATFORMS, PYTHONS) if each not in UNSUPPORTED]
    with ThreadPoolExecutor(4) as pool:
        problems = list(pool.map(lambda target: problem_on(*target), targets))
    for (platform, python), problem in zip(targets, problems, strict=True):
        print(f"{platform:24} Python {python}  {problem or 'ok'}")
    return int(any(problems))


if __name__ == "__main__":
    sys.exit(main())
