"""Breaks a running house on purpose, and counts what is unanswered, lost or doubled."""

import argparse
import asyncio
import logging
import os
import shutil
from dataclasses import dataclass

from bench import command
from bench.faults import catalogue, effects, lan, network, report, rooms
from bench.faults.firefox import firefox_path
from bench.results import Results

PARTS = ("rooms", "effects", "lan")
BROWSERS = ("chromium", "firefox")


@dataclass(frozen=True)
class Plan:
    parts: list[str]
    turns: int
    rooms: int
    only: list[str]
    browsers: list[str]
    networks: list[str]
    seed: int


def arguments() -> argparse.Namespace:
    parser = command.parser_for("faults", __doc__, resumes=False)
    names = [fault.name for fault in catalogue.WITH_SCRIPTED_MODEL + catalogue.WITH_OLLAMA]
    add = parser.add_argument
    add("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    add("--turns", type=int, default=100, help="play at least this many (100)")
    add(
        "--rooms", type=int, choices=range(1, len(rooms.RESIDENTS) + 1), default=3, help="talking at once (3)"
    )
    add("--only", nargs="+", default=names, metavar="TEXT", help="deal only faults whose name holds one")
    add("--browsers", nargs="+", choices=BROWSERS, default=list(BROWSERS))
    add("--networks", nargs="+", choices=network.CONDITIONS, default=list(network.CONDITIONS))
    add("--seed", type=int, default=1)
    options = parser.parse_args()
    for text in options.only:
        if not any(text in name for name in names):
            parser.error(f"no fault's name holds {text!r}. They are: {'; '.join(names)}")
    if "lan" in options.parts and not options.report:
        if os.geteuid() != 0 or not all(map(shutil.which, ("ip", "nft", "certutil"))):
            parser.error("the LAN part needs Linux, root, ip, nft and certutil. Leave it out with --parts.")
        if "firefox" in options.browsers and not (firefox_path() and shutil.which("pulseaudio")):
            parser.error("Firefox or pulseaudio is not on PATH. Install both, or use --browsers chromium.")
    return options


async def measure(plan: Plan, results: Results) -> None:
    logging.getLogger("livekit").setLevel(logging.CRITICAL)  # It would report each fault that is dealt.
    try:
        if "rooms" in plan.parts:
            await rooms.run(results, turns=plan.turns, rooms=plan.rooms, seed=plan.seed, only=plan.only)
        if "effects" in plan.parts:
            await effects.run(results, turns=plan.turns, seed=plan.seed)
        if "lan" in plan.parts:
            await lan.run(results)
    except asyncio.CancelledError:
        results.add("failure", error="the run was stopped before its end")
        raise


if __name__ == "__main__":
    command.main(arguments(), Plan, measure, report)
