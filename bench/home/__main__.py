"""Puts real people's requests about lights, sockets and the vacuum to roomtone and to Home Assistant."""

from bench import command
from bench.home import report
from bench.home.run import Plan, measure

if __name__ == "__main__":
    parser = command.parser_for("home", __doc__, resumes=False)
    parser.add_argument("--part", choices=("held_out", "tuning"), default="held_out")
    parser.add_argument("--others", type=int, default=10_000, help="at most this many other requests")
    command.main(parser.parse_args(), Plan, measure, report)
