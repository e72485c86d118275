"""How a generator's errors depend on the length of the reference answer."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import TypedDict

import numpy as np

from annotation.statistics.estimates import Estimate, design_effect, grouped_proportion
from annotation.statistics.resampling import RESAMPLES, SEED
from annotation.statistics.verdicts import Floats

BAND_STARTS = (0, 5, 10, 15, 20, 25, 30, 40, 60)
LAST_BAND_SAMPLES = 10
SIGNIFICANCE = 0.05


class ErrorRate(TypedDict):
    samples: int
    errors: int
    rate: Estimate


class Band(ErrorRate):
    words: str


class Threshold(TypedDict):
    """Errors are more frequent where the reference has more than `words` words."""

    words: int
    p_value: float
    above: ErrorRate
    below: ErrorRate


# A resolved sample: the words in its reference, whether its claimed label is wrong, its question.
Outcome = tuple[int, bool, Hashable]


def error_rate(outcomes: Sequence[Outcome]) -> ErrorRate:
    wrong = [outcome[1] for outcome in outcomes]
    rate = grouped_proportion(wrong, [outcome[2] for outcome in outcomes])
    return {"samples": len(wrong), "errors": sum(wrong), "rate": rate}


def by_length(outcomes: Sequence[Outcome]) -> list[Band]:
    """Return the error rate in each band of lengths that has samples. The few longest answers share one."""
    inside: defaultdict[int, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        inside[bisect(BAND_STARTS, outcome[0]) - 1].append(outcome)
    used, open_ended = sorted(inside), len(BAND_STARTS) - 1
    while len(used) > 2 and len(inside[used[-1]]) < LAST_BAND_SAMPLES:
        inside[used[-2]] += inside[used[-1]]
        used.pop()
        open_ended = used[-1]

    def name(band: int) -> str:
        start = max(BAND_STARTS[band], 1)
        return f"{start}+" if band == open_ended else f"{start}–{BAND_STARTS[band + 1] - 1}"

    return [{"words": name(band), **error_rate(inside[band])} for band in used]


def length_threshold(outcomes: Sequence[Outcome]) -> Threshold | None:
    """Return the length above which errors concentrate, or None if none can be detected.

    The best of many cuts always looks good, so it is compared with the best cut of the same errors
    shuffled over the samples.
    """
    words = np.array([row[0] for row in outcomes], dtype=np.intp)
    wrong = np.array([row[1] for row in outcomes], dtype=bool)
    lengths, place, sizes = np.unique(words, return_inverse=True, return_counts=True)
    if len(lengths) < 2 or wrong.all() or not wrong.any():
        return None
    gains = _gains(np.bincount(place, wrong).astype(float)[None], sizes.astype(float))[0]
    cut = int(lengths[gains.argmax() + 1]) - 1

    # Samples of one question share a length, and errors that go together are less evidence.
    above = words > cut
    fitted = np.where(above, wrong[above].mean(), wrong[~above].mean())
    effect = design_effect((wrong - fitted).tolist(), [row[2] for row in outcomes])
    random = np.random.default_rng(SEED)
    shuffled = random.multivariate_hypergeometric(sizes, int(wrong.sum()), size=RESAMPLES)
    by_chance = _gains(shuffled.astype(float), sizes.astype(float)).max(axis=1)
    as_good = int((by_chance >= gains.max() / effect - 1e-9).sum())
    p_value = (as_good + 1) / (RESAMPLES + 1)
    if p_value > SIGNIFICANCE:
        return None
    return {
        "words": cut,
        "p_value": p_value,
        "above": error_rate([row for row in outcomes if row[0] > cut]),
        "below": error_rate([row for row in outcomes if row[0] <= cut]),
    }


def _gains(errors: Floats, sizes: Floats) -> Floats:
    """Return the log-likelihood gained by a higher rate above each cut: (shuffle, cut)."""
    total, total_errors = sizes.sum(), errors.sum(axis=1, keepdims=True)
    below, errors_below = np.cumsum(sizes)[:-1], np.cumsum(errors, axis=1)[:, :-1]
    above, errors_above = total - below, total_errors - errors_below
    gain = _fit(errors_below, below) + _fit(errors_above, above) - _fit(total_errors, total)
    return np.where(errors_above / above > errors_below / below, gain, 0.0)


def _fit(errors: Floats, size: Floats | float) -> Floats:
    fine = size - errors
    return errors * np.log(np.maximum(errors, 1) / size) + fine * np.log(np.maximum(fine, 1) / size)
