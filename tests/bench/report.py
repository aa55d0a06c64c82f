"""Prints Markdown tables and draws the chart."""

from pathlib import Path
from typing import Sequence
from xml.sax.saxutils import escape

BAR_COLOURS = ("#7fb2dc", "#1f6fb2", "#e08a1e")
LABEL_WIDTH, PLOT_WIDTH, CHART_WIDTH = 110, 520, 700
BAR_HEIGHT, GROUP_GAP, TITLE_HEIGHT = 14, 10, 40


def start_table(title: str, columns: Sequence[str]) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    print("|---|" + "--:|" * (len(columns) - 1))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{2 if seconds < 0.01 else 1 if seconds < 1 else 0}f}"


def _text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words)}</text>'


def _bar(x: float, y: float, width: float, colour: str) -> str:
    return (f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.1f}" height="{BAR_HEIGHT - 1}" '
            f'fill="{colour}"/>')


def draw_chart(path: Path, title: str, series: dict[str, dict[str, float]]) -> None:
    """Draws ratios as bars on a linear scale: a colour for each series, a group for each key."""
    scale = PLOT_WIDTH / max(ratio for ratios in series.values() for ratio in ratios.values())
    shapes = [_text(12, 24, title, 'font-size="16" font-weight="bold"')]
    y = TITLE_HEIGHT
    for name, colour in zip(series, BAR_COLOURS):
        shapes += [_bar(LABEL_WIDTH, y, BAR_HEIGHT, colour), _text(LABEL_WIDTH + 20, y + 11, name)]
        y += BAR_HEIGHT + 2
    y += GROUP_GAP
    for group in dict.fromkeys(key for ratios in series.values() for key in ratios):
        shapes.append(_text(LABEL_WIDTH - 8, y + 4 + BAR_HEIGHT * len(series) / 2, group,
                            'text-anchor="end"'))
        for ratios, colour in zip(series.values(), BAR_COLOURS):
            if group in ratios:
                width = ratios[group] * scale
                shapes += [_bar(LABEL_WIDTH, y, width, colour),
                           _text(LABEL_WIDTH + width + 5, y + 11, f"{ratios[group]:.1f}x")]
            y += BAR_HEIGHT
        y += GROUP_GAP
    path.write_text("\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {CHART_WIDTH} {y}" '
        f'width="{CHART_WIDTH}" font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>', *shapes, "</svg>\n"]))
