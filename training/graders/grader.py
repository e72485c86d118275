"""A grader: rules first, then a pair model's view blended with what the words say."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch

from engines.errors import InputError
from engines.scoring import PairScorer
from training.graders import blend
from training.graders.answers import Answer, Grade
from training.graders.evidence import evidence, shortness
from training.graders.layout import Layout
from training.graders.precedents import Precedents
from training.graders.profile import Profile
from training.graders.rules import decide

OnDone = Callable[[int], None]

POSITIVE_CLASSES = ("entailment", "correct")
TRAINED_ON = "trained-on.npy"
CHUNK = 4096  # Answers at a time: enough to sort by length, and memory stays flat.


def positive_class(labels: Sequence[str]) -> int | None:
    return next((at for at, label in enumerate(labels) if label.lower() in POSITIVE_CLASSES and len(labels) > 1), None)


def log_odds(logits: torch.Tensor, positive: int) -> torch.Tensor:
    """Of the positive class against all the others together, which lets an NLI model keep its head."""
    others = torch.cat([logits[:, :positive], logits[:, positive + 1 :]], dim=1)
    return logits[:, positive] - others.logsumexp(dim=1)


class Grader:
    def __init__(self, name: str, scorer: PairScorer, profile: Profile) -> None:
        positive = positive_class(scorer.labels)
        if positive is None:
            raise InputError(
                f"{name} is no grader: expected a class named {' or '.join(POSITIVE_CLASSES)}, and it has "
                f"{', '.join(scorer.labels)}. Train it first, or choose another --model."
            )
        self.name, self.scorer, self.profile, self.positive = name, scorer, profile, positive
        self.layout = Layout(scorer.tokenizer, scorer.max_tokens, profile)
        self.precedents = Precedents.of(scorer.folder)
        self._weights = blend.vector(profile.weights)
        self._lock = threading.Lock()  # A web process grades from several threads, and tokenizers keep state.

    @classmethod
    def load(cls, name: str, folder: str | Path) -> Self:
        return cls(name, PairScorer(folder), Profile.of(folder))

    def trained_on(self) -> set[int]:
        """The keys of the samples that this grader, or one that it started from, learned from."""
        path = Path(self.scorer.folder, TRAINED_ON)
        return set(np.load(path).tolist()) if path.exists() else set()

    def grade(self, answers: Sequence[Answer], on_done: OnDone = lambda done: None) -> list[Grade]:
        starts = range(0, len(answers), CHUNK)
        return [grade for start in starts for grade in self._grade_chunk(answers, start, on_done)]

    def _grade_chunk(self, answers: Sequence[Answer], start: int, on_done: OnDone) -> list[Grade]:
        chunk = answers[start : start + CHUNK]
        ruled = [self.rule(answer) for answer in chunk]
        left = [answer for answer, grade in zip(chunk, ruled, strict=True) if grade is None]
        weighed = iter(self.weigh(left, self.features(left, lambda done: on_done(start + done))))
        on_done(start + len(chunk))
        return [grade or next(weighed) for grade in ruled]

    def rule(self, answer: Answer) -> Grade | None:
        return decide(answer, tricks=self.profile.rules)

    def features(self, answers: Sequence[Answer], on_done: OnDone = lambda done: None) -> list[np.ndarray]:
        """For each answer, a row of the blend's features for each of its references."""
        with self._lock:
            laid_out = [{text: self.layout.pairs(answer, text) for text in answer.references} for answer in answers]
            every = (pair for answer in laid_out for pieces in answer.values() for piece in pieces for pair in piece)
            pairs = list(dict.fromkeys(every))
            logits = self.scorer.logits(pairs, lambda done: on_done(done * len(answers) // len(pairs)))
        views = dict(zip(pairs, self._views(logits), strict=True))
        features = []
        for answer, references in zip(answers, laid_out, strict=True):
            rows = []
            for reference, pieces in references.items():
                # Any window may hold a piece of the reference, and every piece counts.
                model, contradiction = np.mean([max(views[pair] for pair in piece) for piece in pieces], axis=0)
                words = evidence(answer.question, reference, answer.candidate)
                rows.append(blend.feature_row(model, contradiction, words, shortness(reference), bool(answer.question)))
            features.append(np.array(rows))
        return features

    def _views(self, logits: np.ndarray) -> list[tuple[float, float]]:
        """For each pair, the log-odds of correct, and of contradiction against neutral."""
        labels, against = self.scorer.labels, np.zeros(len(logits))
        if {"contradiction", "neutral"} <= set(labels):
            against = logits[:, labels.index("contradiction")] - logits[:, labels.index("neutral")]
        return list(zip(log_odds(torch.from_numpy(logits), self.positive).tolist(), against.tolist(), strict=True))

    def vectors(self, texts: Sequence[str], on_done: OnDone = lambda done: None) -> np.ndarray:
        with self._lock:
            return self.scorer.vectors(texts, on_done)

    def weigh(self, answers: Sequence[Answer], features: Sequence[np.ndarray]) -> list[Grade]:
        """An answer is as good as its best match with a reference."""
        odds = self.precedents.adjusted(answers, [np.max(rows @ self._weights) for rows in features], self.vectors)
        chances = [round(chance, 3) for chance in blend.sigmoid(odds).tolist()]
        return [Grade(chance, unsure=max(chance, 1 - chance) < self.profile.sure_from) for chance in chances]
