"""Measures silent rooms, the wait under load, and a long run. docs/capacity.md gives the method."""

import argparse
import shutil
import traceback

from agent.sdk_traffic import start_sdk
from bench import command
from bench.latency.rig import rig
from bench.load import bystanders, report
from bench.load.plan import PARTS, Plan
from bench.load.soak import Soak
from bench.load.steps import Steps
from bench.results import Results
from tests.support.recordings import SPEECH_FOLDER

# Longer than any answer of the paced model.
MAX_TOKENS = 64


def count(text: str) -> int:
    if not text.isdigit() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def arguments() -> argparse.Namespace:
    parser = command.parser_for("load", __doc__, resumes=False)
    add = parser.add_argument
    add("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    add("--rooms", nargs="+", type=count, default=[1, 4, 8, 16], help="open rooms at each step (1 4 8 16)")
    add("--stock-rooms", nargs="*", type=count, default=[1, 4, 8], help="the same for stock (1 4 8)")
    add("--talk-at", nargs="+", type=count, default=[1, 4, 16], help="steps that time the wait (1 4 16)")
    add("--talking", type=count, default=3, help="rooms in conversation (3)")
    add("--turns", type=count, default=18, help="turns at each step; the last step has twice as many (18)")
    add("--idle-s", type=count, default=17, help="how long silent rooms are measured for (17)")
    add("--rounds", type=count, default=10, help="of the soak, each with 100 turns and 20 visits (10)")
    add("--seed", type=int, default=1, help="chooses the recordings")
    options = parser.parse_args()
    if not options.report and not SPEECH_FOLDER.exists():
        parser.error(f"the recordings are missing: put them in {SPEECH_FOLDER}")
    if not options.report and options.parts != ["soak"] and not shutil.which("go"):
        parser.error("the load generator is built with Go: put Go 1.26 on PATH")
    options.rooms, options.stock_rooms = sorted(set(options.rooms)), sorted(set(options.stock_rooms))
    return options


async def measure(plan: Plan, results: Results) -> None:
    start_sdk(with_its_log=False)
    has_steps = plan.parts != ["soak"]
    systems = ["roomtone", "stock"] if has_steps and plan.stock_rooms else ["roomtone"]
    if has_steps:
        await bystanders.build()
    async with rig(systems, ["paced"], MAX_TOKENS, results.folder) as started:
        for part in [*(systems if has_steps else []), *(["soak"] if "soak" in plan.parts else [])]:
            try:
                if part == "soak":
                    await Soak(started, results).play(plan.rounds)
                else:
                    await Steps(plan, started, results, part).play()
            except Exception as error:  # The other parts are still measured.
                traceback.print_exc()
                results.add("failure", error=f"{part}: {error!r}")


if __name__ == "__main__":
    command.main(arguments(), Plan, measure, report)
