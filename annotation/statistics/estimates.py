"""A value with its 95% interval, and the intervals of proportions. Needs no numpy."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import NotRequired, TypedDict

Z = 1.959963984540054
PRIOR_EVENTS = 1


class Estimate(TypedDict):
    """Either three numbers, or three Nones and the reason why the value is undefined."""

    value: float | None
    low: float | None
    high: float | None
    reason: NotRequired[str]


def undefined(reason: str) -> Estimate:
    return {"value": None, "low": None, "high": None, "reason": reason}


def proportion(hits: float, total: float) -> Estimate:
    """Return hits / total with Wilson's interval, which keeps a width at 0% and at 100%."""
    if not total:
        return undefined("There is nothing to count.")
    share = hits / total
    centre = (hits + Z**2 / 2) / (total + Z**2)
    half = Z * math.sqrt(total * share * (1 - share) + Z**2 / 4) / (total + Z**2)
    return {
        "value": share,
        "low": 0.0 if share == 0 else centre - half,
        "high": 1.0 if share == 1 else centre + half,
    }


def grouped_proportion(outcomes: Sequence[bool], groups: Sequence[Hashable]) -> Estimate:
    """Return the share of true outcomes, where those of one group (a question) may go together."""
    if not outcomes:
        return proportion(0, 0)
    share = sum(outcomes) / len(outcomes)
    effective = len(outcomes) / design_effect([outcome - share for outcome in outcomes], groups)
    return {**proportion(share * effective, effective), "value": share}


def design_effect(residuals: Sequence[float], groups: Sequence[Hashable]) -> float:
    """Return how many times the variance of a mean grows because of the groups; at least 1."""
    sums: defaultdict[Hashable, float] = defaultdict(float)
    for residual, group in zip(residuals, groups, strict=True):
        sums[group] += residual
    if len(sums) in (1, len(residuals)):
        return 1.0
    independent = sum(residual**2 for residual in residuals)
    grouped = sum(total**2 for total in sums.values()) * len(sums) / (len(sums) - 1)
    # A few events cannot show how much they cluster, so imagined ones fill whole groups.
    size = len(residuals) / len(sums)
    effect = (grouped + PRIOR_EVENTS * size) / (independent + PRIOR_EVENTS) * (t_quantile(len(sums) - 1) / Z) ** 2
    return max(1.0, min(effect, max(Counter(groups).values())))


def t_quantile(freedom: int) -> float:
    """Return Student's 97.5% quantile, by Fisher's series: within 1% from 3 degrees of freedom."""
    return (
        Z
        + (Z**3 + Z) / (4 * freedom)
        + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)
        + (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / (384 * freedom**3)
    )


def more_needed(estimate: Estimate, count: int, width: float, *, is_share: bool) -> int | None:
    """Return how many more than `count` would narrow the interval to `width`, if the value holds."""
    value, low, high = estimate["value"], estimate["low"], estimate["high"]
    if value is None or low is None or high is None:
        return None
    if high - low <= width:
        return 0
    if is_share:
        growth = _size_for_width(value, width) / _size_for_width(value, high - low)
    else:
        # With no disagreement seen, the interval shrinks with n itself, not with its square root.
        growth = ((high - low) / width) ** (1 if value == 1 else 2)
    return math.ceil(count * (growth - 1))


def _size_for_width(share: float, width: float) -> float:
    """Solve Wilson's interval for the number of trials."""
    spread = 2 * share * (1 - share)
    root = math.sqrt(spread**2 + width**2 * (1 - 2 * spread))
    return Z**2 * (spread - width**2 + root) / width**2
