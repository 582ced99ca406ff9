# PyInstaller's recipe for one folder with two programs. build.py prepares build/windows for it.
import runpy
import tomllib
from importlib import metadata
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules
from PyInstaller.utils.win32 import versioninfo as resource

here = Path(SPECPATH)
root = here.parents[1]
work = root / "build" / "windows"
project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]

# Commands and features are imported by name and data is opened by path, so all of it goes in.
files = [
    path.relative_to(root)
    for path in (root / "traynotify").rglob("*")
    if path.is_file() and "__pycache__" not in path.parts
]
modules = [
    ".".join(path.with_suffix("").parts).removesuffix(".__init__")
    for path in files
    if path.suffix == ".py"
]
data = [(str(root / path), str(path.parent)) for path in files if path.suffix != ".py"]
data += [(str(folder), folder.name) for folder in work.glob("*.dist-info")]

# chardet's compiled modules hide what they import. Some versions put these outside the package.
chardet_core = [
    ".".join(file.parts).partition("__mypyc")[0] + "__mypyc"
    for file in metadata.files("chardet")
    if "__mypyc" in file.name
]

analysis = Analysis(
    [str(here / "entry.py")],
    pathex=[str(root), str(here)],
    datas=[*data, *collect_data_files("apprise"), *collect_data_files("chardet")],
    hiddenimports=[
        *modules,
        *collect_submodules("apprise"),
        *collect_submodules("chardet"),
        *chardet_core,
        "pystray._win32",
    ],
    # cryptography is there for the tests alone, and Apprise would draw it in.
    excludes=[
        "PIL._avif", "PIL._imagingtk", "PIL._webp", "cryptography", "pygments", "setuptools", "tkinter"
    ],
    module_collection_mode={
        "apprise": "py",  # it finds its services by listing their folder
        # The LGPL: a user must be able to replace these.
        **dict.fromkeys(("pystray", "recurring_ical_events", "x_wr_timezone"), "py"),
    },
)
is_spare = runpy.run_path(str(here.parent / "spare_files.py"))["is_spare"]
archive = PYZ(analysis.pure)


def program(name, console):
    numbers = [int(part) for part in project["version"].split(".") if part.isdigit()]
    numbers = tuple([*numbers, 0, 0, 0, 0][:4])
    # Task Manager, the list of startup apps and a balloon's header all show the description.
    texts = {
        "FileDescription": "traynotify",
        "FileVersion": project["version"],
        "OriginalFilename": f"{name}.exe",
        "ProductName": "traynotify",
        "ProductVersion": project["version"],
    }
    table = resource.StringTable("040904B0", [resource.StringStruct(*pair) for pair in texts.items()])
    english = resource.VarStruct("Translation", [0x0409, 1200])
    version = resource.VSVersionInfo(
        ffi=resource.FixedFileInfo(filevers=numbers, prodvers=numbers),
        kids=[resource.StringFileInfo([table]), resource.VarFileInfo([english])],
    )
    return EXE(
        archive,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=str(work / "traynotify.ico"),
        version=version,
        contents_directory="traynotify-runtime",
    )


COLLECT(
    program("traynotify", console=True),
    program("traynotify-tray", console=False),
    analysis.binaries,
    [entry for entry in analysis.datas if not is_spare(entry[0])],
    name="traynotify",
)
