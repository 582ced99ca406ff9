"""Translation. Every string that users see goes through `_` or `ngettext`.

Use whole sentences with named fields: `_("Paused until {time}").format(time=...)`. A count
that picks a plural form is called `{n}`.
"""

import os
import re
from gettext import GNUTranslations, NullTranslations

from traynotify.i18n.regions import Conventions, conventions_for
from traynotify.i18n.system import system_locale

LANGUAGES = {
    "en": "English",
    "ar": "العربية",
    "de": "Deutsch",
    "es": "Español",
    "fr": "Français",
    "hi": "हिन्दी",
    "id": "Bahasa Indonesia",
    "it": "Italiano",
    "ja": "日本語",
    "ko": "한국어",
    "nl": "Nederlands",
    "pl": "Polski",
    "pt_BR": "Português (Brasil)",
    "ru": "Русский",
    "sv": "Svenska",
    "tr": "Türkçe",
    "uk": "Українська",
    "vi": "Tiếng Việt",
    "zh_CN": "简体中文",
    "zh_TW": "繁體中文",
}
CATALOGUES = os.path.join(os.path.dirname(__file__), "catalogues")


class _Current:
    choice: tuple[str, str] | None = None
    language = "en"
    catalogue = NullTranslations()
    conventions = Conventions()


def use_language(language: str = "auto", clock: str = "auto") -> None:
    """Speak `language`, or the system's. One that cannot be loaded leaves English."""
    if (language, clock) == _Current.choice:
        return
    system = system_locale()
    chosen = _supported(language) or next(filter(None, map(_supported, system.languages)), "en")
    _Current.choice, _Current.language = (language, clock), chosen
    _Current.catalogue = _load(chosen)
    _Current.conventions = conventions_for(system, _supported(language), clock)


def language() -> str:
    """One of LANGUAGES."""
    return _Current.language


def direction(of: str | None = None) -> str:
    """As HTML names it, for a language or for the current one."""
    return "rtl" if (of or language()) == "ar" else "ltr"


def conventions() -> Conventions:
    return _Current.conventions


def _supported(name: str) -> str | None:
    code, *details = name.lower().replace("-", "_").split("_")
    if code == "zh" and "hans" not in details and {"hant", "tw", "hk", "mo"} & {*details}:
        return "zh_TW"
    code = "id" if code == "in" else code  # Indonesian's former code
    return next((each for each in LANGUAGES if each.split("_")[0] == code), None)


def _load(language: str) -> NullTranslations:
    if language != "en":
        try:
            with open(os.path.join(CATALOGUES, f"{language}.mo"), "rb") as file:
                return GNUTranslations(file)
        except Exception as error:  # noqa: BLE001 - a damaged catalogue can raise almost anything
            import logging

            logging.getLogger(__name__).warning("The %s catalogue is unusable: %r", language, error)
    return NullTranslations()


def _(message: str) -> str:
    translation = _Current.catalogue.gettext(message)
    return translation if _is_usable(translation, message) else message


def ngettext(singular: str, plural: str, count: int) -> str:
    english = singular if count == 1 else plural
    try:
        translation = _Current.catalogue.ngettext(singular, plural, count)
    except ArithmeticError:  # the catalogue's plural rule is broken
        return english
    return translation if _is_usable(translation, plural) else english


def N_(message: str) -> str:  # noqa: N802 - the name that gettext's tools look for
    """Mark a constant for translation; pass it to `_` where it is shown."""
    return message


def fields(text: str) -> set[str]:
    """The placeholders in a message, and any stray brace."""
    return set(re.findall(r"\{\{|\}\}|\{[^{}]*\}|[{}]|%\(\w+\)[sd]", text))


def _is_usable(translation: str, english: str) -> bool:
    """A translation that would fail to format must never stop a reminder.

    It may leave out the count, `{n}`, as Arabic does for one and two.
    """
    if translation is english:
        return True
    offered = fields(english)
    return bool(translation) and offered - {"{n}"} <= fields(translation) <= offered
