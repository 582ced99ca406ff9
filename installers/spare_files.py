"""What a library ships, and no installer needs. Each builder loads this by its path."""

from pathlib import Path, PurePath

_CATALOGUES = Path(__file__).parents[1] / "traynotify" / "i18n" / "catalogues"
_LANGUAGES = {"root", "en", *(each.stem.partition("_")[0] for each in _CATALOGUES.glob("*.mo"))}


def is_spare(name: str | PurePath) -> bool:
    """Babel has 30 MB of data for languages that the window does not speak."""
    path = PurePath(name)
    is_locale = path.parent.parts[-2:] == ("babel", "locale-data") and path.suffix == ".dat"
    return is_locale and path.stem.partition("_")[0] not in _LANGUAGES
