"""For each question, the direction in a model's vectors that leads from its wrong answers to its right ones."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from training.graders.answers import Labelled
from training.graders.blend import fit_logistic

Embed = Callable[[Sequence[str]], np.ndarray]

# Chosen on the training and validation rows of SciEntsBank.
PENALTY, CONSTANT = 0.04, 0.3


@dataclass(frozen=True)
class Meaning:
    centre: np.ndarray  # Of the judged answers. What they all share says nothing about which are right.
    direction: np.ndarray

    @classmethod
    def learn(cls, vectors: np.ndarray, labels: np.ndarray) -> Self:
        centre = vectors.mean(axis=0)
        features = np.c_[_bearing(vectors, centre), np.full(len(labels), CONSTANT)]
        weights = fit_logistic(features, labels, np.zeros(features.shape[1]), PENALTY)
        return cls(centre, weights[:-1].astype(np.float32))

    def odds(self, vector: np.ndarray) -> float:
        """The log-odds of correct, above those of the question's usual answer."""
        return float(_bearing(vector, self.centre) @ self.direction)


def learn_meanings(questions: Mapping[int, Sequence[Labelled]], embed: Embed) -> dict[int, Meaning]:
    vectors = embed([row.answer.candidate for rows in questions.values() for row in rows])
    parts = np.split(vectors, np.cumsum([len(rows) for rows in questions.values()])[:-1])
    return {
        key: Meaning.learn(own, np.array([row.correct for row in rows]))
        for (key, rows), own in zip(questions.items(), parts, strict=True)
    }


def _bearing(vectors: np.ndarray, centre: np.ndarray) -> np.ndarray:
    away = vectors - centre
    return away / np.maximum(np.linalg.norm(away, axis=-1, keepdims=True), 1e-3)
