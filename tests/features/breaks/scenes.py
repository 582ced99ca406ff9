"""Scenes for the card's tests and pictures. The translations are the model's."""

import sys

from msgspec.structs import replace

from traynotify.desktop.card.messages import Choice, Scene

MAIN = "from traynotify.desktop.card.process import main; raise SystemExit(main())"
COMMAND = (sys.executable, "-c", MAIN)

WORDS = {
    "en": ("Rest your eyes", "Look at the farthest thing you can see.", "Skip", "Later"),
    "de": (
        "Zeit für eine Bewegungspause",
        "Lass die Handgelenke kreisen, erst in die eine und dann in die andere Richtung.",
        "Überspringen",
        "Später",
    ),
    "fr": (
        "Reposez vos yeux",
        "Fermez les yeux, et respirez lentement trois fois !",
        "Passer",
        "Plus tard",
    ),
    "ja": (
        "目を休めましょう",
        "窓の外や部屋の向こう側を、ゆっくり眺めてみましょう。",
        "スキップ",
        "あとで",
    ),
    "ar": (
        "أرِح عينيك",
        "انظر إلى أبعد شيء تراه لمدة 20 ثانية، ثم افتح Zoom ببطء.",
        "تخطي",
        "لاحقًا",
    ),
    "hi": ("आँखों को विश्राम दें", "खिड़की से बाहर किसी दूर की चीज़ को 20 सेकंड देखिए।", "छोड़ें", "बाद में"),
    "ko": ("눈을 쉬게 해 주세요", "보이는 것 중 가장 먼 곳을 바라보세요.", "건너뛰기", "나중에"),
    "zh_TW": ("讓眼睛休息一下", "看看你能看到的最遠的東西，然後慢慢眨眼。", "略過", "稍後"),
    "zh_CN": ("让眼睛休息一下", "看看你能看到的最远的东西，然后慢慢地眨几次眼睛。", "跳过", "稍后"),
}


def scene(language="en", **changes):
    title, suggestion, skip, later = WORDS[language]
    choices = Choice("later", later), Choice("skip", skip)
    words = {"title": title, "suggestions": (suggestion,), "choices": choices, "escape": "skip"}
    return replace(Scene(total=20, remaining=14, language=language, **words), **changes)
