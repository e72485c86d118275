"""Pruning a context to its best-ranked paragraphs before reading."""

from collections.abc import Callable, Sequence
from itertools import islice

import numpy as np

from engines.lexical import recall
from engines.reading.examples import Example, Span
from engines.sentences import sentences

# Chosen on SQuAD questions that neither the reader nor the rankers were trained on. On its own training questions
# a reader tells the right paragraph from the others far better than on new ones.
PARAGRAPH_WEIGHT, SENTENCE_WEIGHT = 12.0, 3.0  # Beside the reader's logits, which count once.
MARGIN = 4.5  # A paragraph that is further behind the best is not read at all.
SENTENCES = 2

Rank = Callable[[Sequence[tuple[str, str]]], np.ndarray]
Scores = dict[Span, float]


def prune(examples: Sequence[Example], rank_paragraphs: Rank, rank_sentences: Rank, keep: int) -> list[Scores]:
    """For `Reader.read`: at most `keep` paragraphs of each context, with the score that each adds to its spans'."""
    whole = _ranked(examples, [example.parts for example in examples], rank_paragraphs, lambda _, text: [text])
    kept = [_close_to_best(scores, keep) for scores in whole]
    closest = _ranked(examples, kept, rank_sentences, _closest_sentences)
    return [
        {part: PARAGRAPH_WEIGHT * paragraphs[part] + SENTENCE_WEIGHT * score for part, score in own.items()}
        for paragraphs, own in zip(whole, closest, strict=True)
    ]


def _ranked(
    examples: Sequence[Example], parts: Sequence[Sequence[Span]], rank: Rank, texts: Callable[[str, str], list[str]]
) -> list[Scores]:
    """Each part's best logit among its `texts`. A part with no rival needs none."""
    asked = [
        {part: texts(example.question, example.context[slice(*part)]) if len(own) > 1 else [] for part in own}
        for example, own in zip(examples, parts, strict=True)
    ]
    pairs = [
        (example.question, text)
        for example, own in zip(examples, asked, strict=True)
        for some in own.values()
        for text in some
    ]
    logits = iter(rank(pairs).tolist())
    return [{part: max(islice(logits, len(some)), default=0.0) for part, some in own.items()} for own in asked]


def _close_to_best(scores: Scores, keep: int) -> list[Span]:
    best = sorted(scores, key=lambda part: -scores[part])[:keep]
    return [part for part in best if scores[part] >= scores[best[0]] - MARGIN]


def _closest_sentences(question: str, paragraph: str) -> list[str]:
    return sorted(sentences(paragraph), key=lambda sentence: -recall(question, sentence))[:SENTENCES]
