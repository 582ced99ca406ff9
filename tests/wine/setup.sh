# Sourced by run.sh and installer.sh. It gives them a display of their own, a Wine prefix, and a
# Windows Python with the project's dependencies. All but the display is kept between runs.
#
# Debian packages: wine wine64 xvfb openbox x11-utils fonts-dejavu-core. Also micromamba and uv.
# TRAYNOTIFY_WINE_CACHE moves the cache.

repo=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${TRAYNOTIFY_WINE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/traynotify-wine}

for program in wine wineserver Xvfb openbox xprop micromamba uv; do
    command -v "$program" >/dev/null || { echo "$0 needs $program" >&2; exit 2; }
done

# Debian's Wine has no preloader, so a heap placed at random can cover an address that Windows needs.
# The process then fails to start, with error 1359. Docker does not let setarch fix the addresses.
fixed_addresses=(setarch --addr-no-randomize)
"${fixed_addresses[@]}" true || fixed_addresses=()

mkdir -p "$cache"
# Two runs would click on each other's icons. Children must not inherit the lock, hence flock -o.
[[ ${WINE_CACHE_LOCKED:-} ]] || WINE_CACHE_LOCKED=1 exec flock -o "$cache/lock" "${fixed_addresses[@]}" "$0" "$@"

export WINEPREFIX=$cache/prefix WINEDEBUG=-all WINEPATH="Z:$cache/python/Library/bin"
# Wine's own vcruntime aborts on a C++ exception in a thread that is older than it, so prefer Python's.
export WINEDLLOVERRIDES="mscoree=;mshtml=;winemenubuilder.exe=d;winedbg.exe=d;vcruntime140,vcruntime140_1=n,b"
export LANG=C.UTF-8 LC_ALL=C.UTF-8
export WINE_PYTHON=$cache/python/python.exe
unset WAYLAND_DISPLAY PYTHONPATH PYTHONHOME

scratch=$(mktemp -d -t traynotify-wine.XXXXXX)
Xvfb -displayfd 3 -screen 0 1024x640x24 -nolisten tcp -noreset 3>"$scratch/display" 2>/dev/null &
xvfb=$!
trap 'wineserver -k || true; kill $xvfb; rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM
timeout 30 sh -c 'until [ -s "$1" ]; do sleep 0.05; done' - "$scratch/display"
DISPLAY=:$(<"$scratch/display")
export DISPLAY
# Without a window manager, Wine waits 2 s each time that it shows its tray. It ends with Xvfb.
HOME=$scratch XDG_CACHE_HOME=$scratch openbox --sm-disable &>/dev/null &
timeout 30 sh -c 'until xprop -root | grep -q ^_NET_SUPPORTING_WM_CHECK; do sleep 0.05; done'

# Python dies under Wine when a standard stream is a file, so they all go through pipes.
winpython() { : | wine "$WINE_PYTHON" "$@" 2>&1 | cat; }
winpytest() { winpython -m pytest -q -p no:cacheprovider "$@"; }

# Python 3.12 and later abort under Wine 8.
if [[ ! -e $cache/python.done ]]; then
    rm -rf "$cache/python" "$cache/packages.done"
    micromamba create -qy -p "$cache/python" --platform win-64 -c conda-forge python=3.11 >/dev/null
    rm -rf "$cache/python/lib" # Wine would take it for Lib
    touch "$cache/python.done"
fi

# uv, because pip applies this system's markers whatever the target.
wanted=$(sha256sum "$repo/pyproject.toml" "$repo/installers/windows/requirements.txt")
if [[ $(cat "$cache/packages.done" 2>/dev/null) != "$wanted" ]]; then
    uv pip install -q --python-platform windows --python-version 3.11 --only-binary :all: \
        --target "$cache/python/Lib/site-packages" \
        -e "$repo[test]" -r "$repo/installers/windows/requirements.txt"
    echo "$wanted" >"$cache/packages.done"
fi

# Only now: the Linux Python that uv runs would take this for a folder named Z: in the clone.
export PYTHONPYCACHEPREFIX="Z:$cache/bytecode"
unset PYTHONDONTWRITEBYTECODE # or every process would compile all that it imports

if [[ ! -e $cache/prefix.done ]]; then
    rm -rf "$WINEPREFIX"
    wineboot -i &>/dev/null
    wine winecfg -v win10
    wineserver -w
    touch "$cache/prefix.done"
fi

# Wine has none of Windows' fonts, so DejaVu stands in for the break card's last choice.
ln -sf /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf "$WINEPREFIX/drive_c/windows/Fonts/arial.ttf"
ln -sf /usr/share/fonts/truetype/dejavu/DejaVuSans-Bold.ttf "$WINEPREFIX/drive_c/windows/Fonts/arialbd.ttf"

# Without this, every command would start the whole of Wine again.
wineserver -p
wineboot &>/dev/null
