# PyInstaller's recipe for traynotify.app. build.py runs it where the project is installed.
import runpy
import sysconfig
from importlib import metadata
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

import traynotify
from traynotify.desktop.macos import BUNDLE_ID

version = metadata.version("traynotify")
other_systems = ("traynotify.desktop.linux", "traynotify.desktop.windows")

# chardet's compiled modules hide what they import. Some versions put these outside the package.
chardet_core = [
    ".".join(file.parts).partition("__mypyc")[0] + "__mypyc"
    for file in metadata.files("chardet")
    if "__mypyc" in file.name
]

analysis = Analysis(
    [str(Path(SPECPATH, "entry.py"))],
    # Commands and features are imported by name and data is opened by path, so all of it goes in.
    hiddenimports=[
        *collect_submodules("traynotify", lambda name: not name.startswith(other_systems)),
        *collect_submodules("apprise"),
        *collect_submodules("chardet"),
        *chardet_core,
        "pystray._darwin",
    ],
    datas=[
        *collect_data_files("traynotify"),
        *collect_data_files("apprise"),
        *collect_data_files("chardet"),
        *copy_metadata("apprise", recursive=True),
        *copy_metadata("traynotify", recursive=True),  # our version, and each library's licence
        (str(Path(sysconfig.get_path("stdlib"), "LICENSE.txt")), "python-licence"),
    ],
    excludes=["PIL._avif", "PIL._imagingtk", "PIL._webp", "setuptools", "tkinter"],
    module_collection_mode={
        "apprise": "py",  # it finds its services by listing their folder
        # The LGPL: a user must be able to replace these.
        **dict.fromkeys(("pystray", "recurring_ical_events", "x_wr_timezone"), "py"),
    },
)
is_spare = runpy.run_path(str(Path(SPECPATH).parent / "spare_files.py"))["is_spare"]
data = [
    entry
    for entry in analysis.datas
    if not (entry[0].endswith("direct_url.json") or is_spare(entry[0]))
]
program = EXE(
    PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="traynotify", console=False
)
BUNDLE(
    COLLECT(program, analysis.binaries, data, name="traynotify"),
    name="traynotify.app",
    icon=str(Path(traynotify.__file__).with_name("assets") / "traynotify.png"),
    bundle_identifier=BUNDLE_ID,
    version=version,
    info_plist={
        "CFBundleVersion": version,
        "LSApplicationCategoryType": "public.app-category.healthcare-fitness",
        "LSMinimumSystemVersion": "11.0",
        "LSUIElement": True,  # no Dock icon, not even for a moment
        "NSHighResolutionCapable": True,
        "NSUserNotificationAlertStyle": "alert",  # a reminder stays until it is answered
    },
)
