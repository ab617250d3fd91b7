"""Counts what a room answers that it should not, and what it misses. bench/README.md gives the method."""

import argparse
from pathlib import Path

from bench import command
from bench.attention import material, report
from bench.attention.run import PARTS, Plan, Run
from tests.support.recordings import SPEECH_FOLDER


def arguments() -> argparse.Namespace:
    parser = command.parser_for("attention", __doc__)
    add = parser.add_argument
    add("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    add("--limit", type=int, metavar="N", help="play only this many of each kind")
    add("--rooms", type=int, choices=range(1, 5), default=3, help="playing at once, unless timed (3)")
    add("--sentences", default=str(material.SCORED), metavar="FILE", help="tune on tuning.toml, not on these")
    add("--model", help="for `ambient`: ROOMTONE_LLM_MODEL, in place of the small profile's")
    add("--llm-url", metavar="URL", help="for `ambient`: ROOMTONE_LLM_URL. ROOMTONE_LLM_KEY is passed on")
    options = parser.parse_args()
    if options.limit is not None and options.limit < 1:
        parser.error("--limit must be 1 or more")
    if not (options.resume or options.report) and not Path(options.sentences).is_file():
        parser.error(f"there is no {options.sentences}. Name a file like {material.TUNING}.")
    if not options.report and not SPEECH_FOLDER.exists():
        parser.error(f"the recordings are missing: put them in {SPEECH_FOLDER}")
    return options


if __name__ == "__main__":
    command.main(arguments(), Plan, lambda plan, results: Run(plan, results).play(), report)
