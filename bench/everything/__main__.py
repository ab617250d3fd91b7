"""Times each skill by voice, typing and the API, each command, and the start, on an empty and a full box."""

from bench import command
from bench.everything import report
from bench.everything.run import WAYS, Plan, measure

if __name__ == "__main__":
    parser = command.parser_for("everything", __doc__, resumes=False)
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=list(WAYS))
    command.main(parser.parse_args(), Plan, measure, report)
