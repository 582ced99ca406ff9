"""Brings each catalogue up to date with the source, and compiles it into the package.

python translations/update.py [LANGUAGE ...]    all languages, if none is named
"""

import copy
import gettext
import io
import re
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from babel.messages import extract, mofile, pofile
from babel.messages.catalog import Catalog, Message

from traynotify.i18n import CATALOGUES, LANGUAGES, direction, fields

HERE = Path(__file__).parent
METHODS = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract")]
NOTE = "Translators:"
HEADER = "# traynotify in {language}. Model-translated, and not yet read by a native speaker."

TRANSLATED = [each for each in LANGUAGES if each != "en"]
IN_THE_TERMINAL_TOO = ("de", "es", "fr", "ja", "pt_BR", "zh_CN")
TERMINAL_ONLY = (
    *("cli/*", "features/*/cli*.py", "desktop/terminal.py", "features/forwarding/commands.py"),
    *("app/diagnosis.py", "desktop/*/presence.py", "desktop/linux/sensors/*"),  # for `doctor`
    *("core/simulation/scenario.py", "features/checks/simulation.py"),
    *("features/checks/file/lint.py", "features/checks/file/starter.py"),
)
# The app reads these in English alone: a command, an option, a key or a value.
_AS_TYPED = re.compile(
    r'`[^`]+`|--[a-z][a-z-]+|"[\w .:!=>-]+"|\b(?:\d+[hms])+\b|mon-fri|sat,sun|2 glasses'
    r"|\b(?:true|false|null)\b(?=[,.]| or)"
)


def is_terminal_only(file: str) -> bool:
    return any(fnmatchcase(file, pattern) for pattern in TERMINAL_ONLY)


def as_typed(english: str) -> list[str]:
    """What a translation must repeat letter for letter. It may use its own quotation marks."""
    return [each.strip('"') for each in _AS_TYPED.findall(english)]


def messages() -> Catalog:
    """Every string that users see, with the places in which it stands."""
    template = Catalog(fuzzy=False)
    options = {"**.html": {"silent": "false"}}
    for file, line, message, comments, _context in extract.extract_from_dir(
        HERE.parent / "traynotify", METHODS, options, comment_tags=[NOTE], strip_comment_tags=True
    ):
        if kept := [each for each in as_typed(forms(message)[-1]) if each[0] not in "`-"]:
            comments.append(f"Keep in English: {'; '.join(kept)}")
        template.add(message, locations=[(file.replace("\\", "/"), line)], auto_comments=comments)
    return template


def is_wanted(message: Message, language: str) -> bool:
    places = (file for file, _line in message.locations)
    return language in IN_THE_TERMINAL_TOO or not all(map(is_terminal_only, places))


def updated(language: str, template: Catalog) -> Catalog:
    path = HERE / f"{language}.po"
    if path.exists():
        catalogue = pofile.read_po(io.BytesIO(path.read_bytes()), locale=language)
    else:
        catalogue = Catalog(
            language,
            header_comment=HEADER.format(language=LANGUAGES[language]),
            project="traynotify",
            version="1",
            fuzzy=False,
            last_translator="a language model",
            language_team="none",
            msgid_bugs_address="none",
        )
    known = {each.id: each for each in catalogue if each.id}
    for english in known:
        catalogue.delete(english)
    for wanted in template:
        if wanted.id and is_wanted(wanted, language):
            untranslated = ("",) * catalogue.num_plurals if wanted.pluralizable else ""
            old = known.get(wanted.id) or Message(wanted.id, untranslated)
            catalogue.add(
                wanted.id, old.string, (), old.flags, wanted.auto_comments, old.user_comments
            )
    return catalogue


def forms(text: str | list[str] | tuple[str, ...] | None) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else tuple(text or [""])


def counts_by_form(catalogue: Catalog) -> list[list[int]]:
    """The numbers up to 200 that take each plural form."""
    form_of = gettext.c2py(catalogue.plural_expr)
    return [[n for n in range(201) if form_of(n) == form] for form in range(catalogue.num_plurals)]


def fault(message: Message, catalogue: Catalog) -> str | None:
    english, texts = forms(message.id)[-1], forms(message.string)
    if message.fuzzy or not all(texts):
        return "missing"
    counts = counts_by_form(catalogue) if message.pluralizable else [[]]
    if len(texts) != len(counts):
        return f"{len(counts)} forms are needed"
    for text, numbers in zip(texts, counts, strict=True):
        implied = {"{n}"} if len(numbers) == 1 else set()  # Arabic says "two days" in one word
        if not fields(english) - implied <= fields(text) <= fields(english):
            return "placeholders differ"
        if lost := [each for each in as_typed(english) if each not in text]:
            return f"{lost[0]} must stay as it is"
    return None


def faults(catalogue: Catalog) -> Iterator[str]:
    for message in catalogue:
        if message.id and (found := fault(message, catalogue)):
            yield f"{found}: {forms(message.id)[-1]!r}"


def with_direction_marks(text: str) -> str:
    """Amid Arabic, `/home` would read `home/`, and a date to be typed would be reversed."""
    return re.sub(r"(\{path\}|--[a-z]|\d{4}-\d\d-|\d\d:\d\d-\d)", "\u200e\\1", text)


def compiled(catalogue: Catalog) -> bytes:
    content, shipped = io.BytesIO(), catalogue
    if direction(str(catalogue.locale)) == "rtl":
        shipped = copy.deepcopy(catalogue)
        for message in filter(lambda each: each.id, shipped):
            texts = tuple(map(with_direction_marks, forms(message.string)))
            message.string = texts if message.pluralizable else texts[0]
    mofile.write_mo(content, shipped)
    return content.getvalue()


def save(language: str, catalogue: Catalog) -> None:
    """Sorted, and without places, so that moving code changes no catalogue."""
    with (HERE / f"{language}.po").open("wb") as file:
        pofile.write_po(file, catalogue, width=0, sort_output=True, ignore_obsolete=True)
    Path(CATALOGUES, f"{language}.mo").write_bytes(compiled(catalogue))


def main() -> int:
    template, failed = messages(), False
    for language in sys.argv[1:] or TRANSLATED:
        catalogue = updated(language, template)
        save(language, catalogue)
        for found in faults(catalogue):
            failed = True
            print(f"{language}.po, {found}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
