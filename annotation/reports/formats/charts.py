"""Where the marks of a chart go, in the units of its SVG."""

import math
from typing import Any

from annotation.reports.blocks import Chart

WIDTH, LEFT, RIGHT, ROW, AXIS = 460, 130, 20, 30, 24
STEPS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.5, 1)


def geometry(chart: Chart) -> dict[str, Any]:
    ends = [end for _, estimate in chart.rows for end in (estimate["low"], estimate["high"]) if end is not None]
    # Coefficients always show 0 (chance) and 1 (complete); rates show as much as they reach.
    least, most = max(min([0, *ends]), -1), max([0.01, *ends]) if chart.percent else 1
    step = next(step for step in STEPS if (most - least) / step <= 6)
    first, last = math.floor(least / step), math.ceil(most / step - 1e-9)

    def x(value: float) -> float:
        return round(LEFT + (max(value / step, first) - first) / (last - first) * (WIDTH - LEFT - RIGHT), 1)

    bottom = ROW * len(chart.rows)
    return {
        "title": chart.title,
        "width": WIDTH,
        "height": bottom + AXIS,
        "left": LEFT,
        "bottom": bottom,
        "ticks": [
            {"x": x(at * step), "text": f"{at * step:.0%}" if chart.percent else f"{at * step:g}", "zero": at == 0}
            for at in range(first, last + 1)
        ],
        "rows": [
            {
                "label": label,
                "y": ROW * number + ROW // 2,
                **{key: x(value) for key, value in estimate.items() if isinstance(value, int | float)},
            }
            for number, (label, estimate) in enumerate(chart.rows)
        ],
    }
