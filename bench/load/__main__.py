"""Measures one room's wait, a silent room's cost and the wait among several rooms, or a long run."""

import argparse
import contextlib
import shutil
import traceback
from collections.abc import AsyncIterator
from pathlib import Path

from agent.transport.native_sdk import start_sdk
from bench import command
from bench.latency.rig import Rig, rig
from bench.load import bystanders, report
from bench.load.plan import PARTS, Plan
from bench.load.soak import Soak
from bench.load.steps import Steps
from bench.results import Results
from tests.support.house import House
from tests.support.recordings import SPEECH_FOLDER

# Longer than any answer of the paced model.
MAX_TOKENS = 64
MODEL_SETTINGS = ("ROOMTONE_LLM_URL", "ROOMTONE_LLM_MODEL", "ROOMTONE_TEMPLATES")


def count(text: str) -> int:
    if not text.isdigit() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def program_in(checkout: str) -> str:
    program = Path(checkout).resolve() / ".venv" / "bin" / "roomtone"
    if not program.exists():
        raise argparse.ArgumentTypeError(f"{program} is missing. Run `uv sync` in {checkout}.")
    return str(program)


def arguments() -> argparse.Namespace:
    parser = command.parser_for("load", __doc__, resumes=False)
    add = parser.add_argument
    add("--parts", nargs="+", choices=PARTS, default=["idle", "wait"], help="(idle wait)")
    add("--before", type=program_in, metavar="CHECKOUT", help="also time one room of that checkout, in turns")
    add("--repeats", type=count, default=2, help="how often it goes through idle and wait (2)")
    add("--connections", type=count, default=4, help="made to the one room, in each repeat (4)")
    add("--turns", type=count, default=3, help="on each connection (3)")
    add("--silent-rooms", type=count, default=4, help="open while their cost is measured (4)")
    add("--rooms", type=count, default=8, help="open while some talk (8)")
    add("--talking", type=count, default=3, help="of those rooms (3)")
    add("--settle-s", type=count, default=15, help="for new connections to stop trying other routes (15)")
    add("--idle-s", type=float, default=8.5, help="for which silent rooms are measured: their loop (8.5)")
    add("--rounds", type=count, default=10, help="of the soak, each with 100 turns and 20 visits (10)")
    add("--seed", type=int, default=1, help="chooses the recordings")
    options = parser.parse_args()
    if not options.report and not SPEECH_FOLDER.exists():
        parser.error(f"the recordings are missing: put them in {SPEECH_FOLDER}")
    if not options.report and options.parts != ["soak"] and not shutil.which("go"):
        parser.error("the load generator is built with Go: put Go 1.26 on PATH")
    return options


@contextlib.asynccontextmanager
async def older_house(program: str | None, started: Rig, logs: Path) -> AsyncIterator[House | None]:
    if not program:
        yield None
        return
    ours = started.systems["roomtone"].houses["paced"].env
    async with House(command=[program], **{name: ours[name] for name in MODEL_SETTINGS}) as house:
        try:
            yield house
        finally:
            (logs / "before.log").write_text(house.output)


async def measure(plan: Plan, results: Results) -> None:
    start_sdk(with_its_log=False)
    if plan.parts != ["soak"]:
        await bystanders.build()
    systems = ["roomtone", "stock"] if "idle" in plan.parts else ["roomtone"]
    async with (
        rig(systems, ["paced"], MAX_TOKENS, results.folder) as started,
        older_house(plan.before, started, results.folder) as before,
    ):
        steps = Steps(plan, started, before, results).in_order()
        if "soak" in plan.parts:
            steps.append(("soak", lambda: Soak(started, results).play(plan.rounds)))
        for name, step in steps:
            try:
                await step()
            except Exception as error:  # The other steps are still measured.
                traceback.print_exc()
                results.add("failure", error=f"{name}: {error!r}")


if __name__ == "__main__":
    command.main(arguments(), Plan, measure, report)
