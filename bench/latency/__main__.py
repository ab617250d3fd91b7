"""Times the first sound of an answer, for roomtone and three others. bench/README.md gives the method."""

import argparse
import hashlib
import json
import sys

from agent.stt.whisper.files import whisper_folder
from bench import command
from bench.latency import material, report
from bench.latency.rig import rig
from bench.latency.run import MODELS, PARTS, SYSTEMS, Plan, Run
from bench.results import ROOT, Results
from tests.support.recordings import SPEECH_FOLDER, small_settings, transcribe


def arguments() -> argparse.Namespace:
    parser = command.parser_for("latency", __doc__)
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
    # A list may be given with spaces or with commas.
    options = parser.parse_args([part for argument in sys.argv[1:] for part in argument.split(",")])
    if not options.report and not SPEECH_FOLDER.exists():
        parser.error(f"the recordings are missing: put them in {SPEECH_FOLDER}")
    if "paced" not in options.models and set(options.parts) != {"latency"}:
        options.parts = ["latency"]
        print("Cut-offs and barge-in need the paced model, so they are left out.")
    return options


def full_window_readings() -> dict[str, str]:
    """Kept between runs, for as long as the weights and the recordings are the same: they take 40 s."""
    clips = material.clips("commands") + material.clips("pauses")
    digest = hashlib.sha256((whisper_folder(small_settings(), "base") / "model.bin").read_bytes())
    digest.update(b"".join(clip.samples.tobytes() for clip in clips))
    path = ROOT / "bench" / "results" / f"readings-{digest.hexdigest()[:8]}.json"
    if not path.exists():
        print("Reading each recording on Whisper's 30 s window", flush=True)
        path.write_text(json.dumps({clip.name: transcribe(clip.samples) for clip in clips}))
    return json.loads(path.read_text())


async def measure(plan: Plan, results: Results) -> None:
    readings = full_window_readings()
    async with rig(plan.systems, plan.models, plan.max_tokens, results.folder) as started:
        await Run(plan, started, results, readings).play()


if __name__ == "__main__":
    command.main(arguments(), Plan, measure, report)
