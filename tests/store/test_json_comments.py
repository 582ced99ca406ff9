import json

from hypothesis import given
from hypothesis import strategies as st

from tests.running import write_settings
from traynotify.store.json_comments import with_comments_of
from traynotify.store.loose_json import parse_object

TYPED = """// Mine.
{
  "version": 2,
  "snooze": "7m", # ten was too long
  "reminders": {
    /* From the clinic,
       until March. */
    "pills": {
      "at": [
        "08:00", // with food
        "20:00"
      ],
      "message": "See https://example.org/#dose"
    }
    // "eyes": {"every": "20m"}
  }
}
"""


def stored(home):
    return (home / "settings.json").read_text("utf-8")


def test_a_command_changes_its_value_and_leaves_each_comment_where_it_was(cli, home):
    write_settings(home, TYPED)
    for minutes in (8, 9):
        assert cli(f"config set snooze {minutes}m").code == 0
        assert stored(home) == TYPED.replace("7m", f"{minutes}m")


def test_a_comment_outlives_its_key(cli, home):
    write_settings(home, TYPED)
    assert cli("reminder remove pills").code == 0
    assert "08:00" not in stored(home)
    assert all(each in stored(home) for each in ("until March. */", "// with food", '// "eyes"'))
    assert cli("config get snooze").out.strip() == "7m"


def test_a_file_in_another_encoding_keeps_its_comments(cli, home):
    write_settings(home, {})
    (home / "settings.json").write_bytes('{\r\n// 日本語\r\n"snooze": "7m"}'.encode("utf-16"))
    assert cli("config set snooze 8m").code == 0
    assert '\n  // 日本語\n  "snooze": "8m"\n' in stored(home)


words = st.text('ab"\\/#*:{]\n', max_size=2)
values = st.recursive(
    words | st.integers(0, 9),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=8,
)
documents = st.dictionaries(words, values, max_size=4)
KINDS = ("", "", "\n", '// <{}> "{{ /*\n', "\n# <{}> */\r", "/* <{}> */", "/* <{}>\n] */")


@given(documents, documents, st.randoms())
def test_no_comment_is_lost_or_doubled_and_none_changes_a_value(old, changes, random):
    parts = ["", *json.JSONEncoder().iterencode(old), ""]
    gaps = [random.choice(KINDS).format(number) for number, _ in enumerate(parts)]
    text = "".join(part + gap for part, gap in zip(parts, gaps, strict=True))
    new = {key: value for key, value in old.items() if random.random() < 0.7} | changes
    written = with_comments_of(text, json.dumps(new, indent=2) + "\n")
    assert parse_object(written, "new") == new
    marks = [f"<{number}>" for number, _ in enumerate(parts)]
    assert [*map(written.count, marks)] == [*map(text.count, marks)]
