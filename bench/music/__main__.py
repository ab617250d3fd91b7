"""Plays music and a spoken programme back into the microphone. Needs ../shared/speech and ../shared/wake."""

from bench import command
from bench.music import report
from bench.music.run import PARTS, Plan, measure

if __name__ == "__main__":
    parser = command.parser_for("music", __doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--seconds", type=int, default=300, help="of each of the two, in an open room (300)")
    command.main(parser.parse_args(), Plan, measure, report)
