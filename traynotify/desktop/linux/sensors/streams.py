"""Which recordings are a call, or sharing. PulseAudio and PipeWire use the same words."""

from collections.abc import Mapping

from traynotify.desktop.linux.sensors.apps import app_finding
from traynotify.desktop.linux.sensors.source import Evidence

Properties = Mapping[str, object]

# Each marks a level meter, a recording of the speakers, or one end of a filter.
_NOT_A_CALL = (
    "stream.monitor",
    "resample.peaks",
    "stream.capture.sink",
    "node.virtual",
    "node.passive",
    "node.link-group",
)
# These record all day, or whenever they are open, and do not always mark their streams.
_METERS_AND_FILTERS = frozenset(
    {
        "com.github.wwmm.easyeffects",
        "com.github.wwmm.pulseeffects",
        "easyeffects",
        "noisetorch",
        "org.gnome.volumecontrol",
        "org.kde.kmixd",
        "org.kde.plasma-pa",
        "org.mate.volumecontrol",
        "org.pulseaudio.pavucontrol",
        "pavucontrol",
        "pavucontrol-qt",
        "pulseeffects",
    }
)
# These cast windows to themselves, for the previews in a task bar.
_SHELLS = frozenset({"plasmashell", "kwin_wayland", "latte-dock", "xdg-desktop-portal-kde"})
# Names that belong to an audio library, and say nothing of the app that uses it.
_LIBRARIES = ("VoiceEngine", "ALSA plug-in", "PipeWire ALSA")


def as_call(stream: Properties, device: str) -> list[Evidence]:
    """The finding for a running stream, or none if it is no call."""
    if stream.get("media.role") == "filter" or any(
        stream.get(mark, False) not in (False, "false") for mark in _NOT_A_CALL
    ):
        return []
    finding = _app_behind(stream, device)
    return [finding] if finding.aliases.isdisjoint(_METERS_AND_FILTERS) else []


def as_sharing(stream: Properties) -> list[Evidence]:
    """The finding for a running stream of the screen, or none if only the user sees it."""
    finding = _app_behind(stream, "")
    return [finding] if finding.aliases.isdisjoint(_SHELLS) else []


def _app_behind(stream: Properties, device: str) -> Evidence:
    name, binary, app_id, flatpak = (
        str(stream.get(key) or "")
        for key in (
            "application.name",
            "application.process.binary",
            "application.id",
            "pipewire.access.portal.app_id",
        )
    )
    telling = "" if any(library in name for library in _LIBRARIES) else name
    # Browsers of Chromium's family record as "Chromium input".
    return app_finding(telling.removesuffix(" input"), flatpak, app_id, binary, name, device=device)
