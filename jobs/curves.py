"""A job's curves, laid out for templates/jobs/curves.html."""

from collections import defaultdict
from dataclasses import dataclass

from jobs.models import Job

LEFT, RIGHT, TOP, BOTTOM = 48, 468, 10, 170
TICKS = 4

Points = list[tuple[float, float]]


@dataclass
class Chart:
    title: str
    lines: dict[str, Points]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]


def curves_of(job: Job) -> dict[str, Points]:
    curves: dict[str, Points] = defaultdict(list)
    for series, x, y in job.points.order_by("series", "x").values_list("series", "x", "y"):
        curves[series].append((x, y))
    return dict(curves)


def charts_of(job: Job) -> list[Chart]:
    return charts_from(curves_of(job))


def charts_from(curves: dict[str, Points]) -> list[Chart]:
    groups: dict[str, dict[str, Points]] = defaultdict(dict)
    for series, points in curves.items():
        groups[series.split()[-1]][series] = points
    return [_chart(title, curves) for title, curves in groups.items()]


def _chart(title: str, curves: dict[str, Points]) -> Chart:
    xs, ys = zip(*(point for points in curves.values() for point in points), strict=True)
    x_high, y_low = max(xs) or 1, min(0, *ys)
    y_span = max(ys) - y_low or 1

    def place(x: float, y: float) -> tuple[float, float]:
        return round(LEFT + (RIGHT - LEFT) * x / x_high, 1), round(BOTTOM - (BOTTOM - TOP) * (y - y_low) / y_span, 1)

    x_ticks = sorted({round(x_high * tick / TICKS) for tick in range(TICKS + 1)})
    y_ticks = [y_low + y_span * tick / TICKS for tick in range(TICKS + 1)]
    return Chart(
        title,
        {series: [place(x, y) for x, y in points] for series, points in curves.items()},
        [(place(x, 0)[0], f"{x:,}") for x in x_ticks],
        [(place(0, y)[1], f"{y:.2f}") for y in y_ticks],
    )
