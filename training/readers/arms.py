"""An arm is one reader reading one set of contexts in one way. Evaluation and the experiment both report arms."""

import json
import statistics
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from annotation.statistics.estimates import Estimate, Z, proportion
from corpus.checkpoints import resolve_model
from corpus.files.writing import replacing
from engines.reading.examples import Example, Prediction, Span
from engines.reading.metrics import exact_match, f1, random_spans
from jobs.run import Run
from training.graders.answers import Answer, Grade
from training.grading import grade

if TYPE_CHECKING:
    from engines.reading.reader import Reader

ORIGINAL, EXPANDED = "original", "expanded"
TRUNCATED, WINDOWS, PRUNED = "truncated", "windows", "pruned"
READINGS = {TRUNCATED: "cut at the limit", WINDOWS: "sliding windows", PRUNED: "pruning and windows"}
RANDOM = "Random span"
KEEP = 4
PARAGRAPH_RANKER, SENTENCE_RANKER = "cross-encoder/ms-marco-MiniLM-L12-v2", "cross-encoder/qnli-distilroberta-base"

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
    def at_random(cls, contexts: str, examples: Sequence[Example], seed: int) -> Arm:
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


def rankers(reranker: str) -> list[str]:
    """The models that rank paragraphs and sentences for pruning. The user's own does both."""
    return [reranker] if reranker else [PARAGRAPH_RANKER, SENTENCE_RANKER]


def best_parts(run: Run, examples: Sequence[Example], reranker: str, keep: int) -> Parts:
    """What pruning leaves of each context."""
    from engines.reading.pruning import prune
    from engines.retrieval.scorers import Reranker

    models = [Reranker(resolve_model(name)) for name in rankers(reranker)]

    def work(rows: slice) -> list[Any]:
        return [list(kept.items()) for kept in prune(examples[rows], models[0], models[-1], keep)]

    return parts_from(_in_steps(run, "Ranking paragraphs", len(examples), work))


def parts_from(rows: Sequence[Any]) -> Parts:
    return [{(start, end): score for (start, end), score in kept} for kept in rows]


def read(
    run: Run, reader: Reader, ways: Sequence[tuple[Sequence[Example], str]], parts: Parts
) -> list[list[Prediction]]:
    """The predictions for each of `ways`: the same questions in some contexts, and a reading.

    The ways advance together, so that the reader still remembers a paragraph when it meets it again.
    """

    def work(rows: slice) -> list[Any]:
        found = [
            reader.read(examples[rows], parts[rows] if reading == PRUNED else None, slide=reading != TRUNCATED)
            for examples, reading in ways
        ]
        return list(zip(*found, strict=True))

    return [predictions_from(way) for way in zip(*_in_steps(run, "Reading", len(ways[0][0]), work), strict=True)]


def predictions_from(rows: Sequence[Any]) -> list[Prediction]:
    return [Prediction((start, end), text) for (start, end), text, _ in rows]


def _in_steps(run: Run, step: str, count: int, work: Callable[[slice], list[Any]]) -> list[Any]:
    """`work` for a few questions at a time. Its results are saved, so a job that resumes goes on from there."""
    from engines.reading.reader import EXAMPLES_AT_ONCE

    results = []
    for start in range(0, count, EXAMPLES_AT_ONCE):
        run.progress(start, count, step)
        if not (path := run.folder / f"{step} {start}.json").exists():
            found = work(slice(start, start + EXAMPLES_AT_ONCE))
            with replacing(path) as partial:
                partial.write_text(json.dumps(found))
        results += json.loads(path.read_text())
    return results


def judge(run: Run, arms: Sequence[Arm], grader: str) -> str:
    """Give the arms their grades, and return who graded. An exact match needs no grader."""
    asked = [[_answer(*pair) for pair in arm.answered] for arm in arms]
    unique = list(dict.fromkeys(answer for answers in asked for answer in answers if answer))
    grading = grade(unique, grader, lambda done: run.progress(done, len(unique), "Grading"))
    grades = dict(zip(unique, grading.grades, strict=True))
    for arm, answers in zip(arms, asked, strict=True):
        arm.grades = [grades[answer] if answer else Grade(1.0) for answer in answers]
    return grading.graded_by


def _answer(example: Example, found: Prediction) -> Answer | None:
    if exact_match(found.text, example.answers):
        return None
    start, end = next((part for part in example.parts if found.span[0] < part[1]), (0, 0))
    return Answer(tuple(example.answers), found.text, example.question, example.context[start:end])
