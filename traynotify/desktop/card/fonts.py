"""Where each system keeps its usual fonts, and others for the characters that those lack."""

import os
import subprocess
import sys
from functools import cache
from typing import NamedTuple


class Face(NamedTuple):
    path: str
    number: int = 0
    """Within a collection."""


_Pair = tuple[Face, Face]  # regular and strong

_WINDOWS: dict[str, _Pair] = {
    "latin": (Face("segoeui.ttf"), Face("seguisb.ttf")),
    "ja": (Face("YuGothM.ttc"), Face("YuGothB.ttc")),
    "zh_CN": (Face("msyh.ttc"), Face("msyhbd.ttc")),
    "zh_TW": (Face("msjh.ttc"), Face("msjhbd.ttc")),
    "hi": (Face("Nirmala.ttf"), Face("NirmalaB.ttf")),
    "ko": (Face("malgun.ttf"), Face("malgunbd.ttf")),
    "symbols": (Face("seguisym.ttf"), Face("seguisym.ttf")),
    "last": (Face("arial.ttf"), Face("arialbd.ttf")),
}
_MACOS: dict[str, _Pair] = {
    "latin": (Face("HelveticaNeue.ttc"), Face("HelveticaNeue.ttc", 1)),
    "ja": (Face("ヒラギノ角ゴシック W3.ttc"), Face("ヒラギノ角ゴシック W6.ttc")),
    "zh_CN": (Face("Hiragino Sans GB.ttc"), Face("Hiragino Sans GB.ttc", 2)),
    "zh_TW": (Face("STHeiti Light.ttc"), Face("STHeiti Medium.ttc")),
    "ko": (Face("AppleSDGothicNeo.ttc"), Face("AppleSDGothicNeo.ttc", 6)),
    "last": (Face("Supplemental/Arial Unicode.ttf"), Face("Supplemental/Arial Unicode.ttf")),
}
_FAMILIES = r"Inter,Cantarell,Ubuntu,Noto Sans,sans\-serif"


@cache
def faces(language: str, *, strong: bool) -> list[Face]:
    """Best first. Japanese and Chinese share characters but not their shapes, hence `language`."""
    if sys.platform == "win32":
        return _listed(_WINDOWS, os.path.expandvars(r"%SystemRoot%\Fonts"), language, strong)
    elif sys.platform == "darwin":  # noqa: RET505 - mypy follows platforms through elif alone
        return _listed(_MACOS, "/System/Library/Fonts", language, strong)
    else:
        return _from_fontconfig(language, strong)


def _listed(pairs: dict[str, _Pair], folder: str, language: str, strong: bool) -> list[Face]:
    scripts = sorted(pairs, key=lambda script: script not in ("latin", language))
    chosen = (pairs[script][strong] for script in scripts)
    return [face._replace(path=os.path.join(folder, face.path)) for face in chosen]


def _from_fontconfig(language: str, strong: bool) -> list[Face]:
    weight = "semibold" if strong else "regular"
    pattern = f"{_FAMILIES}:lang={language.replace('_', '-').lower()}:weight={weight}"
    command = ("fc-match", "--sort", "--format=%{index} %{file}\n", pattern)
    found = subprocess.check_output(command, stdin=subprocess.DEVNULL)
    lines = (line.partition(" ") for line in os.fsdecode(found).splitlines())
    return [Face(path, int(number)) for number, _space, path in lines]
