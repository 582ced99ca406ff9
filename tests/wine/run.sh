#!/usr/bin/env bash
# Runs tests on a Windows Python under Wine, then drives the app as a user would. By default, only
# the tests that touch the system; with --all, every test. Other arguments go to pytest, alone.
# setup.sh lists what this needs.
set -euo pipefail
source "$(dirname "$0")/setup.sh"

touching_the_system=(
    tests/app/test_{jobs,lost_files}.py
    tests/desktop/test_{icon,terminal}.py
    tests/desktop/windows
    tests/features/breaks/check_windows.py
    tests/features/checks/test_{command,processes}.py
    tests/cli/test_data.py
    tests/features/forwarding/test_sending.py
    tests/store
    tests/features/tasks/test_edits.py
    tests/window/test_open.py
)

cd "$repo"
export TRAYNOTIFY_TEST_EXAMPLES=${TRAYNOTIFY_TEST_EXAMPLES:-10}
case ${1:-} in
    "") winpytest "${touching_the_system[@]}" tests/wine/check_app.py ;;
    --all) winpytest && winpytest tests/features/breaks/check_windows.py tests/wine/check_app.py ;;
    *) winpytest "$@" ;;
esac
