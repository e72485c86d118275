"""Scoring a search's steps without any training for it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from engines.errors import InputError
from engines.retrieval.beam import END, Query, Step
from engines.retrieval.links import Paragraph

# The second passage of a path often shares few words with the question, so a link has to count for much.
# Both bonuses were chosen on the development half of the HotpotQA questions.
LEXICAL_LINK_BONUS = 1.0
RERANKER_LINK_BONUS = 10.0

RECURRENT_WEIGHTS = "recurrence.safetensors"  # What marks a folder as a trained retriever.


class LexicalScorer:
    """BM25 as a share of the question's best hit. Needs no model."""

    hops, can_end = 2, False

    def score(self, steps: Sequence[Step]) -> list[np.ndarray]:
        return [
            step.query.bm25[step.candidates] / (step.query.bm25[step.query.starts].max() or 1)
            + LEXICAL_LINK_BONUS * step.link_flags()
            for step in steps
        ]


class Reranker:
    """A cross-encoder that gives one relevance logit for a question and a passage."""

    def __init__(self, folder: str | Path) -> None:
        from engines.scoring import PairScorer  # The lexical scorer does without torch.

        self.pairs = PairScorer(folder)
        if len(self.pairs.labels) != 1:
            raise InputError(
                f"Expected a reranker, with one relevance score; the model in {folder} has "
                f"the classes {', '.join(self.pairs.labels)}. Choose another --model."
            )

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        return self.pairs.logits(pairs)[:, 0]


class RerankerScorer:
    hops, can_end = 2, False

    def __init__(self, reranker: Reranker, paragraphs: Sequence[Paragraph]) -> None:
        self.reranker, self.paragraphs = reranker, paragraphs

    def score(self, steps: Sequence[Step]) -> list[np.ndarray]:
        new = unread(steps)
        logits = self.reranker([(query.text, self.paragraphs[number].titled) for query, number in new])
        for (query, number), logit in zip(new, logits, strict=True):
            query.read[number] = logit
        return [
            np.array([step.query.read[number] for number in step.candidates]) + RERANKER_LINK_BONUS * step.link_flags()
            for step in steps
        ]


def unread(steps: Sequence[Step]) -> list[tuple[Query, int]]:
    """The pairs of a question and a passage that no model has read yet. A pair occurs on many paths."""
    pairs = dict.fromkeys((step.query, number) for step in steps for number in step.candidates if number != END)
    return [(query, number) for query, number in pairs if number not in query.read]
