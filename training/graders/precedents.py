"""What people's verdicts on earlier answers to a question say about a new answer to it.

A reference seldom lists all that its teacher accepts. Each question gets two logistic regressions of its own, over the
answers' terms and over their meaning. Questions and terms are kept as hashes, so a grader holds no answer's text.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from training.graders.answers import Answer, Labelled
from training.graders.meanings import Embed, Meaning, learn_meanings
from training.graders.terms import negations, terms
from training.snapshots.keys import digest, sample_key

FILE = "precedents.npz"
FEWEST_ANSWERS = 10
# Chosen by cross-validation on the training rows of SciEntsBank and SAF.
PENALTY, CONSTANT = 0.1, 0.5
IGNORED = (1.0, 0.0, 0.0, 0.0)

Questions = Mapping[int, Sequence[Labelled]]


def well_judged(rows: Sequence[Labelled]) -> Questions:
    """The questions that have enough answers with people's labels, by key."""
    questions = defaultdict(list)
    for row in rows:
        if row.human:
            questions[question_key(row.answer)].append(row)
    return {key: own for key, own in questions.items() if len(own) >= FEWEST_ANSWERS}


@dataclass(frozen=True)
class Precedents:
    weights: Mapping[int, float] = field(default_factory=dict)
    meanings: Mapping[int, Meaning] = field(default_factory=dict)
    trust: Mapping[int, np.ndarray] = field(default_factory=dict)  # By question, the weight of each of `signals`.

    @classmethod
    def learn(cls, questions: Questions, embed: Embed) -> Self:
        from sklearn.feature_extraction import DictVectorizer
        from sklearn.linear_model import LogisticRegression

        rows = [row for own in questions.values() for row in own]
        # No feature is shared between questions, so one fit is a separate one for each.
        columns, model = DictVectorizer(), LogisticRegression(alpha=PENALTY, fit_intercept=False, max_iter=1000)
        model.fit(columns.fit_transform(_features(row.answer) for row in rows), [row.correct for row in rows])
        weights = dict(zip(columns.feature_names_, model.coef_[0].tolist(), strict=True))
        return cls(weights, learn_meanings(questions, embed))

    @classmethod
    def of(cls, folder: str | Path) -> Self:
        if not (path := Path(folder, FILE)).exists():
            return cls()
        with np.load(path) as stored:
            weights = dict(zip(stored["keys"].tolist(), stored["weights"].tolist(), strict=True))
            if "questions" not in stored:  # The terms alone, with one trust for all questions.
                return cls(weights, trust=dict.fromkeys(weights, stored["trust"]))
            questions = stored["questions"].tolist()
            meanings = map(Meaning, stored["centres"], stored["directions"], strict=True)
            return cls(weights, *(dict(zip(questions, each, strict=True)) for each in (meanings, stored["trust"])))

    def write(self, folder: Path) -> None:
        if self.weights:
            np.savez(
                folder / FILE,
                keys=list(self.weights),
                weights=list(self.weights.values()),
                questions=list(self.meanings),
                centres=[meaning.centre for meaning in self.meanings.values()],
                directions=[meaning.direction for meaning in self.meanings.values()],
                trust=[self.trust[question] for question in self.meanings],
            )

    def knows(self, answer: Answer) -> bool:
        return bool(self.weights) and question_key(answer) in self.weights

    def signals(self, answers: Sequence[Answer], odds: np.ndarray, embed: Embed) -> np.ndarray:
        """Columns of log-odds: the grader's, the terms', a constant, and the meaning's."""
        by_terms = [sum(self.weights.get(key, 0.0) * n for key, n in _features(each).items()) for each in answers]
        signals = np.c_[odds, by_terms, np.ones(len(answers))]
        if not self.meanings:
            return signals
        vectors = embed([answer.candidate for answer in answers])
        meanings = [self.meanings[question_key(answer)] for answer in answers]
        return np.c_[signals, list(map(Meaning.odds, meanings, vectors, strict=True))]

    def adjusted(self, answers: Sequence[Answer], odds: Sequence[float], embed: Embed) -> np.ndarray:
        """The grader's log-odds, changed for the answers whose questions have precedents."""
        adjusted = np.array(odds, dtype=float)
        if known := [at for at, answer in enumerate(answers) if self.knows(answer)]:
            signals = self.signals([answers[at] for at in known], adjusted[known], embed)
            adjusted[known] = np.vecdot(signals, [self.trust[question_key(answers[at])] for at in known])
        return adjusted


def question_key(answer: Answer) -> int:
    """With another reference it is another question."""
    return sample_key(answer.question, answer.references, "")


def _features(answer: Answer) -> dict[int, float]:
    question = question_key(answer)
    said = sorted({*terms(answer.candidate), *["not"] * bool(negations(answer.candidate))})
    return {question: CONSTANT} | {digest(str(question), term): len(said) ** -0.5 for term in said}
