"""Pruning a context to its best-ranked paragraphs before reading."""

from collections.abc import Callable, Sequence

import numpy as np

from engines.reading.examples import Example, Span

# The ranking also weighs in on the choice between the kept paragraphs' spans, and a paragraph far behind the best
# is not read at all. Both values were chosen on SQuAD's training questions.
WEIGHT = 0.7
MARGIN = 8.0

Rank = Callable[[Sequence[tuple[str, str]]], np.ndarray]


def prune(examples: Sequence[Example], rank: Rank, keep: int) -> list[dict[Span, float]]:
    """For `Reader.read`: at most `keep` paragraphs of each context, with the score that each adds to its spans'."""
    ranked = [example for example in examples if len(example.parts) > 1]
    logits = iter(rank([(one.question, one.context[start:end]) for one in ranked for start, end in one.parts]).tolist())
    kept = []
    for example in examples:
        scores = {part: next(logits) if len(example.parts) > 1 else 0.0 for part in example.parts}
        best = sorted(scores, key=lambda part: -scores[part])[:keep]
        kept.append({part: WEIGHT * scores[part] for part in best if scores[part] >= scores[best[0]] - MARGIN})
    return kept
