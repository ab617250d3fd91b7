"""Times the first sound of an answer, for roomtone and three others. docs/latency.md gives the method."""

import argparse
import asyncio
import contextlib
import hashlib
import json
import os
import signal
import sys
from dataclasses import asdict, fields
from pathlib import Path

from agent.hearing.whisper_files import whisper_folder
from bench.latency import material, report
from bench.latency.rig import rig
from bench.latency.run import MODELS, PARTS, SYSTEMS, Plan, Run
from bench.results import ROOT, Results, circumstances
from tests.support.recordings import SPEECH_FOLDER, small_settings, transcribe


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m bench.latency", description=__doc__)
    add = parser.add_argument
    add("--systems", nargs="+", choices=SYSTEMS, default=list(SYSTEMS))
    add("--models", nargs="+", choices=MODELS, default=list(MODELS))
    add("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    add("--turns", type=int, default=50, help="counted turns for each system and model (50)")
    add("--splices", type=int, default=40, help="spliced utterances for each system (40)")
    add("--natural-pauses", action=argparse.BooleanOptionalAction, default=True, help="also speech/pauses/")
    add("--barge-ins", type=int, default=12)
    add("--max-tokens", type=int, default=7, help="the cap on each reply of the real model (7)")
    add("--seed", type=int, default=1, help="chooses the order of the recordings and the splices")
    add("--minutes", type=float, help="stop after this long, and report what there is")
    add("--resume", type=Path, metavar="FOLDER", help="play what that run still lacks")
    add("--report", type=Path, metavar="FOLDER", help="play nothing; report on that run")
    add("--write-docs", action="store_true", help="put the tables and the chart in docs/latency.md")
    # A list may be given with spaces or with commas.
    options = parser.parse_args([part for argument in sys.argv[1:] for part in argument.split(",")])
    if (folder := options.resume or options.report) and not (folder / "results.jsonl").exists():
        parser.error(f"{folder} holds no results. Name a folder under bench/results/.")
    if not options.report and not SPEECH_FOLDER.exists():
        parser.error(f"the recordings are missing: put them in {SPEECH_FOLDER}")
    if "paced" not in options.models and set(options.parts) != {"latency"}:
        options.parts = ["latency"]
        print("Cut-offs and barge-in need the paced model, so they are left out.")
    return options


def full_window_readings() -> dict[str, str]:
    """Kept between runs, for as long as the weights and the recordings are the same: they take 25 s."""
    clips = material.clips("commands") + material.clips("pauses")
    digest = hashlib.sha256((whisper_folder(small_settings(), "base") / "model.bin").read_bytes())
    digest.update(b"".join(clip.samples.tobytes() for clip in clips))
    path = ROOT / "bench" / "results" / f"readings-{digest.hexdigest()[:8]}.json"
    if not path.exists():
        print("Reading each recording on Whisper's 30 s window", flush=True)
        path.write_text(json.dumps({clip.name: transcribe(clip.samples) for clip in clips}))
    return json.loads(path.read_text())


async def measure(plan: Plan, results: Results, minutes: float | None) -> None:
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, asyncio.current_task().cancel)
    if minutes:
        asyncio.get_running_loop().call_later(minutes * 60, asyncio.current_task().cancel)
    readings = full_window_readings()
    async with rig(plan.systems, plan.models, plan.max_tokens, results.folder) as started:
        await Run(plan, started, results, readings).play()


def main() -> int:
    options = arguments()
    if folder := options.resume or options.report:
        results = Results(folder)
        plan = Plan(**results.of("run")[0]["plan"])
    else:
        results = Results.fresh("latency")
        plan = Plan(**{field.name: getattr(options, field.name) for field in fields(Plan)})
    if not options.report:
        results.add("run", plan=asdict(plan), **circumstances())
        print(f"Raw results go to {results.folder}", flush=True)
        with contextlib.suppress(KeyboardInterrupt, asyncio.CancelledError):
            asyncio.run(measure(plan, results, options.minutes))
    print(f"\n{report.write(results, to_docs=options.write_docs)}")
    return 1 if results.of("failure") else 0


if __name__ == "__main__":
    status = main()
    sys.stdout.flush()
    os._exit(status)  # LiveKit's native threads can panic while the interpreter shuts down.
