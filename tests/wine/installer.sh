#!/usr/bin/env bash
# Builds dist/traynotify-VERSION-setup.exe under Wine, then installs, runs, upgrades and removes it.
# Given an older installer, it upgrades from that one too.
# It needs Debian's nsis, and all that setup.sh lists.
set -euo pipefail
source "$(dirname "$0")/setup.sh"

[[ -z ${1:-} ]] || export OLDER_SETUP=Z:$(realpath "$1")
cd "$repo"
winpython installers/windows/build.py freeze
# NSIS for Windows is 32-bit, and this Wine is not. To Linux, Z: would be a folder in the clone.
env -u PYTHONPYCACHEPREFIX python3 installers/windows/build.py pack
winpytest --tb=short tests/wine/check_installer.py
