"""What `traynotify check` prints and writes. Scripts read it, so none of it is translated."""

import os
import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from traynotify.app.jobs import still_wanted
from traynotify.features.checks.model import Check, Heartbeat, Result
from traynotify.store.files import read_file, write_file

ALL_CLEAR = "HEARTBEAT_OK"
ATTENTION = "NEEDS ATTENTION"


def _alerts(results: Sequence[Result]) -> list[str]:
    return [f"{each.name}: {each.summary}" for each in results if each.triggered]


def brief(results: Sequence[Result]) -> str:
    alerts = _alerts(results)
    return f"{ATTENTION}: {'; '.join(alerts)}" if alerts else ALL_CLEAR


def full(results: Sequence[Result], total_ms: int) -> str:
    if alerts := _alerts(results):
        return "\n  ".join([f"{ATTENTION} ({len(alerts)} alerts)", *alerts])
    return f"{ALL_CLEAR} ({len(results)} checks, {total_ms}ms)"


def dry_run(checks: Sequence[Check]) -> str:
    lines = ["Would run:"]
    for check in checks:
        lines.append(f"  [{check.type}] {check.name}: {visible(check.probe.command)}")
        if check.precheck:
            lines.append(f"    precheck: {visible(check.precheck.command)}")
    return "\n".join(lines)


def visible(text: str) -> str:
    """One line in which nothing can hide: what would not print is written as an escape."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def as_json(results: Sequence[Result], total_ms: int) -> dict[str, object]:
    keys = ("name", "type", "level", "triggered", "summary", "ms")
    entries = [{key: getattr(each, key) for key in keys} for each in results]
    alerts = [entry for entry in entries if entry["triggered"]]
    status = "action_needed" if alerts else "all_clear"
    return {"status": status, "checks": entries, "alerts": alerts, "totalMs": total_ms}


def markdown(results: Sequence[Result], now: datetime) -> str:
    alerts = [
        f"- **{_escaped(each.name)}**: {_escaped(each.summary or '')}"
        + (f" ({_escaped(each.hint)})" if each.hint else "")
        for each in results
        if each.triggered
    ]
    details = [
        f"- {_escaped(each.name)} ({each.type}): {each.level}, {each.ms}ms" for each in results
    ]
    blocks = (
        ["# Heartbeat Summary"],
        [now.isoformat(timespec="seconds")],
        ["## Action needed", "", *alerts] if alerts else ["All clear."],
        ["## Details", "", *details],
    )
    return "\n\n".join(map("\n".join, blocks)) + "\n"


def _escaped(text: str) -> str:
    """An underscore inside a word is no markup, and names are searched for as typed."""
    return re.sub(r"[\\`*\[\]<>&~|]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)


def summary_path(heartbeat: Heartbeat, folder: Path) -> Path | None:
    if heartbeat.output is None or heartbeat.output.lower() in ("/dev/null", "nul"):
        return None
    return folder / os.path.expanduser(heartbeat.output)


def write_summary(path: Path, results: Sequence[Result], now: datetime) -> None:
    """Raises UserError."""
    if not os.path.isfile(path):
        read_file(path)  # refuses a device or a pipe, which must not be replaced
    write_file(
        path,
        markdown(results, now).encode(errors="replace"),
        mode=None,
        alone=False,
        only_if=still_wanted,
    )
