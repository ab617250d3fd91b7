"""What the lanes of one run did, taken together.

`python -m tests.support.tally LEDGER SECONDS [FAILED_CHECK ...]` prints the last lines of tests/run and gives
its exit status. In the ledger, each lane writes NAME.jsonl as it goes, and tests/run adds NAME.status.
"""

import json
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

import pytest

# In the order of pytest's own closing line.
_OUTCOMES = ("failed", "passed", "skipped", "deselected", "xfailed", "xpassed", "error", "rerun")
_NAMED_AT_MOST = 20


class Recorder:
    """A lane's plug-in. Each line is written at once, so that a crash leaves what came before it."""

    def __init__(self, config: pytest.Config, file: Path) -> None:
        self._config = config
        self._file = file

    def pytest_sessionstart(self) -> None:
        self._write("started")
        # The tally gives the one closing line. With a lane's own beside it, tests would be counted twice.
        self._config.pluginmanager.get_plugin("terminalreporter").summary_stats = lambda: None

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self._write("error" if report.failed else "skipped", report.nodeid, _reason(report))

    def pytest_deselected(self, items: list[pytest.Item]) -> None:
        self._write("deselected", tests=[item.nodeid for item in items])

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        if not self._config.option.collectonly:
            self._write("collected", tests=[item.nodeid for item in session.items])

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._write("began", nodeid)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if outcome := self._config.hook.pytest_report_teststatus(report=report, config=self._config)[0]:
            self._write(outcome, report.nodeid, _reason(report))

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self) -> None:
        self._write("finished")

    def _write(self, kind: str, test: str = "", reason: str = "", *, tests: list[str] | None = None) -> None:
        with self._file.open("a") as file:
            for each in [test] if tests is None else tests:
                print(json.dumps([kind, each, reason]), file=file)


def _reason(report: pytest.TestReport | pytest.CollectReport) -> str:
    crash = getattr(report.longrepr, "reprcrash", None)
    return crash.message.partition("\n")[0][:200] if crash else ""


@dataclass
class Tally:
    # For each kind of line, its tests and their reasons. Both lanes collect, and report, the same files.
    lines: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    problems: list[str] = field(default_factory=list)

    def add_lane(self, name: str, status: int, written: str) -> None:
        lines = [json.loads(line) for line in written.splitlines(keepends=True) if line.endswith("\n")]
        for kind, test, reason in lines:
            self.lines[kind][test] = reason
        kinds = {kind for kind, _, _ in lines}
        ended_early = bool(lines) and "finished" not in kinds
        explained = status == pytest.ExitCode.TESTS_FAILED and kinds & {"failed", "error"}
        if ended_early or (status and not explained):
            last = [f", at {test}" for kind, test, _ in lines if kind == "began"][-1:]
            self.problems.append(f"the {name} lane broke off with status {status}{''.join(last)}")

    @property
    def not_run(self) -> list[str]:
        ended = ("passed", "failed", "error", "skipped", "xfailed", "xpassed")
        return [test for test in self.lines["collected"] if not any(test in self.lines[end] for end in ended)]

    @property
    def counts(self) -> Counter[str]:
        """Whatever else fails the run is an error, so that the closing line cannot read as a pass."""
        counts = Counter({outcome: len(self.lines[outcome]) for outcome in _OUTCOMES})
        return counts + Counter(error=len(self.problems) + len(self.not_run))

    def report(self, seconds: int) -> list[str]:
        def named(word: str, kind: str) -> list[str]:
            return [f"{word} {test} - {why}".removesuffix(" - ") for test, why in self.lines[kind].items()]

        not_run = [f"NOT RUN {test}" for test in self.not_run]
        if len(not_run) > _NAMED_AT_MOST:
            not_run[_NAMED_AT_MOST:] = [f"NOT RUN {len(not_run) - _NAMED_AT_MOST} more"]
        counted = ", ".join(
            f"{count} {'errors' if outcome == 'error' and count > 1 else outcome}"
            for outcome in _OUTCOMES
            if (count := self.counts[outcome])
        )
        took = f"{seconds:.2f}s ({timedelta(seconds=seconds)})"
        return [
            *named("FAILED", "failed"),
            *named("ERROR", "error"),
            *not_run,
            *(f"ERROR {problem}" for problem in self.problems),
            *(named("RERUN", "rerun") or ["No test was tried again."]),
            f"= {counted or 'no tests ran'} in {took} =".center(80, "="),
        ]


def main(ledger: str, seconds: str, *failed_checks: str) -> int:
    tally = Tally(problems=[f"`{check}` failed" for check in failed_checks])
    for status in sorted(Path(ledger).glob("*.status")):
        record = status.with_suffix(".jsonl")
        tally.add_lane(status.stem, int(status.read_text()), record.read_text() if record.exists() else "")
    print(*tally.report(int(seconds)), sep="\n")
    return 1 if tally.counts["failed"] or tally.counts["error"] else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
