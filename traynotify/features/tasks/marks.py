"""The marks in a task's text, as traynotify, Obsidian, todo.txt, TaskPaper and Logseq spell them."""

import re

_MERIDIEM = r"\s?[ap]\.?m\b\.?"
CLOCK = rf"[0-9]{{1,2}}(?:(?::[0-9]{{2}}){{1,2}}(?:{_MERIDIEM})?|{_MERIDIEM})"
ISO_DAY = r"[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}"
_DAY = rf"[0-9]{{1,4}}[-/.][0-9]{{1,2}}[-/.][0-9]{{1,4}}(?:(?:\s{{1,3}}|T){CLOCK}(?:Z\b)?)?"
_LABEL = r"(?:[📅📆🗓⏰]\ufe0f?|(?<![\w@])(?:\*\*)?(?:due|deadline)(?:\*\*)?(?:::?|：)(?:\*\*)?)"

# Ours counts before any other, so a date that the user picked beats one in the title.
OWN_DUE = re.compile(
    rf"(?<!\w)@due[:：]\s?([0-9./-]{{8,10}}\s{{1,3}}{CLOCK}|{CLOCK}(?!\w)|[^\s\x1b]*)",
    re.IGNORECASE,
)
_DUE = re.compile(
    "|".join(
        [
            r"(?<!\w)@due\(([^()]{0,40})\)",
            rf"[\[(](?:due(?:::?|：)?\s?|@)({_DAY})[\])]",
            rf"{_LABEL}\s?(?:\[\[({_DAY})\]\]|({_DAY}|{CLOCK}(?!\w)))",
        ]
    ),
    re.IGNORECASE,
)
# These could be part of a title, so they count only where no clear mark does.
_LOOSELY_DUE = re.compile(
    rf"(?<!\S)(?:@\{{({_DAY})\}}|[@>]({ISO_DAY}(?: {CLOCK})?)(?!\S))"
    rf"|(?<![\w@])due ({ISO_DAY}(?: {CLOCK})?)",
    re.IGNORECASE,
)
PLANNING = re.compile(
    rf"(DEADLINE|SCHEDULED):\s?<({ISO_DAY})(?: [^\W\d]{{1,9}}\.?)?(?: ({CLOCK}))?[^<>]{{0,30}}>"
)
_SCHEDULED = re.compile(rf"⏳\ufe0f?\s?({ISO_DAY})")
_REPEAT = re.compile(
    r"🔁\ufe0f?\s?every[a-z0-9, ]{0,60}(?![^\s])|(?<!\S)rec:\+?[0-9]{1,3}[dbwmy]\b"
    r"|@(?:repeat|recur|every)[:(][^\s()]{0,30}(?:[^()]{0,30}\))?|[\[(]repeat::[^\])]{0,60}[\])]",
    re.IGNORECASE,
)
_BOOKKEEPING = re.compile(
    rf"[✅➕🛫⏳]\ufe0f?\s?{ISO_DAY}|(?<!\S)@(?:src|id):\S++|(?<!\S)@done\([^()]{{0,30}}\)"
)


def take_due(words: str) -> tuple[str | None, str]:
    """The due time as it is written, and the words without its mark."""
    for spelling in (OWN_DUE, PLANNING, _DUE, _LOOSELY_DUE, _SCHEDULED):
        if found := spelling.search(words):
            due = planned(found) if spelling is PLANNING else found[found.lastindex or 0]
            return due.rstrip(".,;)]*`\x1a"), _without(found)
    return None, words


def planned(found: re.Match[str]) -> str:
    return f"{found[2]} {found[3] or ''}"


def repeats(words: str) -> bool:
    return bool(_REPEAT.search(words) or re.search(r" [.+]?\+[0-9]{1,3}[hdwmy][^<>]{0,9}>", words))


def without_bookkeeping(words: str) -> str:
    """What other programs note on a task, so that its title and id do not change with that."""
    return _REPEAT.sub("", _BOOKKEEPING.sub("", words)).strip() or words


def _without(found: re.Match[str]) -> str:
    return f"{found.string[: found.start()]} {found.string[found.end() :]}".strip() or found.string
