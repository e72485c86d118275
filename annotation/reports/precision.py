"""How many more judgments would narrow each interval to a chosen width."""

import math
from collections.abc import Iterator

from annotation.reports.shape import DatasetReport, Need, Precision, Report
from annotation.statistics.estimates import Estimate, more_needed
from annotation.statistics.wording import COEFFICIENTS
from engines.errors import InputError

DEFAULT_WIDTH = 0.05
MIN_WIDTH = 0.001


def check_width(width: float) -> float:
    if not MIN_WIDTH <= width < 1:
        raise InputError(f"The width must be from {MIN_WIDTH} to below 1, such as 0.05 for 5 points, not {width:g}.")
    return width


def with_width(report: Report, width: float) -> Report:
    return {**report, "precision": precision(report["datasets"], check_width(width))}


def precision(datasets: list[DatasetReport], width: float) -> Precision:
    needs: list[Need] = []
    for dataset in datasets:
        for measure, estimate, samples, judgments in _measures(dataset):
            is_share = measure in ("Error rate", COEFFICIENTS["observed"])
            more = more_needed(estimate, samples, width, is_share=is_share)
            if more is not None:
                needs.append(
                    {
                        "dataset": dataset["name"],
                        "measure": measure,
                        "width": (estimate["high"] or 0) - (estimate["low"] or 0),
                        "more_samples": more,
                        "more_judgments": math.ceil(more * judgments / samples),
                    }
                )
    return {"width": width, "needs": needs}


def _measures(dataset: DatasetReport) -> Iterator[tuple[str, Estimate, int, int]]:
    """Yield each estimate, with the samples and the judgments that it rests on."""
    if errors := dataset["errors"]:
        yield "Error rate", errors["rate"], errors["samples"], errors["judgments"]
    result = dataset["agreement"]["with_doubts"]
    size = result["shared_items"], result["shared_verdicts"]
    yield COEFFICIENTS["observed"], result["observed"], *size
    if result["pair_count"] == 1:
        yield COEFFICIENTS["cohen_kappa"], result["cohen_kappa"], *size
    else:
        yield COEFFICIENTS["krippendorff_alpha"], result["krippendorff_alpha"], *size
    yield COEFFICIENTS["gwet_ac1"], result["gwet_ac1"], *size
