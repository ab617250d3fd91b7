"""Counts what a room answers that it should not, and what it misses. docs/attention.md gives the method."""

import argparse
import asyncio
import contextlib
import os
import signal
import sys
from dataclasses import asdict, fields
from pathlib import Path

from bench.attention import material, report
from bench.attention.run import PARTS, Plan, Run
from bench.results import Results, circumstances
from tests.support.recordings import SPEECH_FOLDER


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m bench.attention", description=__doc__)
    add = parser.add_argument
    add("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    add("--limit", type=int, metavar="N", help="play only this many of each kind")
    add("--rooms", type=int, choices=range(1, 5), default=4, help="playing at once, unless timed (4)")
    add("--sentences", default=str(material.SCORED), metavar="FILE", help="tune on tuning.toml, not on these")
    add("--model", help="for `ambient`: ROOMTONE_LLM_MODEL, in place of the small profile's")
    add("--llm-url", metavar="URL", help="for `ambient`: ROOMTONE_LLM_URL. ROOMTONE_LLM_KEY is passed on")
    add("--resume", type=Path, metavar="FOLDER", help="play what that run still lacks")
    add("--report", type=Path, metavar="FOLDER", help="play nothing; report on that run")
    add("--write-docs", action="store_true", help="put the table in docs/attention.md")
    options = parser.parse_args()
    folder = options.resume or options.report
    if folder and not (folder / "results.jsonl").exists():
        parser.error(f"{folder} holds no results. Name a folder under bench/results/.")
    if options.limit is not None and options.limit < 1:
        parser.error("--limit must be 1 or more")
    if not folder and not Path(options.sentences).is_file():
        parser.error(f"there is no {options.sentences}. Name a file like {material.TUNING}.")
    if not options.report and not SPEECH_FOLDER.exists():
        parser.error(f"the recordings are missing: put them in {SPEECH_FOLDER}")
    return options


async def measure(plan: Plan, results: Results) -> None:
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, asyncio.current_task().cancel)
    await Run(plan, results).play()


def main() -> int:
    options = arguments()
    if folder := options.resume or options.report:
        results = Results(folder)
        plan = Plan(**results.of("run")[0]["plan"])
    else:
        results = Results.fresh("attention")
        plan = Plan(**{field.name: getattr(options, field.name) for field in fields(Plan)})
    if not options.report:
        results.add("run", plan=asdict(plan), **circumstances())
        print(f"Raw results go to {results.folder}", flush=True)
        with contextlib.suppress(KeyboardInterrupt, asyncio.CancelledError):
            asyncio.run(measure(plan, results))
    print(f"\n{report.write(results, to_docs=options.write_docs)}")
    return 0 if report.passed(results) else 1


if __name__ == "__main__":
    status = main()
    sys.stdout.flush()
    os._exit(status)  # LiveKit's native threads can panic while the interpreter shuts down.
