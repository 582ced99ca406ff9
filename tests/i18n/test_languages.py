"""The catalogues are whole, the right one is chosen, and a broken one does no harm."""

import fnmatch
import io
import re
from collections import defaultdict
from datetime import time
from gettext import GNUTranslations
from pathlib import Path

import pytest
from babel import Locale
from babel.messages.catalog import Catalog, Message

from tests.running import in_a_process
from translations import update
from traynotify import i18n
from traynotify.core.clock.localtime import MINUTE
from traynotify.core.language import wording
from traynotify.i18n.regions import conventions_for
from traynotify.i18n.system import SystemLocale


@pytest.fixture(scope="module")
def template():
    return update.messages()


@pytest.fixture
def speak(monkeypatch):
    def use(language="auto", clock="auto", **variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(i18n._Current, "choice", None)
        i18n.use_language(language, clock)

    return use


@pytest.mark.parametrize("language", update.TRANSLATED)
def test_a_catalogue_is_whole_compiled_and_marked(language, template):
    catalogue = update.updated(language, template)
    assert list(update.faults(catalogue)) == []
    assert "Model-translated" in catalogue.header_comment
    shipped, counts = i18n._load(language), update.counts_by_form(catalogue)
    for message in filter(lambda each: each.id, catalogue):
        if message.pluralizable:
            texts = tuple(shipped.ngettext(*message.id, each[0]) for each in counts)
        else:
            texts = (shipped.gettext(message.id),)
        written = update.forms(message.string)
        if language == "ar":
            written = tuple(map(update.with_direction_marks, written))
        assert texts == written, "run translations/update.py"


def test_a_path_amid_arabic_reads_from_the_left():
    catalogue = Catalog("ar", fuzzy=False)
    catalogue.add("Saved in {path}", "حُفظ في {path}")
    shipped = GNUTranslations(io.BytesIO(update.compiled(catalogue)))
    assert shipped.gettext("Saved in {path}") == "حُفظ في \u200e{path}"
    assert catalogue["Saved in {path}"].string == "حُفظ في {path}"


# Vietnamese nouns have one form, though newer editions of the CLDR allow for two.
@pytest.mark.parametrize("language", sorted({*update.TRANSLATED} - {"vi"}))
def test_plural_forms_agree_with_the_cldr(language):
    theirs, form_of = defaultdict(list), Locale.parse(language).plural_form
    for number in range(201):
        theirs[form_of(number)].append(number)
    ours = update.counts_by_form(update.updated(language, Catalog()))
    assert sorted(ours) == sorted(theirs.values())


def test_help_is_for_some_languages_and_the_menu_for_all(template):
    german, italian = update.updated("de", template), update.updated("it", template)
    only_help = "Add a reminder. A preset needs only its NAME."
    assert (only_help in german, only_help in italian) == (True, False)
    assert "Snooze" in italian, "the terminal shares it with the menu"
    files = {file for message in template for file, _line in message.locations}
    assert [each for each in update.TERMINAL_ONLY if not fnmatch.filter(files, each)] == []


def test_no_string_hides_in_an_f_string():
    """Babel sees those only from Python 3.12 on."""
    sources = Path(i18n.__file__).parents[1].rglob("*.py")
    hidden = r"f\"[^\"\n]*\{(_|ngettext)\('"
    assert [each for each in sources if re.search(hidden, each.read_text(encoding="utf-8"))] == []


def test_a_question_takes_its_answer_in_the_users_language(cli, home):
    cli("config set language de")
    assert "[j/N]" in cli("erase", typing="vielleicht\nJa\n").out
    assert not (home / "settings.json").exists()


@pytest.mark.parametrize("language", update.TRANSLATED)
def test_a_question_has_one_key_for_yes_and_another_for_no(language, speak):
    speak(language)
    yes, no = i18n._("y/n").split("/")
    assert "" != yes != no != ""


DAYS = "{n} day", "{n} days"


@pytest.mark.parametrize(
    ("message", "fault"),
    [
        (Message("Done"), "missing"),
        (Message("Done", "Готово", flags=["fuzzy"]), "missing"),
        (Message("Until {time}", "До {время}"), "placeholders differ"),
        (Message('Remove "every".', "Уберите «каждые»."), "every must stay as it is"),
        (Message('Remove "every".', "Уберите «every»."), None),
        (Message(DAYS, ("{n} день", "{n} дня")), "3 forms are needed"),
        (Message(DAYS, ("день", "{n} дня", "{n} дней")), "placeholders differ"),  # also for 21
        (Message(DAYS, ("{n} день", "{n} дня", "{n} дней")), None),
    ],
)
def test_what_is_a_fault_in_a_translation(message, fault):
    assert update.fault(message, Catalog("ru")) == fault


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({"LANG": "de_AT.UTF-8"}, "de"),
        ({"LANG": "en_US.UTF-8", "LC_ALL": "ja_JP.eucJP"}, "ja"),
        ({"LANG": "fi_FI", "LANGUAGE": "fi:fr:en"}, "fr"),
        ({"LANG": "pt_PT@euro"}, "pt_BR"),
        ({"LANG": "zh-Hans-HK"}, "zh_CN"),
        ({"LANG": "zh_TW.UTF-8"}, "zh_TW"),
        ({"LANG": "zh_HK"}, "zh_TW"),
        ({"LANG": "zh-Hant-CN"}, "zh_TW"),
        ({"LANG": "zh_SG"}, "zh_CN"),
        ({"LANG": "in_ID"}, "id"),
        ({"LANG": "en_IN"}, "en"),
        ({"LANG": "ar-EG"}, "ar"),
        ({"LANG": "../../etc"}, "en"),
    ],
)
def test_it_follows_the_system(speak, variables, language):
    speak(**variables)
    assert i18n.language() == language


@pytest.mark.parametrize(
    "locale",
    [
        *("en_US", "en_GB", "en_IN", "de_DE", "de_CH", "es_ES", "es_MX", "fr_FR", "fr_CA"),
        *("ar_EG", "ar_SA", "hi_IN", "id_ID", "it_IT", "ja_JP", "ko_KR", "nl_NL", "pl_PL"),
        *("pt_BR", "ru_RU", "sv_SE", "tr_TR", "uk_UA", "vi_VN", "zh_CN", "zh_TW"),
    ],
)
def test_conventions_agree_with_the_cldr(locale):
    ours, theirs = (
        conventions_for(SystemLocale(times=locale, numbers=locale), None, "auto"),
        Locale.parse(locale),
    )
    assert ours.twelve_hours == ("H" not in theirs.time_formats["short"].pattern)
    assert (ours.first_weekday, ours.decimal_mark) == (
        theirs.first_week_day,
        theirs.number_symbols["latn"]["decimal"],
    )


def test_times_numbers_and_plurals(speak):
    speak(LANG="en_US.UTF-8")
    assert (wording.clock(time(0, 30)), wording.clock(time(14, 45)), wording.number(0.5)) == (
        "12:30 AM",
        "2:45 PM",
        "0.5",
    )
    speak(clock="24")
    assert wording.clock(time(14, 45)) == "14:45"
    speak("de")
    assert (wording.clock(time(14, 45)), wording.number(0.5), wording.duration(62 * MINUTE)) == (
        "14:45",
        "0,5",
        "1 Stunde 2 Minuten",
    )
    speak("ar")
    assert " و" in wording.duration(90 * MINUTE)


def test_a_broken_catalogue_or_message_falls_back_to_english(speak, monkeypatch, tmp_path):
    whole = Path(i18n.CATALOGUES, "de.mo").read_bytes()
    monkeypatch.setattr(i18n, "CATALOGUES", str(tmp_path))
    speak("de")
    assert i18n._("Done") == "Done"
    (tmp_path / "de.mo").write_bytes(whole[:500])
    speak("de")
    assert i18n._("Done") == "Done"
    catalogue = Catalog("de", fuzzy=False)
    catalogue.add("Done", "Erledigt")
    catalogue.add("Paused until {time}", "Pausiert bis {zeit")
    (tmp_path / "de.mo").write_bytes(update.compiled(catalogue))
    speak("de")
    assert (i18n._("Done"), i18n._("Paused until {time}")) == ("Erledigt", "Paused until {time}")


def test_the_setting_reaches_help_and_messages_but_no_json_key(cli):
    english = cli("status --json").json
    cli("config set language de")
    assert "Optionen" in in_a_process("pause", "--help").out
    german = cli("status --json")
    assert (german.code, german.json.keys()) == (3, english.keys())
    assert german.json["summary"] != english["summary"]
