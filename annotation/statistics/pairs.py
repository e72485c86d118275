"""Validators two at a time: Cohen's kappa and the confusion matrix."""

import heapq
from collections.abc import Iterator
from typing import TypedDict

import numpy as np

from annotation.statistics.coefficients import cohen_kappa
from annotation.statistics.estimates import Estimate
from annotation.statistics.verdicts import Codes, Verdicts

# A crowd has far more pairs than anyone reads. Those that share the most items are kept.
MAX_PAIRS = 2000


class Pair(TypedDict):
    first: str
    second: str
    items: int
    observed: Estimate
    cohen_kappa: Estimate
    confusion: list[list[int]]  # The first validator's label by row, the second's by column.


def pairs(verdicts: Verdicts) -> tuple[list[Pair], int]:
    """Return the pairs of validators who share items, most items first, and how many there are."""
    by_validator = _split(verdicts.validator, len(verdicts.validators))
    count = 0
    kept: list[tuple[int, int, int]] = []
    for first, shared in enumerate(_shared_counts(verdicts, by_validator)):
        later = np.flatnonzero(shared[first + 1 :]) + first + 1
        count += len(later)
        kept.extend((-int(shared[second]), first, int(second)) for second in later)
        if len(kept) > 10 * MAX_PAIRS:
            kept = heapq.nsmallest(MAX_PAIRS, kept)
    return [
        _pair(verdicts, by_validator[first], by_validator[second])
        for _, first, second in heapq.nsmallest(MAX_PAIRS, kept)
    ], count


def _pair(verdicts: Verdicts, first: Codes, second: Codes) -> Pair:
    _, in_first, in_second = np.intersect1d(
        verdicts.item[first], verdicts.item[second], assume_unique=True, return_indices=True
    )
    first, second = first[in_first], second[in_second]
    rows, columns, size = verdicts.label[first], verdicts.label[second], len(verdicts.labels)
    observed, kappa = cohen_kappa(rows, columns, verdicts.question[first], size)
    confusion = np.bincount(rows * size + columns, minlength=size * size).reshape(size, size)
    return {
        "first": verdicts.validators[verdicts.validator[first[0]]],
        "second": verdicts.validators[verdicts.validator[second[0]]],
        "items": len(first),
        "observed": observed,
        "cohen_kappa": kappa,
        "confusion": confusion.tolist(),
    }


def _split(codes: Codes, size: int) -> list[Codes]:
    """Return the positions of each code."""
    ends = np.cumsum(np.bincount(codes, minlength=size))
    return np.split(np.argsort(codes, kind="stable"), ends)[:-1]


def _shared_counts(verdicts: Verdicts, by_validator: list[Codes]) -> Iterator[Codes]:
    """Yield, for each validator, how many items they share with every validator."""
    judges = verdicts.validator[np.argsort(verdicts.item, kind="stable")]
    sizes = np.bincount(verdicts.item)
    ends = np.cumsum(sizes)
    for own in by_validator:
        items = verdicts.item[own]
        # The positions in `judges` of every verdict on these items, one run after another.
        shifts = np.repeat(ends[items] - np.cumsum(sizes[items]), sizes[items])
        yield np.bincount(judges[shifts + np.arange(len(shifts))], minlength=len(by_validator))
