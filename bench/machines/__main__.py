"""Loses one of two workers in three ways, and times its rooms. Needs Linux and redis-server."""

import os
import sys

from bench import command
from bench.machines import report
from bench.machines.run import Plan, measure
from tests.support.cluster import OWN_NETWORK, obstacle

_INSIDE = "BENCH_IN_OWN_NETWORK"

if __name__ == "__main__":
    parser = command.parser_for("machines", __doc__, resumes=False)
    parser.add_argument("--rooms", type=int, choices=range(2, 9), default=4, help="over both workers")
    options = parser.parse_args()
    if not options.report and _INSIDE not in os.environ:
        if reason := obstacle():
            parser.error(f"this benchmark {reason}")
        again = [*OWN_NETWORK, sys.executable, "-m", "bench.machines", *sys.argv[1:]]
        os.execvpe(again[0], again, os.environ | {_INSIDE: "1"})
    command.main(options, Plan, measure, report)
