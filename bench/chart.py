# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Draws speed-ups as bars on a logarithmic scale, in SVG."""

import math
from html import escape

COLOURS = ("#1a73c8", "#a8b0b8")
LEFT, WIDTH, TOP, BAR, GAP = 120, 540, 56, 12, 10


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y}" width="{width:.0f}" height="{height}" fill="{colour}"/>'


def draw(title: str, series: list[str], rows: dict[str, dict[str, float]]) -> str:
    """A row may lack a value for any of the series, of which there are at most two."""
    doublings = math.ceil(math.log2(max(2, *(max(row.values()) for row in rows.values()))))
    step = len(series) * BAR + GAP
    bottom = TOP + len(rows) * step

    def x(speedup: float) -> float:
        return LEFT + WIDTH * math.log2(speedup) / doublings

    parts = [box(0, 0, LEFT + WIDTH + 60, bottom + 28, "white"), text(LEFT, 20, title)]
    for tick in (2**power for power in range(doublings + 1)):
        parts.append(box(x(tick), TOP - 4, 1, bottom - TOP + 4, "#e2e5e8"))
        parts.append(text(x(tick), bottom + 16, f"{tick}x", "middle"))
    for index, name in enumerate(series):
        parts.append(box(LEFT + 110 * index, 30, BAR, BAR, COLOURS[index]))
        parts.append(text(LEFT + 110 * index + BAR + 5, 40, name))
    for number, (label, row) in enumerate(rows.items()):
        parts.append(text(LEFT - 8, TOP + number * step + BAR + 3, label, "end"))
        for index, name in enumerate(series):
            if name in row:
                y, end = TOP + number * step + index * BAR, x(row[name])
                parts.append(box(min(LEFT, end), y, abs(end - LEFT), BAR - 1, COLOURS[index]))
                parts.append(text(max(LEFT, end) + 4, y + BAR - 2, f"{row[name]:.1f}x"))
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + WIDTH + 60}" '
        f'height="{bottom + 28}" font-family="sans-serif" font-size="12">'
    )
    return "\n".join([head, *parts, "</svg>\n"])
