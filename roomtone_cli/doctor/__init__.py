"""`roomtone doctor`: tries each part of a box, and names the remedy for each that fails."""

import dataclasses
import json as jsonlib
import logging
import os
import sys
import textwrap
from shutil import get_terminal_size

from roomtone_cli.doctor.finding import Finding
from roomtone_cli.exits import FAULT, WRONG_CALL

_LABELS = {"ok": "ok", "warning": "warn", "failed": "FAIL", "skipped": "skip"}
_MARGIN = 22


async def doctor(*, json: bool = False) -> int:
    from roomtone_cli.doctor.examination import examine

    # The parts that it tries would log each fault a second time, between the findings.
    logging.getLogger().addHandler(logging.NullHandler())
    findings = []
    async for finding in examine():
        findings.append(finding)
        if not json:
            print(_lines(finding), flush=True)
    failed = [finding.name for finding in findings if finding.status == "failed"]
    if json:
        print(jsonlib.dumps({"ok": not failed, "checks": list(map(dataclasses.asdict, findings))}, indent=2))
    else:
        print(f"\nFailed: {', '.join(failed)}. Mend the first one first." if failed else "\nNothing failed.")
    status = WRONG_CALL if "settings" in failed else FAULT if failed else 0
    if "livekit.rtc" in sys.modules:  # Its native threads can abort an interpreter that is shutting down.
        sys.stdout.flush()
        os._exit(status)
    return status


def _lines(finding: Finding) -> str:
    width = max(40, get_terminal_size().columns - _MARGIN)
    told = [
        *finding.detail.splitlines(),
        *(f"Remedy: {finding.remedy}" if finding.remedy else "").splitlines(),
    ]
    # An indented line is a command, which must stay whole to be pasted.
    lines = [
        part
        for line in told
        for part in ([line] if line.startswith(" ") else textwrap.wrap(line, width, break_long_words=False))
    ]
    return f"{_LABELS[finding.status]:<6}{finding.name}".ljust(_MARGIN) + f"\n{' ' * _MARGIN}".join(lines)
