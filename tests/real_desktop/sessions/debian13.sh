#!/usr/bin/env bash
# Debian 13 in a folder, with the desktops that the tours need. Run it as root.
#
#   debian13.sh build FOLDER [DESKTOP...]  gnome, kde, cinnamon, sway; by default all
#   debian13.sh run FOLDER COMMAND [ARG...]
#
# COMMAND runs in this checkout, which it cannot change, as an ordinary user and without a network.
# All that it starts ends with it. Screenshots go to FOLDER/screenshots.
#
# Needs debootstrap. MIRROR names another mirror than debootstrap's own.
set -euo pipefail

PACKAGES=(
    python3-venv python3-tk python3-dbusmock xvfb dbus-daemon dbus-bin openbox xfconf x11-utils
    xdotool wmctrl xterm foot xwayland mpv procps iproute2 libgl1-mesa-dri libglib2.0-bin dconf-service
    pulseaudio pulseaudio-utils pipewire pipewire-pulse wireplumber gstreamer1.0-tools
    gstreamer1.0-pipewire gstreamer1.0-plugins-base fontconfig fonts-dejavu-core fonts-inter
    fonts-cantarell fonts-noto-core adwaita-icon-theme librsvg2-common x11-xserver-utils
)
declare -A DESKTOPS=(
    [gnome]="gnome-shell gnome-shell-extension-appindicator gnome-session-bin gjs gir1.2-gtk-3.0"
    [kde]="plasma-desktop kwin-x11 kwin-wayland powerdevil breeze qt6-wayland"
    [cinnamon]="cinnamon xapp-sn-watcher"
    [sway]="sway waybar mako-notifier"
)

usage() { sed -n '4,5s/^# *//p' "$0" >&2; exit 2; }
(($# >= 2)) || usage
((EUID == 0)) || { echo "debian13.sh: run it as root, for debootstrap and chroot" >&2; exit 2; }
action=$1 root=$(realpath -m "$2") project=$(realpath "$(dirname "$0")/../../..")
shift 2

# Mounts and processes are in namespaces of their own, so none outlasts the command.
inside() {
    unshare --mount --pid --ipc --fork --kill-child "${isolation[@]}" bash -ec '
        root=$1 project=$2; shift 2
        mount --rbind "$root" "$root"
        mount -t proc proc "$root/proc"
        mount --rbind /dev "$root/dev"
        mount --rbind /sys "$root/sys" # without its cgroups, GNOME never opens Xwayland
        for folder in tmp run dev/shm; do mount -t tmpfs -o mode=1777 tmpfs "$root/$folder"; done
        mkdir -m 1777 "$root/tmp/.X11-unix" "$root/tmp/.ICE-unix"
        mkdir -p "$root/run/systemd/seats" # without it, GNOME has no lock screen
        mount --bind -o ro "$project" "$root/project"
        chroot "$root" env -C /project "$@"' - "$root" "$project" "$@"
}

case $action in
    build)
        isolation=()
        (($#)) || set -- "${!DESKTOPS[@]}"
        for desktop; do
            read -ra more <<<"${DESKTOPS[$desktop]:?is not gnome, kde, cinnamon or sway}"
            PACKAGES+=("${more[@]}")
        done
        [[ -e $root/project ]] ||
            debootstrap --variant=minbase trixie "$root" ${MIRROR:+"$MIRROR"}
        mkdir -p "$root/project"
        install -d -m 1777 "$root/screenshots"
        cp /etc/hosts /etc/resolv.conf "$root/etc/"
        printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root/usr/sbin/policy-rc.d"
        inside apt-get update
        inside DEBIAN_FRONTEND=noninteractive \
            apt-get install -y --no-install-recommends "${PACKAGES[@]}"
        inside sh -c 'id tourist || useradd --create-home tourist'
        inside python3 -m venv --without-pip /venv
        # The wheels are fetched from outside, where pip is set up. The checkout is used in place.
        version=$(inside python3 -c 'import sysconfig; print(sysconfig.get_python_version())')
        site=$root/venv/lib/python$version/site-packages
        python3 -m pip install --upgrade --target "$site" --python-version "$version" \
            --only-binary :all: "$project[test]"
        rm -r "$site/traynotify"
        echo /project >"$site/project.pth"
        ;;
    run)
        (($#)) || usage
        isolation=(--net)
        inside sh -ec 'ip link set lo up; exec "$@"' - \
            setpriv --reuid tourist --regid tourist --init-groups \
            env -i HOME=/home/tourist USER=tourist LANG=C.UTF-8 PATH=/venv/bin:/usr/bin \
            SCREENSHOTS=/screenshots PYTHONPYCACHEPREFIX=/home/tourist/pycache \
            HYPOTHESIS_STORAGE_DIRECTORY=/tmp/hypothesis PYTEST_ADDOPTS="-p no:cacheprovider" "$@"
        ;;
    *) usage ;;
esac
