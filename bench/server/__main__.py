"""Times a long journal against a short one, then drives the real token server as hard as it will go."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench import command
from bench.results import Results
from bench.server import ceiling, journal, report


@dataclass(frozen=True)
class Plan:
    events: int
    seconds: float


async def measure(plan: Plan, results: Results) -> None:
    # Not in /tmp, which may be memory: a write has to wait for a real disk.
    with tempfile.TemporaryDirectory(dir=results.folder) as folder:
        await journal.measure(Path(folder), plan.events, results)
        await ceiling.measure(Path(folder), plan.seconds, results)


if __name__ == "__main__":
    parser = command.parser_for("server", __doc__, resumes=False)
    parser.add_argument("--events", type=int, default=1_000_000, help="in the long journal")
    parser.add_argument("--seconds", type=float, default=4, help="for each kind of load")
    options = parser.parse_args()
    if options.events <= journal.SHORT or options.seconds <= 0:
        parser.error(f"--events must be over {journal.SHORT}, and --seconds over 0")
    command.main(options, Plan, measure, report)
