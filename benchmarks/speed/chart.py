"""The README's chart, as SVG."""

from benchmarks.speed.meters import ms

_LABEL_WIDTH = 140
_BAR_WIDTH = 480
_ROW_HEIGHT = 22


def draw(panels: dict[str, dict[str, float]]) -> str:
    """One group of bars for each panel, each on its own scale."""
    shapes, y = [], 8
    for title, times in panels.items():
        y += _ROW_HEIGHT
        shapes.append(f'<text x="16" y="{y}" font-weight="bold">{title}</text>')
        for name, time in times.items():
            y += _ROW_HEIGHT
            width = max(round(_BAR_WIDTH * time / max(times.values())), 1)
            colour = "#0969da" if name.startswith("refdesk") else "#afb8c1"
            shapes += [
                f'<text x="{_LABEL_WIDTH - 8}" y="{y}" text-anchor="end">{name}</text>',
                f'<path d="M{_LABEL_WIDTH} {y - 13}h{width}v16h-{width}z" fill="{colour}"/>',
                f'<text x="{_LABEL_WIDTH + width + 6}" y="{y}">{ms(time)}</text>',
            ]
        y += 12
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{y + 8}" '
            'font-family="sans-serif" font-size="13" fill="#1f2328">',
            '<rect width="100%" height="100%" rx="6" fill="#fff"/>',
            *shapes,
            "</svg>\n",
        ]
    )
