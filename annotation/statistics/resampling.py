"""Intervals by a Bayesian bootstrap (Rubin 1981) of whole questions.

Every coefficient is a function of a few sums over items, so a resample only weighs those sums anew.
Questions with equal sums share one Gamma(count) weight, which is the sum of their exponential ones:
the cost follows the number of different questions, not the number of items.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from annotation.statistics.estimates import Estimate, t_quantile
from annotation.statistics.verdicts import Codes, Floats

RESAMPLES = 2000
SEED = 0
# More questions than this are dealt into this many lots, which are as independent as they are.
MAX_LOTS = 1000
# Half an imagined item agrees and half a one does not, as in Jeffreys' prior. A plain bootstrap of
# 100 agreements finds no disagreement in any resample, and its interval is a point.
PRIOR_ITEMS = 1.0


@dataclass(frozen=True)
class Resampled:
    sums: Floats  # (1 + RESAMPLES, term): the sums as observed, then resampled
    tail: float

    def estimate(self, values: Floats) -> Estimate:
        """Turn a coefficient's value for each row of `sums` into an estimate."""
        value, ranked = float(values[0]), np.sort(values[1:])
        ranked = ranked[np.isfinite(ranked)]
        cut = int(self.tail * len(ranked))
        low, high = float(ranked[cut]), float(ranked[-1 - cut])
        return {"value": value, "low": min(low, value), "high": max(high, value)}


def imagined_pairs(labels: int) -> tuple[Codes, Codes]:
    """Return the two labels of each imagined item: per label, one agrees and one does not."""
    codes = np.arange(labels)
    return np.concatenate([codes, codes]), np.concatenate([codes, np.roll(codes, 1)])


def resample(terms: Floats, questions: Codes, imagined: Floats) -> Resampled:
    """Resample the column sums of `terms` (item, term), whose first term is 1 for a shared item.

    `imagined` holds the terms of `imagined_pairs`.
    """
    random = np.random.default_rng(SEED)
    shared = terms[:, 0] > 0
    if len(np.unique(questions[shared])) == 1:
        # One question cannot be resampled; the interval then speaks of answers to that question.
        questions = np.arange(len(terms))
    lot = np.unique(questions, return_inverse=True)[1]
    count = int(np.count_nonzero(np.bincount(lot[shared])))
    # Where questions have several items, the imagined ones are worth more than an item and less than a question.
    imagined = imagined * math.sqrt(shared.sum() / count)
    if lot.max() >= MAX_LOTS:
        lot = random.permutation(lot.max() + 1)[lot] % MAX_LOTS
    sums = np.column_stack([np.bincount(lot, column) for column in terms.T])
    patterns, counts = np.unique(sums.round(9), axis=0, return_counts=True)

    shapes = np.concatenate([counts, np.full(len(imagined), PRIOR_ITEMS / len(imagined))])
    weights = random.standard_gamma(shapes, size=(RESAMPLES, len(shapes)))
    resampled = weights @ np.vstack([patterns, imagined])
    return Resampled(np.vstack([sums.sum(axis=0), resampled]), _tail(count))


def _tail(questions: int) -> float:
    """Return 2.5%, less for few questions, where a bootstrap is too narrow (Hesterberg 2015)."""
    freedom = max(questions - 1, 1)
    return NormalDist().cdf(-math.sqrt((freedom + 1) / freedom) * t_quantile(freedom))
