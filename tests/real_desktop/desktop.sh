#!/usr/bin/env bash
# Run a command inside a fresh, throw-away X11 desktop and exit with its status.
#
#   desktop.sh COMMAND [ARG...]
#   desktop.sh --part NAME         from inside: run one part again, such as panel
#
# The desktop is Xvfb, Openbox, xfce4-panel with a status tray, and a
# notification daemon. It has its own HOME, runtime directory, session bus and
# (empty) system bus. Neither bus starts services on demand.
#
# Settings:
#   DESKTOP_NOTIFIER  xfce (default, shows buttons), dunst, or none
#   DESKTOP_PANEL     xfce (default) or none
#   DESKTOP_SIZE      of the screen; 1024x640 by default
#
# COMMAND sees $DESKTOP_DIR, which holds NAME.log and NAME.pid for each part.
#
# Debian packages: xvfb dbus-daemon dbus-bin openbox xfce4-panel xfconf
#   xfce4-notifyd dunst x11-utils fonts-dejavu-core adwaita-icon-theme
#   librsvg2-common
set -euo pipefail
(($#)) || { echo "usage: desktop.sh COMMAND [ARG...]" >&2; exit 2; }

if [[ $1 == --part ]]; then
    case $2 in
        session | system) exec dbus-daemon --nofork --config-file="$DESKTOP_DIR/$2.conf" ;;
        # Xvfb picks a free display, and writes its number once it is ready.
        xvfb) exec Xvfb -displayfd 3 -screen 0 "${DESKTOP_SIZE:-1024x640}x24" -nolisten tcp -noreset 3>"$DESKTOP_DIR/display" ;;
        openbox) exec openbox --sm-disable ;;
        xfconfd) exec /usr/lib/*/xfce4/xfconf/xfconfd ;;
        panel) exec xfce4-panel --sm-client-disable ;;
        notifier)
            [[ ${DESKTOP_NOTIFIER:-} != dunst ]] || exec dunst
            exec /usr/lib/*/xfce4/notifyd/xfce4-notifyd
            ;;
        *) echo "desktop: unknown part: $2" >&2; exit 2 ;;
    esac
fi

panel=${DESKTOP_PANEL:-xfce} notifier=${DESKTOP_NOTIFIER:-xfce}
[[ $panel =~ ^(xfce|none)$ ]] || { echo "desktop: unknown panel: $panel" >&2; exit 2; }
[[ $notifier =~ ^(xfce|dunst|none)$ ]] || { echo "desktop: unknown notifier: $notifier" >&2; exit 2; }

DESKTOP_DIR=$(mktemp -d -t desktop.XXXXXX)
groups=()

# End every process group started here, newest first.
teardown() {
    local i
    for ((i = ${#groups[@]} - 1; i >= 0; i--)); do
        kill -- "-${groups[i]}" || continue
        kill -CONT -- "-${groups[i]}" || true # a test may have hung it
        timeout 2 tail -s 0.02 --pid="${groups[i]}" -f /dev/null || true
        kill -KILL -- "-${groups[i]}" || true
    done
    rm -rf "$DESKTOP_DIR"
} 2>/dev/null
trap teardown EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP

# start NAME: run a part in the background, in its own process group.
start() {
    setsid bash "$0" --part "$1" </dev/null >"$DESKTOP_DIR/$1.log" 2>&1 &
    groups+=($!)
    echo $! >"$DESKTOP_DIR/$1.pid"
    disown # tests kill parts, which is no news
}

# await NAME TEST...: wait until TEST passes, or show NAME's log and give up.
await() {
    local deadline=$((SECONDS + 20))
    until "${@:2}" &>/dev/null; do
        if ((SECONDS > deadline)); then
            echo "desktop: $1 did not start" >&2
            cat "$DESKTOP_DIR/$1.log" >&2
            exit 125
        fi
        sleep 0.05
    done
}

on_bus() {
    dbus-send --session --print-reply --dest=org.freedesktop.DBus / \
        org.freedesktop.DBus.GetNameOwner "string:$1"
}

has_window_manager() { [[ $(xprop -root _NET_SUPPORTING_WM_CHECK) == *"window id"* ]]; }

unset WAYLAND_DISPLAY XAUTHORITY SESSION_MANAGER PULSE_SERVER \
    XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_CACHE_HOME SWAYSOCK XDG_SESSION_ID
export DESKTOP_DIR HOME=$DESKTOP_DIR/home XDG_RUNTIME_DIR=$DESKTOP_DIR/run
export DBUS_SESSION_BUS_ADDRESS=unix:path=$XDG_RUNTIME_DIR/session
export DBUS_SYSTEM_BUS_ADDRESS=unix:path=$XDG_RUNTIME_DIR/system
export XDG_CURRENT_DESKTOP=XFCE XDG_SESSION_TYPE=x11 LANG=C.UTF-8 NO_AT_BRIDGE=1
xfconf=$HOME/.config/xfce4/xfconf/xfce-perchannel-xml
mkdir -p "$xfconf"
mkdir -m 700 "$XDG_RUNTIME_DIR"

for bus in session system; do
    cat >"$DESKTOP_DIR/$bus.conf" <<XML
<busconfig>
  <listen>unix:path=$XDG_RUNTIME_DIR/$bus</listen>
  <auth>EXTERNAL</auth>
  <policy context="default">
    <allow send_destination="*" eavesdrop="true"/>
    <allow eavesdrop="true"/>
    <allow own="*"/>
  </policy>
</busconfig>
XML
    start "$bus"
    await "$bus" test -S "$XDG_RUNTIME_DIR/$bus"
done

start xvfb
await xvfb test -s "$DESKTOP_DIR/display"
DISPLAY=:$(<"$DESKTOP_DIR/display")
export DISPLAY

# One panel along the top: a spacer, the status tray, a clock.
cat >"$xfconf/xfce4-panel.xml" <<'XML'
<channel name="xfce4-panel" version="1.0">
  <property name="configver" type="int" value="2"/>
  <property name="panels" type="array">
    <value type="int" value="1"/>
    <property name="panel-1" type="empty">
      <property name="position" type="string" value="p=6;x=0;y=0"/>
      <property name="position-locked" type="bool" value="true"/>
      <property name="length" type="uint" value="100"/>
      <property name="size" type="uint" value="32"/>
      <property name="plugin-ids" type="array">
        <value type="int" value="1"/><value type="int" value="2"/><value type="int" value="3"/>
      </property>
    </property>
  </property>
  <property name="plugins" type="empty">
    <property name="plugin-1" type="string" value="separator">
      <property name="expand" type="bool" value="true"/>
      <property name="style" type="uint" value="0"/>
    </property>
    <property name="plugin-2" type="string" value="systray"/>
    <property name="plugin-3" type="string" value="clock"/>
  </property>
</channel>
XML

start openbox
start xfconfd
await openbox has_window_manager
await xfconfd on_bus org.xfce.Xfconf

[[ $panel == none ]] || start panel
[[ $notifier == none ]] || start notifier
[[ $panel == none ]] || await panel on_bus org.kde.StatusNotifierWatcher
[[ $notifier == none ]] || await notifier on_bus org.freedesktop.Notifications

# COMMAND gets a process group too, so whatever it leaves running ends with it.
setsid "$@" <&0 &
groups+=($!)
wait $!
