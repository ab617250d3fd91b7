"""Counts wakings, missed calls and cut-offs in recordings of real people. Needs ../shared/wake."""

from bench import command
from bench.hearing import report
from bench.hearing.run import Plan, measure
from bench.hearing.trials import PARTS

if __name__ == "__main__":
    parser = command.parser_for("hearing", __doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    command.main(parser.parse_args(), Plan, measure, report)
