"""The chart of docs/capacity.md: the wait against the number of open rooms."""

import math
from html import escape

from bench.latency.chart import FAINT, INK, OURS, THEIRS

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 820, 380, 70, 50, 70, 60
TITLE = "From the end of speech to the first sound (p50), by open rooms"


def _text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def chart(waits_s: dict[str, dict[int, float]]) -> str:
    """Takes each system's wait by its number of rooms."""
    steps = sorted({rooms for line in waits_s.values() for rooms in line})
    top_s = math.ceil(max(wait for line in waits_s.values() for wait in line.values()))

    def x(rooms: int) -> float:
        return LEFT + rooms / steps[-1] * (WIDTH - LEFT - RIGHT)

    def y(seconds: float) -> float:
        return HEIGHT - BOTTOM - seconds / top_s * (HEIGHT - TOP - BOTTOM)

    marks = [_text(x(rooms), y(0) + 22, str(rooms)) for rooms in steps]
    for second in range(top_s + 1):
        marks.append(f'<path d="M{LEFT} {y(second):.0f}H{WIDTH - RIGHT}" stroke="{FAINT}"/>')
        marks.append(_text(LEFT - 10, y(second) + 5, f"{second} s", "end"))
    for system, line in waits_s.items():
        colour = OURS if system == "roomtone" else THEIRS
        points = " ".join(f"{x(rooms):.0f},{y(wait):.0f}" for rooms, wait in line.items())
        marks.append(f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="3"/>')
        for rooms, wait in line.items():
            label = f"{system} {wait:.2f} s" if rooms == max(line) else f"{wait:.2f} s"
            marks.append(f'<circle cx="{x(rooms):.0f}" cy="{y(wait):.0f}" r="5" fill="{colour}"/>')
            marks.append(_text(x(rooms), y(wait) - 12, label, "end" if rooms == steps[-1] else "middle"))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" '
            f'font-family="system-ui, sans-serif" font-size="14" fill="{INK}">',
            f"<title>{TITLE}</title>",
            '<rect width="100%" height="100%" fill="#fff"/>',
            f'<text x="16" y="28" font-weight="600">{TITLE}</text>',
            *marks,
            _text(WIDTH / 2, HEIGHT - 14, "Open rooms"),
            "</svg>\n",
        ]
    )
