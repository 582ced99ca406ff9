"""The clock, the first day of the week and the decimal mark, by language and region.

These few facts follow the Unicode CLDR, and a test compares them with Babel's copy of it. Babel
itself would add several MiB to the tray process.
"""

from msgspec import Struct

from traynotify.i18n.system import SystemLocale

MONDAY, SATURDAY, SUNDAY = 0, 5, 6

_TWELVE_HOURS = (
    "AE AR AU BD BO CA CL CO CR CU DO EC EG GR GT HK HN IN JO KR MX MY NI NZ PA PE PH PK PR PY SA "
    "SG SV TW US UY VE"
)
_SUNDAY_FIRST = (
    "BD BR CA CO DO GT HK HN ID IL IN JP KR MX NI PA PE PH PK PR PT PY SA SG SV TH TW US VE ZA"
)
_SATURDAY_FIRST = "DZ EG IQ IR JO KW LY OM QA SD SY"
_DECIMAL_COMMA = (
    "bg ca cs da de el es et fi fr hr hu id it lt lv nb nl pl pt ro ru sk sl sr sv tr uk vi"
)
_DECIMAL_POINT_AFTER_ALL = (
    "de_CH de_LI es_DO es_GT es_HN es_MX es_NI es_PA es_PE es_PR es_SV es_US it_CH"
)
_HOME_REGIONS = {"hi": "IN", "id": "ID", "ja": "JP", "ko": "KR", "pt": "BR"}


class Conventions(Struct, frozen=True):
    twelve_hours: bool = False
    first_weekday: int = MONDAY
    decimal_mark: str = "."


def conventions_for(system: SystemLocale, chosen_language: str | None, clock: str) -> Conventions:
    """A language chosen in the settings brings its own conventions, unless it is the system's."""
    if chosen_language and _parts(chosen_language)[0] != _parts(system.times)[0]:
        system = SystemLocale(times=chosen_language, numbers=chosen_language)
    language, region = _parts(system.times)
    twelve_hours = {"12": True, "24": False}.get(clock, system.twelve_hours)
    if twelve_hours is None:
        twelve_hours = region in _TWELVE_HOURS.split() and language != "fr"
    first_weekday = SUNDAY if region in _SUNDAY_FIRST.split() else MONDAY
    language, numbers_region = _parts(system.numbers)
    is_exception = f"{language}_{numbers_region}" in _DECIMAL_POINT_AFTER_ALL.split()
    return Conventions(
        twelve_hours,
        SATURDAY if region in _SATURDAY_FIRST.split() else first_weekday,
        "," if language in _DECIMAL_COMMA.split() and not is_exception else ".",
    )


def _parts(locale: str) -> tuple[str, str]:
    language, *details = locale.replace("-", "_").split("_")
    regions = (detail.upper() for detail in details if len(detail) == 2)
    return language.lower(), next(regions, _HOME_REGIONS.get(language, ""))
