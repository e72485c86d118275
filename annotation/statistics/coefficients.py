"""The agreement coefficients of any number of validators, each with its interval."""

from typing import TypedDict

import numpy as np

from annotation.statistics.estimates import Estimate, undefined
from annotation.statistics.resampling import imagined_pairs, resample
from annotation.statistics.verdicts import Codes, Floats

NO_SHARED_ITEMS = "No sample has verdicts from two validators."
ONE_LABEL = "Only one label was given, so agreement by chance is already complete."
UNEQUAL_COUNTS = "It needs the same number of verdicts on every shared sample; Krippendorff's alpha allows gaps."


class Coefficients(TypedDict):
    observed: Estimate
    fleiss_kappa: Estimate
    krippendorff_alpha: Estimate
    gwet_ac1: Estimate


def coefficients(counts: Floats, questions: Codes) -> tuple[Coefficients, list[Estimate]]:
    """Return the coefficients of `counts` (item, label), and the agreement on each label."""
    verdicts = counts.sum(axis=1)
    size = counts.shape[1]
    if not (verdicts > 1).any():
        none = undefined(NO_SHARED_ITEMS)
        return Coefficients(observed=none, fleiss_kappa=none, krippendorff_alpha=none, gwet_ac1=none), [none] * size

    # With one label in use, a second must be imagined for a disagreement to be possible.
    width = max(size, 2)
    first, second = imagined_pairs(width)
    imagined = _terms(np.eye(width)[first] + np.eye(width)[second])
    drawn = resample(_terms(np.pad(counts, ((0, 0), (0, width - size)))), questions, imagined)
    shared, agreeing = drawn.sums[:, 0], drawn.sums[:, 1]
    shares, paired, matched = np.split(drawn.sums[:, 2:], 3, axis=1)  # each (resample, label)

    observed = agreeing / shared
    total = paired.sum(axis=1)
    fleiss_chance = ((paired / total[:, None]) ** 2).sum(axis=1)
    prevalence = shares / shares.sum(axis=1, keepdims=True)
    gwet_chance = (prevalence * (1 - prevalence)).sum(axis=1) / (width - 1)
    # Alpha draws its chance pairs without replacement, from the verdicts really given.
    alpha_chance = 1 - (1 - fleiss_chance) * total[0] / (total[0] - 1)

    def beyond(chance: Floats, agreement: Floats = observed) -> Estimate:
        return drawn.estimate(chance_corrected(agreement, chance))

    result = Coefficients(
        observed=drawn.estimate(observed),
        fleiss_kappa=undefined(ONE_LABEL),
        krippendorff_alpha=undefined(ONE_LABEL),
        gwet_ac1=beyond(gwet_chance) if size > 1 else undefined(ONE_LABEL),
    )
    if np.count_nonzero(paired[0]) > 1:
        result["krippendorff_alpha"] = beyond(alpha_chance, matched.sum(axis=1) / total)
        equal = np.ptp(verdicts[verdicts > 1]) == 0
        result["fleiss_kappa"] = beyond(fleiss_chance) if equal else undefined(UNEQUAL_COUNTS)
    by_label = [
        drawn.estimate(matched[:, label] / paired[:, label])
        if paired[0, label]
        else undefined("No shared sample got this label.")
        for label in range(size)
    ]
    return result, by_label


def cohen_kappa(first: Codes, second: Codes, questions: Codes, labels: int) -> tuple[Estimate, Estimate]:
    """Return the observed agreement and Cohen's kappa of two validators' labels on the same items."""
    width = max(labels, 2)
    # Which of the two is named first must not change the random draws, or pseudonyms would move an interval.
    first, second = sorted((first, second), key=lambda codes: (np.bincount(codes).tolist(), codes.tobytes()))
    imagined = _pair_terms(*imagined_pairs(width), width)
    drawn = resample(_pair_terms(first, second, width), questions, imagined)
    sums = drawn.sums / drawn.sums[:, :1]
    observed = sums[:, 1]
    if np.ptp(np.concatenate([first, second])) == 0:
        return drawn.estimate(observed), undefined(ONE_LABEL)
    chance = (sums[:, 2 : 2 + width] * sums[:, 2 + width :]).sum(axis=1)
    return drawn.estimate(observed), drawn.estimate(chance_corrected(observed, chance))


def chance_corrected(agreement: Floats, chance: Floats) -> Floats:
    # A resample may give the rare label no weight at all; `Resampled.estimate` drops those.
    with np.errstate(divide="ignore", invalid="ignore"):
        return (agreement - chance) / (1 - chance)


def _terms(counts: Floats) -> Floats:
    """Return what each item adds to the sums that the coefficients are made of."""
    verdicts = counts.sum(axis=1, keepdims=True)
    shared = verdicts > 1
    matched = counts * (counts - 1) / np.maximum(verdicts - 1, 1)
    agreeing = matched.sum(axis=1, keepdims=True) / verdicts
    return np.hstack([shared, agreeing, counts / verdicts, counts * shared, matched])


def _pair_terms(first: Codes, second: Codes, labels: int) -> Floats:
    one_hot = np.eye(labels)
    return np.column_stack([np.ones(len(first)), first == second, one_hot[first], one_hot[second]])
