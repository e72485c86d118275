"""Rules that drop unjudged generated samples, and the error that each one leaves. No Django."""

import math
import random
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from annotation.statistics.estimates import Estimate, design_effect, proportion, undefined
from engines.lexical import ARTICLES

RULES = {
    "screening": "Drop those that screening ranks worst",
    "thesis": "Drop long ones at random (the thesis's rule)",
    "all": "Keep all",
    "none": "Keep none",
}
# Removing one wrong label is worth losing this many good samples, which are cheap to generate.
GOOD_PER_WRONG = 5
FOLDS = 10


class Judged(NamedTuple):
    """A randomly drawn sample, and whether validators found its claimed label wrong."""

    wrong: bool
    score: float | None
    words: int
    question: Hashable
    test: bool = False
    overlap: float = 1.0


class Unjudged(NamedTuple):
    score: float | None
    words: int
    overlap: float = 1.0


def overlap_with_claim(references: Sequence[str], candidate: str, claimed: str) -> float:
    """From 0 to 1: how much of a reference a positive repeats, or a distractor leaves out. Takes normalised text."""
    said = set(candidate.split())
    repeated = 0.0
    for reference in references:
        if wanted := set(reference.split()) - ARTICLES:
            repeated = max(repeated, len(wanted & said) / len(wanted))
    return repeated if claimed == "correct" else 1 - repeated


@dataclass
class Batch:
    """The samples of one generated dataset that claim one label."""

    size: int = 0
    has_judgments: bool = False
    judged: list[Judged] = field(default_factory=list)
    prunable: list[Unjudged] = field(default_factory=list)
    # For the thesis's rule. It leaves a batch with no `min_words` alone.
    min_words: int | None = None
    error_percent: float | None = None


class Pruning(NamedTuple):
    dropped: list[int]  # indexes into Batch.prunable
    remaining_error: Estimate
    note: str


def prune(batch: Batch, rule: str, seed: int = 0) -> Pruning:
    if not batch.has_judgments:
        reason = "No sample has been judged, so nothing is pruned."
        return Pruning([], undefined(reason), reason)
    if rule == "none":
        gone = undefined("No unjudged sample is left to train on.")
        return Pruning(list(range(len(batch.prunable))), gone, "")
    if not batch.judged:
        reason = "No randomly drawn sample has a settled verdict, so nothing is pruned."
        return Pruning([], undefined(reason), reason)
    if rule == "all":
        return keep_all(batch, "")
    return by_screening(batch, seed) if rule == "screening" else by_length(batch, seed)


def keep_all(batch: Batch, note: str) -> Pruning:
    return Pruning([], error_among(batch.judged, [1.0] * len(batch.judged)), note)


def by_screening(batch: Batch, seed: int) -> Pruning:
    if all(sample.score is None for sample in batch.judged):
        return keep_all(batch, "These samples were not screened, so nothing is pruned.")

    def kept(chosen_on: list[Judged]) -> Callable[[Judged], float]:
        cutoff = choose_cutoff(chosen_on)
        return lambda sample: not cutoff.drops(sample)

    cutoff = choose_cutoff(batch.judged)
    dropped = [i for i, sample in enumerate(batch.prunable) if cutoff.drops(sample)]
    if not cutoff.gain:
        note = "The judgments show no range of low scores with enough errors to be worth dropping."
    elif cutoff.with_overlap:
        note = f"Drops samples whose screening score and word overlap average below {cutoff.below:.3g}."
    else:
        note = f"Drops samples whose screening score is below {cutoff.below:.3g}."
    return Pruning(dropped, cross_validate(batch.judged, kept, seed), note)


class Cutoff(NamedTuple):
    gain: int = 0
    with_overlap: bool = False
    below: float = 0.0

    def drops(self, sample: Judged | Unjudged) -> bool:
        return rank(sample, self.with_overlap) < self.below


def rank(sample: Judged | Unjudged, with_overlap: bool) -> float:
    if sample.score is None:
        return math.inf
    return (sample.score + sample.overlap) / 2 if with_overlap else sample.score


def choose_cutoff(judged: Sequence[Judged]) -> Cutoff:
    """The cut-off that gains most. Test rows have no say.

    Word overlap finds errors that the NLI model misses in some batches, and only penalises free paraphrases
    in others, so the judgments also decide whether it counts.
    """
    best = Cutoff()
    for with_overlap in (False, True):
        ranked = sorted((rank(s, with_overlap), s.wrong) for s in judged if s.score is not None and not s.test)
        gain, seen, previous = 0, 0, 0.0
        for value, tied in groupby(ranked, key=lambda pair: pair[0]):
            if gain > best.gain:
                best = Cutoff(gain, with_overlap, (previous + value) / 2)
            outcomes = [wrong for _, wrong in tied]
            gain += sum(GOOD_PER_WRONG if wrong else -1 for wrong in outcomes)
            seen, previous = seen + len(outcomes), value
            # However bad a batch is, the better half stays: a grader needs both classes.
            if 2 * seen > len(ranked):
                break
    return best


def by_length(batch: Batch, seed: int) -> Pruning:
    words = batch.min_words
    if words is None:
        return keep_all(batch, "The thesis pruned only distractors and PAWS-like samples.")
    long = [i for i, sample in enumerate(batch.prunable) if sample.words >= words]

    def percent(judged: list[Judged]) -> float:
        if batch.error_percent is not None:
            return batch.error_percent
        # The thesis found 3.6% and 4.4%, and dropped 4% of each.
        return round(100 * sum(sample.wrong for sample in judged) / max(len(judged), 1))

    def quota(judged: list[Judged]) -> int:
        return math.floor(round(batch.size * percent(judged) / 100, 6))

    def kept(chosen_on: list[Judged]) -> Callable[[Judged], float]:
        chance = min(1.0, quota(chosen_on) / len(long)) if long else 0.0
        return lambda sample: 1 - chance * (sample.words >= words)

    wanted = quota(batch.judged)
    note = f"{percent(batch.judged):g}% of {batch.size:,} is {wanted:,}"
    if wanted > len(long):
        note += f", but only {len(long):,} that may be pruned have {words} or more words."
    else:
        note += f", drawn from those with {words} or more words."
    dropped = random.Random(seed).sample(long, min(wanted, len(long)))
    return Pruning(dropped, cross_validate(batch.judged, kept, seed), note)


def cross_validate(
    judged: list[Judged], kept: Callable[[list[Judged]], Callable[[Judged], float]], seed: int
) -> Estimate:
    """The error among survivors, each judged by a rule that was chosen without its question."""
    questions = list(dict.fromkeys(sample.question for sample in judged))
    random.Random(seed).shuffle(questions)
    fold = {question: index % FOLDS for index, question in enumerate(questions)}
    rules = [kept([s for s in judged if fold[s.question] != index]) for index in range(FOLDS)]
    return error_among(judged, [rules[fold[sample.question]](sample) for sample in judged])


def error_among(judged: list[Judged], survival: list[float]) -> Estimate:
    total = sum(survival)
    if not total:
        return undefined("No judged sample would survive.")
    pairs = list(zip(judged, survival, strict=True))
    share = sum(chance for sample, chance in pairs if sample.wrong) / total
    residuals = [chance * (sample.wrong - share) for sample, chance in pairs]
    effective = total / design_effect(residuals, [sample.question for sample in judged])
    return proportion(share * effective, effective)
