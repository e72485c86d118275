"""What an NLI model says about a candidate and its reference, and the confidence in a label that follows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engines.lexical import overlap
from generation.wording import sentences

if TYPE_CHECKING:
    from engines.scoring import PairScorer

SCREENING_MODEL = "cross-encoder/nli-deberta-v3-base"

OnBatch = Callable[[int], None] | None


@dataclass(frozen=True)
class Evidence:
    covers: float  # The candidate entails the reference.
    follows: float  # The reference entails the candidate.
    contradicts: float  # In either direction.

    def confidence(self, label: str) -> float:
        """A correct candidate says what the reference says and no more; an incorrect one fails to say it."""
        return min(self.covers, self.follows) if label == "correct" else 1 - self.covers


def confidences(
    scorer: "PairScorer", rows: Sequence[tuple[str, str, str, str]], on_batch: OnBatch = None
) -> list[float | None]:
    """`Sample.score` for each (question, reference, candidate, claimed label); None if too long to read whole."""
    found = weigh(scorer, [row[:3] for row in rows], on_batch)
    return [evidence and evidence.confidence(row[3]) for row, evidence in zip(rows, found, strict=True)]


def weigh(
    scorer: "PairScorer", rows: Sequence[tuple[str, str, str]], on_batch: OnBatch = None
) -> list[Evidence | None]:
    """Evidence for each (question, reference, candidate), or None where the model would have to cut the text."""
    parts = [
        [
            (f"{question} {said}".strip(), f"{question} {meant}".strip())
            for meant, said in _aligned(reference, candidate)
        ]
        for question, reference, candidate in rows
    ]
    pairs = list(dict.fromkeys(pair for part in parts for pair in part))
    if not pairs:
        return []
    encoded = scorer.tokenizer([said for said, _ in pairs], [meant for _, meant in pairs])["input_ids"]
    pairs = [pair for pair, ids in zip(pairs, encoded, strict=True) if len(ids) <= scorer.max_tokens]
    scores = scorer.nli([*pairs, *((meant, said) for said, meant in pairs)], on_batch).tolist()
    known = {
        pair: Evidence(forward[0], backward[0], max(forward[2], backward[2]))
        for pair, forward, backward in zip(pairs, scores, scores[len(pairs) :], strict=False)
    }
    return [_weakest([known[pair] for pair in part]) if all(pair in known for pair in part) else None for part in parts]


def _aligned(reference: str, candidate: str) -> list[tuple[str, str]]:
    """The sentences that differ, side by side, if the texts run in parallel: NLI overlooks one fault in a paragraph."""
    left, right = sentences(reference), sentences(candidate)
    pairs = list(zip(left, right, strict=False))
    if len(left) == len(right) > 1 and all(overlap(*pair) >= 0.4 for pair in pairs):
        return [pair for pair in pairs if pair[0] != pair[1]] or pairs[:1]
    return [(reference, candidate)]


def _weakest(parts: list[Evidence]) -> Evidence:
    return Evidence(
        min(part.covers for part in parts), min(part.follows for part in parts), max(part.contradicts for part in parts)
    )
