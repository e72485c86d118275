"""An arm is one reader reading one set of contexts in one way. Evaluation and the experiment both report arms."""

import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from annotation.statistics.estimates import Estimate, Z, proportion
from corpus.checkpoints import resolve_model
from engines.reading.examples import Example, Prediction, Span
from engines.reading.metrics import exact_match, f1, random_spans
from generation.expansion.options import RERANKER
from jobs.run import Run
from training.graders.answers import Answer, Grade
from training.grading import grade

if TYPE_CHECKING:
    from engines.reading.reader import Reader

ORIGINAL, EXPANDED = "original", "expanded"
TRUNCATED, WINDOWS, PRUNED = "truncated", "windows", "pruned"
READINGS = {TRUNCATED: "cut at the limit", WINDOWS: "sliding windows", PRUNED: "pruning and windows"}
RANDOM = "Random span"
KEEP = 3

Parts = Sequence[Mapping[Span, float]]


@dataclass
class Arm:
    reader: str
    contexts: str
    reading: str
    examples: Sequence[Example]
    predictions: Sequence[Prediction]
    grades: Sequence[Grade] = ()

    @classmethod
    def at_random(cls, contexts: str, examples: Sequence[Example], seed: int) -> "Arm":
        return cls(RANDOM, contexts, "", examples, random_spans(examples, seed))

    @property
    def answered(self) -> list[tuple[Example, Prediction]]:
        return list(zip(self.examples, self.predictions, strict=True))

    def figures(self) -> dict[str, Any]:
        scores = [f1(found.text, example.answers) for example, found in self.answered]
        by_position = defaultdict(list)
        for example, score in zip(self.examples, scores, strict=True):
            if example.original is not None:
                by_position[example.original + 1].append(score)
        count = len(scores)
        return {
            "reader": self.reader,
            "contexts": self.contexts,
            "reading": self.reading,
            "em": proportion(sum(exact_match(found.text, one.answers) for one, found in self.answered), count),
            "f1": _mean(scores),
            "judged": proportion(sum(one.correct for one in self.grades), count) if self.grades else None,
            "in_added": sum(example.is_added(found.span) for example, found in self.answered) / count,
            "by_position": [
                {"position": position, "questions": len(own), "f1": statistics.fmean(own)}
                for position, own in sorted(by_position.items())
            ],
        }


def _mean(scores: Sequence[float]) -> Estimate:
    mean = statistics.fmean(scores)
    half = Z * statistics.stdev(scores) / len(scores) ** 0.5 if len(scores) > 1 else 1.0
    return {"value": mean, "low": max(0.0, mean - half), "high": min(1.0, mean + half)}


def best_parts(run: Run, examples: Sequence[Example], reranker: str, keep: int) -> Parts:
    from engines.reading.pruning import prune
    from engines.reading.reader import EXAMPLES_AT_ONCE
    from engines.retrieval.scorers import Reranker

    rank, parts = Reranker(resolve_model(reranker or RERANKER)), []
    for start in range(0, len(examples), EXAMPLES_AT_ONCE):
        run.progress(start, len(examples), "Ranking paragraphs")
        parts += prune(examples[start : start + EXAMPLES_AT_ONCE], rank, keep)
    return parts


def read(run: Run, reader: "Reader", examples: Sequence[Example], reading: str, parts: Parts) -> list[Prediction]:
    from engines.reading.reader import EXAMPLES_AT_ONCE

    predictions: list[Prediction] = []
    for start in range(0, len(examples), EXAMPLES_AT_ONCE):
        run.progress(start, len(examples), f"Reading: {READINGS[reading]}")
        rows = slice(start, start + EXAMPLES_AT_ONCE)
        predictions += reader.read(
            examples[rows], parts[rows] if reading == PRUNED else None, slide=reading != TRUNCATED
        )
    return predictions


def judge(run: Run, arms: Sequence[Arm], grader: str) -> str:
    """Give the arms their grades, and return who graded. An exact match needs no grader."""
    asked = [[_answer(*pair) for pair in arm.answered] for arm in arms]
    unique = list(dict.fromkeys(answer for answers in asked for answer in answers if answer))
    grading = grade(unique, grader, lambda done: run.progress(done, len(unique), "Grading"))
    grades = {None: Grade(1.0), **dict(zip(unique, grading.grades, strict=True))}
    for arm, answers in zip(arms, asked, strict=True):
        arm.grades = [grades[answer] for answer in answers]
    return grading.graded_by


def _answer(example: Example, found: Prediction) -> Answer | None:
    if exact_match(found.text, example.answers):
        return None
    start, end = next((part for part in example.parts if found.span[0] < part[1]), (0, 0))
    return Answer(tuple(example.answers), found.text, example.question, example.context[start:end])
