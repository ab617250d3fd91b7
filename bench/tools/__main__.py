"""Times a real model of Gemma's size with 20 MCP tools, and two rooms that take turns on it."""

from bench import command
from bench.tools import report
from bench.tools.run import PARTS, Plan, measure

if __name__ == "__main__":
    parser = command.parser_for("tools", __doc__, resumes=False)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--requests", choices=("scored", "tuning"), default="scored")
    command.main(parser.parse_args(), Plan, measure, report)
