"""Logistic weights over the model's view and the words' evidence, and the band in which a grader is unsure."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from training.graders.evidence import EVIDENCE

# Log-odds are divided by this, so that one penalty suits every weight.
LOGIT_SCALE = 4.0
SIGNALS = ("model", "contradiction", "model on near copies", *EVIDENCE, "constant")
# Each signal has a weight of its own, one more for short references, and one more when there is no question.
FEATURES = tuple(f"{signal}{case}" for case in ("", ", short", ", no question") for signal in SIGNALS)
MODEL_ALONE = {"model": LOGIT_SCALE}
FOLDS = 5

Weights = Mapping[str, float]


def feature_row(
    model: float, contradiction: float, words: Mapping[str, float], short: float, asked: bool
) -> np.ndarray:
    near = words["recall"] * words["precision"]
    views = np.array([model, contradiction, model * near]) / LOGIT_SCALE
    signals = np.array([*views, *(words[name] for name in EVIDENCE), 1.0])
    return np.concatenate([signals, signals * short, signals * (not asked)])


def vector(weights: Weights) -> np.ndarray:
    return np.array([weights.get(name, 0.0) for name in FEATURES])


def named(weights: np.ndarray) -> dict[str, float]:
    return {name: round(float(weight), 4) for name, weight in zip(FEATURES, weights, strict=True) if weight}


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -logits))


def fit_logistic(
    features: np.ndarray, labels: np.ndarray, prior: np.ndarray, penalty: float, counts: np.ndarray | float = 1.0
) -> np.ndarray:
    """Logistic regression pulled towards `prior` rather than 0, so that a few rows change little."""
    from scipy.optimize import minimize

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits, pull = features @ weights, weights - prior
        value = np.sum(counts * (np.logaddexp(0, logits) - labels * logits)) + penalty * pull @ pull / 2
        return value, features.T @ (counts * (sigmoid(logits) - labels)) + penalty * pull

    return minimize(loss, prior, jac=True, method="L-BFGS-B").x


@dataclass(frozen=True)
class Fit:
    weights: np.ndarray
    held_out: np.ndarray  # Each answer's log-odds under weights that were fitted without its question.


def fit_blend(
    answers: Sequence[np.ndarray],
    labels: np.ndarray,
    questions: Sequence[Hashable],
    prior: np.ndarray,
    penalty: float,
    counts: np.ndarray | None = None,
) -> Fit:
    """`answers` has a matrix for each answer, with a row for each reference. Its best reference speaks for it."""
    counts = np.ones(len(labels)) if counts is None else counts
    weights = prior
    for _ in range(3):
        features = np.array([rows[np.argmax(rows @ weights)] for rows in answers])
        weights = fit_logistic(features, labels, prior, penalty, counts)
    numbers = {question: number for number, question in enumerate(dict.fromkeys(questions))}
    folds, held_out = np.array([numbers[question] % FOLDS for question in questions]), np.zeros(len(labels))
    for fold in range(FOLDS):
        rest = folds != fold
        held_out[~rest] = features[~rest] @ fit_logistic(features[rest], labels[rest], prior, penalty, counts[rest])
    return Fit(weights, held_out)


def sure_from(probabilities: np.ndarray, labels: np.ndarray, target: float) -> float:
    """The lowest confidence from which verdicts are right at least `target` of the time; 1 if there is none."""
    confidence = np.maximum(probabilities, 1 - probabilities)
    order = np.argsort(-confidence)
    right = ((probabilities >= 0.5) == labels)[order]
    # One mistake is added, so that a short lucky run does not count as reaching the target.
    reached = np.flatnonzero(np.cumsum(right) / np.arange(2, len(right) + 2) >= target)
    if not len(reached):
        return 1.0
    return 0.5 if reached[-1] == len(right) - 1 else float(confidence[order][reached[-1]])
