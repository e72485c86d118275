"""What an NLI model says about a candidate and its reference, and the confidence in a label that follows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engines.lexical import overlap
from engines.sentences import sentences

if TYPE_CHECKING:
    from engines.scoring import PairScorer

SCREENING_MODEL = "cross-encoder/nli-deberta-v3-base"

OnBatch = Callable[[int], None] | None
Pair = tuple[str, str]


@dataclass(frozen=True)
class Evidence:
    covers: float  # The candidate entails the reference.
    follows: float  # The reference entails the candidate.
    contradicts: float  # In both directions.

    def confidence(self, label: str) -> float:
        """A correct candidate says what the reference says and no more; an incorrect one fails to say it."""
        return min(self.covers, self.follows) if label == "correct" else 1 - self.covers


def confidences(
    scorer: PairScorer, rows: Sequence[tuple[str, str, str, str]], on_batch: OnBatch = None
) -> list[float | None]:
    """`Sample.score` for each (question, reference, candidate, claimed label); None if too long to read whole."""
    found = weigh(scorer, [row[:3] for row in rows], on_batch)
    return [seen.confidence(row[3]) if seen else None for row, seen in zip(rows, found, strict=True)]


def weigh(
    scorer: PairScorer,
    rows: Sequence[tuple[str, str, str]],
    on_batch: OnBatch = None,
    passes: Callable[[Evidence], bool] = lambda _: True,
) -> list[Evidence | None]:
    """Evidence for each (question, reference, candidate), or None where the model would have to cut the text.

    A row that cannot meet `passes`, whatever the second direction may say, is spared that direction.
    """
    parts = [
        [
            (f"{question} {said}".strip(), f"{question} {meant}".strip())
            for meant, said in _aligned(reference, candidate)
        ]
        for question, reference, candidate in rows
    ]
    known = read_whole(scorer, [pair for part in parts for pair in part], on_batch)

    def evidence(part: list[Pair], unread: float) -> Evidence:
        forward = [known[pair] for pair in part]
        backward = [known.get(pair[::-1], (unread, 0, 1)) for pair in part]
        clashes = [min(there[2], back[2]) for there, back in zip(forward, backward, strict=True)]
        return Evidence(min(row[0] for row in forward), min(row[0] for row in backward), max(clashes))

    whole = [part for part in parts if all(pair in known for pair in part)]
    hopeful = [part for part in whole if passes(evidence(part, 0)) or passes(evidence(part, 1))]
    known |= read_whole(scorer, [pair[::-1] for part in hopeful for pair in part], on_batch)
    return [evidence(part, 1) if all(pair in known for pair in part) else None for part in parts]


def read_whole(scorer: PairScorer, pairs: Sequence[Pair], on_batch: OnBatch = None) -> dict[Pair, Sequence[float]]:
    """Entailment, neutral and contradiction for those (premise, hypothesis) pairs that the model can read uncut."""
    pairs = list(dict.fromkeys(pairs))
    if not pairs:
        return {}
    encoded = scorer.tokenizer(*map(list, zip(*pairs, strict=True)))["input_ids"]
    pairs = [pair for pair, ids in zip(pairs, encoded, strict=True) if len(ids) <= scorer.max_tokens]
    return dict(zip(pairs, scorer.nli(pairs, on_batch).tolist(), strict=True))


def _aligned(reference: str, candidate: str) -> list[tuple[str, str]]:
    """The sentences that differ, side by side, if the texts run in parallel: NLI overlooks one fault in a paragraph."""
    left, right = sentences(reference), sentences(candidate)
    pairs = list(zip(left, right, strict=False))
    if len(left) == len(right) > 1 and all(overlap(*pair) >= 0.4 for pair in pairs):
        return [pair for pair in pairs if pair[0] != pair[1]] or pairs[:1]
    return [(reference, candidate)]
