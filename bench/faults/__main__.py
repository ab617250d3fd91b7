"""Breaks a running house on purpose, and counts who goes unanswered. docs/reliability.md gives the method."""

import argparse
import asyncio
import logging
import os
import shutil
import signal
import sys
from pathlib import Path

from bench.faults import catalogue, lan, report, rooms
from bench.faults.firefox import firefox_path
from bench.results import Results, circumstances

PARTS = ("rooms", "lan")
BROWSERS = ("chromium", "firefox")


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m bench.faults", description=__doc__)
    add = parser.add_argument
    add("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    add("--turns", type=int, default=100, help="play at least this many (100)")
    add(
        "--rooms", type=int, choices=range(1, len(rooms.RESIDENTS) + 1), default=2, help="talking at once (2)"
    )
    add("--only", default="", metavar="TEXT", help="deal only the faults whose name holds this")
    add("--browsers", nargs="+", choices=BROWSERS, default=list(BROWSERS))
    add("--seed", type=int, default=1)
    add("--report", type=Path, metavar="FOLDER", help="play nothing; report on that run")
    add("--write-docs", action="store_true", help="put the tables in docs/reliability.md")
    options = parser.parse_args()
    names = [fault.name for fault in catalogue.WITH_SCRIPTED_MODEL + catalogue.WITH_OLLAMA]
    if not any(options.only in name for name in names):
        parser.error(f"no fault is named so. They are: {'; '.join(names)}")
    if options.report and not (options.report / "results.jsonl").exists():
        parser.error(f"{options.report} holds no results. Name a folder under bench/results/.")
    can_make_hosts = os.geteuid() == 0 and all(map(shutil.which, ("ip", "nft", "certutil")))
    if "lan" in options.parts and not options.report and not can_make_hosts:
        parser.error("the LAN part needs Linux, root, ip, nft and certutil. Leave it out with --parts rooms.")
    wants_firefox = "lan" in options.parts and "firefox" in options.browsers and not options.report
    if wants_firefox and not (firefox_path() and shutil.which("pulseaudio")):
        parser.error("Firefox or pulseaudio is not on PATH. Install both, or use --browsers chromium.")
    return options


async def play(options: argparse.Namespace, results: Results) -> None:
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, asyncio.current_task().cancel)
    if "rooms" in options.parts:
        await rooms.run(
            results, turns=options.turns, rooms=options.rooms, seed=options.seed, only=options.only
        )
    if "lan" in options.parts:
        await lan.run(results, options.browsers)


def main() -> int:
    options = arguments()
    logging.getLogger("livekit").setLevel(logging.CRITICAL)  # It would report each fault that is dealt.
    folder = options.report
    if not folder:
        results = Results.fresh("faults")
        folder = results.folder
        results.add("run", seed=options.seed, **circumstances())
        print(f"Raw results go to {folder}", flush=True)
        try:
            asyncio.run(play(options, results))
        except (KeyboardInterrupt, asyncio.CancelledError):
            results.add("failure", error="the run was stopped before its end")
    results = Results(folder)  # The other hosts have written to it too.
    print(f"\n{report.write(results, to_docs=options.write_docs)}")
    return 0 if report.passed(results) else 1


if __name__ == "__main__":
    status = main()
    sys.stdout.flush()
    os._exit(status)  # LiveKit's native threads can panic while the interpreter shuts down.
