"""Puts real people's requests to a box with nothing connected. Needs ../shared/requests."""

from bench import command
from bench.requests import report
from bench.requests.run import PARTS, Plan, measure

if __name__ == "__main__":
    parser = command.parser_for("requests", __doc__, resumes=False)
    parser.add_argument("--part", choices=("held_out", "tuning"), default="held_out")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    command.main(parser.parse_args(), Plan, measure, report)
