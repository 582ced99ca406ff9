"""The variables that a command gets: few, so that it cannot pass on a secret it was never given."""

import re
import sys
from collections.abc import Mapping

from traynotify.features.checks.model import Env

_EVERYWHERE = """
    PATH HOME USER LOGNAME SHELL TMPDIR TZ LANG LANGUAGE
    HTTP_PROXY HTTPS_PROXY FTP_PROXY ALL_PROXY NO_PROXY SSL_CERT_FILE SSL_CERT_DIR
    XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_CACHE_HOME XDG_RUNTIME_DIR
    __CF_USER_TEXT_ENCODING
"""
_ON_WINDOWS = """
    SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT TEMP TMP OS USERNAME USERDOMAIN COMPUTERNAME
    USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA PROGRAMDATA ALLUSERSPROFILE PUBLIC
    PROGRAMFILES PROGRAMFILES(X86) PROGRAMW6432 COMMONPROGRAMFILES COMMONPROGRAMFILES(X86)
    PSMODULEPATH PROCESSOR_ARCHITECTURE NUMBER_OF_PROCESSORS
"""
_BASIC = frozenset((_EVERYWHERE + _ON_WINDOWS * (sys.platform == "win32")).split())
_SHELL_NAME = r"\$\{?#?(?i:env:)?([A-Za-z_][A-Za-z0-9_]*)"
_CMD_NAME = r"%([A-Za-z_][A-Za-z0-9_()]*)(?=[%:])"


def named_in(command: str) -> set[str]:
    """`$NAME` and `${NAME}`; on Windows also `%NAME%` and `$env:NAME`."""
    patterns = (_SHELL_NAME, _CMD_NAME) if sys.platform == "win32" else (_SHELL_NAME,)
    return {name for pattern in patterns for name in re.findall(pattern, command)}


def environment_for(command: str, env: Env, ours: Mapping[str, str]) -> dict[str, str]:
    spell = str.upper if sys.platform == "win32" else str
    wanted = {spell(name) for name in (*named_in(command), *env.names)}
    passed = {
        spell(name): value
        for name, value in ours.items()
        if env.everything or spell(name) in wanted or _is_basic(name)
    }
    return passed | {spell(name): value for name, value in env.values}


def _is_basic(name: str) -> bool:
    locale = "LC_(ALL|COLLATE|CTYPE|MESSAGES|MONETARY|NUMERIC|TIME|MEASUREMENT|PAPER)"
    return name.upper() in _BASIC or re.fullmatch(locale, name) is not None
