"""Raw results, written a line at a time, and the place in the README where their figures go."""

import json
import os
import platform
import re
import subprocess
from datetime import UTC, datetime
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
README = ROOT / "bench" / "README.md"


class Results:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self._path = folder / "results.jsonl"
        lines = self._path.read_text().splitlines(keepends=True) if self._path.exists() else []
        self.records: list[dict] = [json.loads(line) for line in lines if line.endswith("\n")]

    @classmethod
    def fresh(cls, benchmark: str) -> "Results":
        return cls(ROOT / "bench" / "results" / f"{benchmark}-{datetime.now(UTC):%Y%m%d-%H%M%S}")

    def add(self, kind: str, **fields: object) -> dict:
        record = {"kind": kind, **fields}
        self.records.append(record)
        with self._path.open("a") as file:
            print(json.dumps(record), file=file)
        return record

    def of(self, kind: str, **fields: object) -> list[dict]:
        return [
            r for r in self.records if r["kind"] == kind and all(r.get(k) == v for k, v in fields.items())
        ]


def circumstances() -> dict[str, str]:
    cpuinfo = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    commit = subprocess.run(["git", "rev-parse", "--short", "HEAD"], cwd=ROOT, capture_output=True, text=True)
    processor = named[1] if named else platform.machine()
    return {
        "machine": f"{os.cpu_count()} cores of {processor}, {platform.system()}",
        "date": f"{datetime.now(UTC):%Y-%m-%d}",
        "commit": commit.stdout.strip() or "unknown",
    }


def table(heads: list[str], rows: list[list[object]]) -> str:
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def fill_in(page: Path, name: str, figures: str) -> None:
    """Replaces what stands between `<!-- name -->` and `<!-- /name -->`."""
    before, opening, rest = page.read_text().partition(f"<!-- {name} -->")
    _, closing, after = rest.partition(f"<!-- /{name} -->")
    if not closing:
        raise SystemExit(f"{page} has no <!-- {name} --> and <!-- /{name} --> to put the figures between.")
    page.write_text(f"{before}{opening}\n{figures}\n{closing}{after}")


def measured_on(results: Results) -> str:
    run = results.of("run")[0]
    return f"Measured on {run['machine']}, on {run['date']}, at commit {run['commit']}."
