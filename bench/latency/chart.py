"""The chart of docs/latency.md: a bar to each p50, and a whisker to each p90."""

import math
from dataclasses import dataclass
from html import escape

WIDTH, LEFT, RIGHT, ROW = 820, 190, 130, 28
INK, FAINT, OURS, THEIRS = "#1f2328", "#d8dee4", "#0b6e5f", "#8c959f"


@dataclass(frozen=True)
class Bar:
    label: str
    p50_s: float
    p90_s: float
    cut_offs: str
    ours: bool


def _text(x: float, y: float, words: str, anchor: str = "start", weight: int = 400) -> str:
    return (
        f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" font-weight="{weight}">{escape(words)}</text>'
    )


def chart(groups: dict[str, list[Bar]]) -> str:
    longest_s = max(bar.p90_s for bars in groups.values() for bar in bars)
    # Room is left for the figures after the longest whisker.
    per_s = (WIDTH - LEFT - RIGHT - 80) / longest_s
    marks, y = [], 34
    for title, bars in groups.items():
        y += ROW + 4
        marks += [_text(16, y, title, weight=600), _text(WIDTH - 16, y, "False cut-offs", "end", 600)]
        for bar in bars:
            y += ROW
            p50, p90, weight = LEFT + bar.p50_s * per_s, LEFT + bar.p90_s * per_s, 600 if bar.ours else 400
            marks += [
                _text(LEFT - 10, y, bar.label, "end", weight),
                f'<rect x="{LEFT}" y="{y - 14}" width="{p50 - LEFT:.0f}" height="18" '
                f'fill="{OURS if bar.ours else THEIRS}"/>',
                f'<path d="M{p50:.0f} {y - 5}H{p90:.0f}m0 -5v10" stroke="{INK}" fill="none"/>',
                _text(p90 + 8, y, f"{bar.p50_s:.2f} / {bar.p90_s:.2f} s", weight=weight),
                _text(WIDTH - 16, y, bar.cut_offs, "end", weight),
            ]
    grid = []
    for second in range(math.floor(longest_s) + 1):
        x = LEFT + second * per_s
        grid += [
            f'<path d="M{x:.0f} 74V{y + 14}" stroke="{FAINT}"/>',
            _text(x, y + 30, f"{second} s", "middle"),
        ]
    title = "From the end of speech to the first sound: p50 (bar) and p90 (whisker)"
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {y + 46}" role="img" '
            f'font-family="system-ui, sans-serif" font-size="14" fill="{INK}">',
            f"<title>{title}</title>",
            '<rect width="100%" height="100%" fill="#fff"/>',
            _text(16, 28, title, weight=600),
            *grid,
            *marks,
            "</svg>\n",
        ]
    )
