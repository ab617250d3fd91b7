"""What every benchmark's command does: parse, measure until done or stopped, report, exit."""

import argparse
import asyncio
import contextlib
import os
import signal
import sys
from collections.abc import Awaitable, Callable
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, NoReturn, Protocol

from bench.results import Results, circumstances


class Report(Protocol):
    """A benchmark's `report` module."""

    def write(self, results: Results, *, to_docs: bool) -> str: ...
    def passed(self, results: Results) -> bool: ...


def _folder_of_results(text: str) -> Path:
    if not (Path(text) / "results.jsonl").exists():
        raise argparse.ArgumentTypeError(f"{text} holds no results. Name a folder under bench/results/.")
    return Path(text)


def parser_for(benchmark: str, description: str | None, *, resumes: bool = True) -> argparse.ArgumentParser:
    """A parser with the options that `main` reads."""
    parser = argparse.ArgumentParser(f"python -m bench.{benchmark}", description=description)
    parser.set_defaults(benchmark=benchmark, resume=None)
    add = parser.add_argument
    add("--minutes", type=float, help="stop after this long, and report what there is")
    if resumes:
        add("--resume", type=_folder_of_results, metavar="FOLDER", help="play what that run still lacks")
    add("--report", type=_folder_of_results, metavar="FOLDER", help="play nothing; report on that run")
    add("--write-docs", action="store_true", help="put the figures in bench/README.md")
    return parser


async def _until_stopped(work: Awaitable[None], minutes: float | None) -> None:
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task
    loop.add_signal_handler(signal.SIGTERM, task.cancel)
    if minutes:
        loop.call_later(minutes * 60, task.cancel)
    await work


def main(
    options: argparse.Namespace,
    plan_type: type[Any],
    measure: Callable[[Any, Results], Awaitable[None]],
    report: Report,
) -> NoReturn:
    """`plan_type` is a dataclass whose fields are options. A run that is resumed keeps its first plan."""
    folder = options.resume or options.report
    results = Results(folder) if folder else Results.fresh(options.benchmark)
    if not options.report:
        chosen = {field.name: getattr(options, field.name) for field in fields(plan_type)}
        plan = plan_type(**(results.of("run")[0]["plan"] if folder else chosen))
        results.add("run", plan=asdict(plan), **circumstances())
        print(f"Raw results go to {results.folder}", flush=True)
        with contextlib.suppress(KeyboardInterrupt, asyncio.CancelledError):
            asyncio.run(_until_stopped(measure(plan, results), options.minutes))
        results = Results(results.folder)  # Other processes may have written to it too.
    print(f"\n{report.write(results, to_docs=options.write_docs)}")
    sys.stdout.flush()
    # LiveKit's native threads can panic while the interpreter shuts down.
    os._exit(0 if report.passed(results) else 1)
