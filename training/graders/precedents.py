"""What people's verdicts on earlier answers to a question say about a new answer to it.

A reference seldom lists all that its teacher accepts. Each question gets a logistic regression of its own over the
answers' terms. Questions and terms are kept as hashes, so a grader that is shared holds no answer's text.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from training.graders.answers import Answer, Labelled
from training.graders.terms import negations, terms
from training.snapshots.keys import digest, sample_key

FILE = "precedents.npz"
FEWEST_ANSWERS = 10
# Chosen by cross-validation on the training rows of SciEntsBank and SAF.
INVERSE_PENALTY, CONSTANT = 10.0, 0.5
IGNORED = (1.0, 0.0, 0.0)


@dataclass(frozen=True)
class Precedents:
    weights: Mapping[int, float] = field(default_factory=dict)
    trust: Sequence[float] = IGNORED  # The weight of each of `signals`.

    @classmethod
    def learn(cls, rows: Sequence[Labelled]) -> Self:
        from sklearn.feature_extraction import DictVectorizer
        from sklearn.linear_model import LogisticRegression

        judged = [(_key(row.answer), row) for row in rows if row.human]
        sizes = Counter(key for key, _ in judged)
        known = [row for key, row in judged if sizes[key] >= FEWEST_ANSWERS]
        if len({row.correct for row in known}) < 2:
            return cls()
        # No feature is shared between questions, so one fit is a separate one for each.
        columns, model = DictVectorizer(), LogisticRegression(C=INVERSE_PENALTY, fit_intercept=False, max_iter=1000)
        model.fit(columns.fit_transform(_features(row.answer) for row in known), [row.correct for row in known])
        return cls(dict(zip(columns.feature_names_, model.coef_[0].tolist(), strict=True)))

    @classmethod
    def of(cls, folder: str | Path) -> Self:
        if not (path := Path(folder, FILE)).exists():
            return cls()
        with np.load(path) as stored:
            return cls(dict(zip(stored["keys"].tolist(), stored["weights"].tolist(), strict=True)), stored["trust"])

    def write(self, folder: Path) -> None:
        if self.weights:
            np.savez(folder / FILE, keys=list(self.weights), weights=list(self.weights.values()), trust=self.trust)

    def knows(self, answer: Answer) -> bool:
        return bool(self.weights) and _key(answer) in self.weights

    def signals(self, answer: Answer, odds: float) -> np.ndarray:
        """The grader's log-odds of correct, the precedents' own, and a constant."""
        own = sum(self.weights.get(key, 0.0) * value for key, value in _features(answer).items())
        return np.array([odds, own, 1.0])

    def adjusted(self, answer: Answer, odds: float) -> float:
        return float(self.signals(answer, odds) @ self.trust) if self.knows(answer) else odds


def _features(answer: Answer) -> dict[int, float]:
    question = _key(answer)
    said = sorted({*terms(answer.candidate), *["not"] * bool(negations(answer.candidate))})
    return {question: CONSTANT} | {digest(str(question), term): len(said) ** -0.5 for term in said}


def _key(answer: Answer) -> int:
    """With another reference it is another question."""
    return sample_key(answer.question, answer.references, "")
