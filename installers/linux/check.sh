#!/bin/bash
# Installs the .deb, runs it, upgrades it and removes it. It changes the system, so it is for a
# throw-away machine, as root:
#     installers/linux/check.sh dist/traynotify_*.deb [OLDER.deb]
# With an older package, it starts from that one and upgrades.
set -euo pipefail

package=$(realpath "${1:?Give the .deb to check.}")
older=$(realpath "${2:-$package}")
calendar=$(realpath "$(dirname "$0")/../../tests/packaging/daily.ics")
fail() { echo "check.sh: $*" >&2; exit 1; }
[ "$(id -u)" = 0 ] || fail "run this as root."
[ ! -e /usr/bin/traynotify ] || fail "traynotify is installed, and this would remove it."

home=$(mktemp -d)
chown nobody "$home"
app=
finish() {
    [ -z "$app" ] || kill "$app" 2>/dev/null || true
    [ ! -e /usr/bin/traynotify ] || dpkg --purge traynotify >/dev/null
    rm -rf "$home"
}
trap finish EXIT
cd "$home"

# An ordinary user, with no desktop and nothing in the environment.
user=(setpriv --reuid=nobody --regid=nogroup --clear-groups env -i "HOME=$home" PATH=/usr/bin:/bin)
eventually() {
    for _ in $(seq 120); do
        "$@" >/dev/null 2>&1 && return
        sleep 0.25
    done
    cat output >&2
    fail "waited in vain for: $*"
}
apt() { apt-get -qq -y -o DPkg::Lock::Timeout=600 --no-install-recommends "$@" >/dev/null; }

echo "Installing"
apt install "$older"
"${user[@]}" traynotify config set snooze 7m >/dev/null
"${user[@]}" traynotify drink 330 >/dev/null
"${user[@]}" traynotify autostart on >/dev/null
read -ra at_login < <(sed -n 's/^Exec=//p' .config/autostart/traynotify.desktop)
log_in() {
    "${user[@]}" "${at_login[@]}" >output 2>&1 &
    app=$!
    eventually "${user[@]}" traynotify status
}
quit() {
    "${user[@]}" traynotify quit >/dev/null
    wait "$app" || fail "it did not end cleanly."
    app=
}
log_in

echo "Upgrading"
apt install --reinstall "$package"
quit
dpkg-deb --fsys-tarfile "$package" | tar --compare -C / --exclude=usr/share ./usr/lib/traynotify ||
    fail "the files are not the new package's."
"${user[@]}" traynotify export | grep -qw 330 || fail "the drink is gone."
version=$(dpkg-deb --field "$package" Version)
[ "$("${user[@]}" traynotify --version | tr -d .)" = "traynotify ${version//[~.]/}" ] ||
    fail "it is not version $version."
"${user[@]}" traynotify --help >/dev/null # imports every command
"${user[@]}" /usr/lib/traynotify/bin/python -c 'import jeepney, plyer, schedule
import traynotify.desktop.card.process, traynotify.desktop.card.displays.x11'
[ -d /usr/lib/traynotify/packages/traynotify/__pycache__ ] || fail "nothing was compiled."

echo "Validating"
[ -z "$(desktop-file-validate /usr/share/applications/traynotify.desktop)" ] ||
    fail "desktop-file-validate has complaints."
[ -s /usr/share/icons/hicolor/48x48/apps/traynotify.png ] || fail "the icon is missing."
# The project has no home page, which is the one warning allowed.
report=$(appstreamcli validate --no-net --no-color /usr/share/metainfo/*traynotify*.xml || true)
grep -q Validation <<<"$report" || fail "appstreamcli did not run."
if grep -E '^ *[EW]:' <<<"$report" | grep -v url-homepage-missing; then
    fail "appstreamcli has complaints."
fi

echo "Running"
"${user[@]}" traynotify autostart status --json | grep -q '"state": "on"' || fail "no autostart."
log_in
"${user[@]}" traynotify remind >/dev/null
eventually grep -F '[water]' output
"${user[@]}" traynotify --launcher | grep -q "already running" || fail "it ran twice."
install -m 644 "$calendar" daily.ics
"${user[@]}" traynotify calendar add work daily.ics | grep 'within a week: [678]' >/dev/null ||
    fail "it cannot read a calendar."
quit

echo "Removing"
mapfile -t owned < <(dpkg --listfiles traynotify | grep traynotify)
apt purge traynotify
for path in "${owned[@]}"; do
    [ ! -e "$path" ] || fail "$path was left behind."
done
grep -q 7m .config/traynotify/settings.json || fail "the user's settings are gone."
echo "The package installs, runs, upgrades and uninstalls."
