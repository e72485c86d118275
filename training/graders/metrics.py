"""How good a grader's verdicts are, with 95% intervals that allow for answers to one question going together."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from annotation.statistics.estimates import Estimate, grouped_proportion, undefined
from training.graders.answers import Grade

RESAMPLES = 500
BINS = 10
# With fewer questions than this, resampling them says too little, and rows are resampled instead.
MIN_QUESTIONS = 10


def macro_f1(labels: np.ndarray, verdicts: np.ndarray, counts: np.ndarray | None = None) -> float:
    """The mean F1 of the classes that occur. `counts` says how often each row was drawn."""
    rejected, accepted_wrongly, missed, accepted = np.bincount(2 * labels + verdicts, counts, minlength=4)
    wrong = accepted_wrongly + missed
    return float(np.mean([2 * right / (2 * right + wrong) for right in (rejected, accepted) if right or wrong]))


@dataclass(frozen=True)
class Verdicts:
    """One grader's grades of labelled rows."""

    labels: np.ndarray
    probabilities: np.ndarray
    unsure: np.ndarray
    questions: np.ndarray  # Rows of one question share a number.

    @classmethod
    def of(cls, labels: Sequence[bool], grades: Sequence[Grade], questions: Sequence[Hashable]) -> Verdicts:
        numbers = {question: number for number, question in enumerate(dict.fromkeys(questions))}
        return cls(
            np.array(labels, dtype=bool),
            np.array([grade.probability for grade in grades]),
            np.array([grade.unsure for grade in grades], dtype=bool),
            np.array([numbers[question] for question in questions]),
        )

    @property
    def accepted(self) -> np.ndarray:
        return self.probabilities >= 0.5

    @property
    def right(self) -> np.ndarray:
        return self.accepted == self.labels

    def share(self, outcomes: np.ndarray, among: np.ndarray | slice = slice(None)) -> Estimate:
        return grouped_proportion(outcomes[among].tolist(), self.questions[among].tolist())


def measure(verdicts: Verdicts) -> dict[str, Estimate]:
    labels, probabilities, accepted = verdicts.labels, verdicts.probabilities, verdicts.accepted
    _, ranks = np.unique(probabilities, return_inverse=True)
    bins = np.minimum(probabilities * BINS, BINS - 1).astype(int)

    def auc(counts: np.ndarray) -> float:
        good, bad = np.bincount(ranks, counts * labels), np.bincount(ranks, counts * ~labels)
        return good @ (np.cumsum(bad) - bad / 2) / (good.sum() * bad.sum()) if good.any() and bad.any() else np.nan

    def calibration_error(counts: np.ndarray) -> float:
        return np.abs(np.bincount(bins, counts * (probabilities - labels))).sum() / counts.sum()

    resampled = _resample(
        verdicts.questions,
        macro_f1=lambda counts: macro_f1(labels, accepted, counts),
        auc=auc,
        calibration_error=calibration_error,
    )
    if labels.all() or not labels.any():
        resampled["macro_f1"] = resampled["auc"] = undefined("All these rows have the same label.")
    return {
        "accuracy": verdicts.share(verdicts.right),
        **resampled,
        "wrong_accepted": verdicts.share(accepted, ~labels),
        "unsure": verdicts.share(verdicts.unsure),
        "accuracy_when_sure": verdicts.share(verdicts.right, ~verdicts.unsure),
    }


def compare(ours: Verdicts, theirs: Verdicts) -> dict[str, Any]:
    """Our gain in accuracy on the same rows, and a two-sided test that swaps the graders question by question."""
    gains = ours.right.astype(float) - theirs.right
    totals = np.bincount(_units(ours.questions), gains)
    totals = totals[totals != 0]
    draw, swaps = np.random.default_rng(0), 20 * RESAMPLES
    # Questions with equal gains are interchangeable, so only the number of swaps among them matters.
    sizes, counts = np.unique(np.abs(totals), return_counts=True)
    swapped = (2 * draw.binomial(counts, 0.5, (swaps, len(counts))) - counts) @ sizes
    return {
        **_resample(ours.questions, gain=lambda counts: counts @ gains / counts.sum()),
        "p_value": float((np.sum(np.abs(swapped) >= abs(totals.sum())) + 1) / (swaps + 1)),
        "only_ours_right": int(np.sum(gains > 0)),
        "only_theirs_right": int(np.sum(gains < 0)),
    }


def _units(questions: np.ndarray) -> np.ndarray:
    return questions if questions.max() + 1 >= MIN_QUESTIONS else np.arange(len(questions))


def _resample(questions: np.ndarray, **statistics: Any) -> dict[str, Estimate]:
    """Percentile intervals. Each statistic is a function of how often each row was drawn."""
    units, draw = _units(questions), np.random.default_rng(0)
    size = units.max() + 1
    counts = (np.bincount(draw.integers(size, size=size), minlength=size)[units] for _ in range(RESAMPLES))
    values = np.array([[statistic(each) for statistic in statistics.values()] for each in counts])
    estimates = {}
    for (name, statistic), column in zip(statistics.items(), values.T, strict=True):
        value = float(statistic(np.ones(len(units))))
        low, high = np.quantile(np.append(column[~np.isnan(column)], value), [0.025, 0.975])
        estimates[name] = Estimate(value=value, low=min(value, float(low)), high=max(value, float(high)))
    return estimates
