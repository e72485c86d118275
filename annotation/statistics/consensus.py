"""One label for each item, from the verdicts on it: by ruling, then by majority or Dawid-Skene."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

DOUBTFUL = "doubtful"
RULING, MAJORITY, DAWID_SKENE = "ruling", "majority", "dawid-skene"
METHODS = (DAWID_SKENE, MAJORITY)
# With fewer verdicts on an item, nothing shows which validator erred.
MODEL_MIN_VERDICTS = 3
# The model's label must be twice as likely as not; anything closer is a tie.
MODEL_MIN_PROBABILITY = 2 / 3


class Decision(NamedTuple):
    label: str | None  # None: unresolved
    basis: str  # "ruling", "majority", "dawid-skene"; unresolved: "tie", "doubt", "incomplete"


@dataclass(frozen=True)
class Consensus[Item: Hashable, Validator: Hashable]:
    decisions: dict[Item, Decision]
    # The estimated chance that a validator's verdict is right, for those in the Dawid-Skene model.
    reliability: dict[Validator, float]


def consensus[Item: Hashable, Validator: Hashable](
    verdicts: Iterable[tuple[Item, Validator, str]],
    rulings: Mapping[Item, str] | None = None,
    *,
    needed: Mapping[Item, int] | None = None,
    method: str = DAWID_SKENE,
) -> Consensus[Item, Validator]:
    """Decide every item that has a verdict or a ruling.

    `verdicts` are (item, validator, label), oldest first: a validator's last one on an item counts.
    An item with fewer verdicts than `needed` asks for (default 1) is incomplete. A majority is more
    than half of the verdicts, doubts included. Dawid-Skene decides the disputed items that have
    three or more verdicts, unless half of those are doubts.
    """
    votes: defaultdict[Item, dict[Validator, str]] = defaultdict(dict)
    for item, validator, label in verdicts:
        votes[item][validator] = label
    decisions = {item: majority(list(cast.values())) for item, cast in votes.items()}

    reliability: dict[Validator, float] = {}
    modelled = [
        (item, validator, label)
        for item, cast in votes.items()
        if len(cast) >= MODEL_MIN_VERDICTS and decisions[item].basis != "doubt"
        for validator, label in cast.items()
        if label != DOUBTFUL
    ]
    if modelled and method == DAWID_SKENE:
        from annotation.statistics.dawid_skene import fit  # Imports numpy.

        likeliest, reliability = fit(modelled)
        for item, (label, probability) in likeliest.items():
            if len(set(votes[item].values()) - {DOUBTFUL}) > 1:
                sure = probability >= MODEL_MIN_PROBABILITY
                decisions[item] = Decision(label, DAWID_SKENE) if sure else Decision(None, "tie")

    for item, count in (needed or {}).items():
        if item in votes and len(votes[item]) < count:
            decisions[item] = Decision(None, "incomplete")
    for item, label in (rulings or {}).items():
        decisions[item] = Decision(None, "doubt") if label == DOUBTFUL else Decision(label, RULING)
    return Consensus(decisions, reliability)


def majority(labels: list[str]) -> Decision:
    if 2 * labels.count(DOUBTFUL) >= len(labels):
        return Decision(None, "doubt")
    if 2 * labels.count(labels[0]) > len(labels):
        return Decision(labels[0], MAJORITY)
    label, count = Counter(labels).most_common(1)[0]
    return Decision(label, MAJORITY) if 2 * count > len(labels) else Decision(None, "tie")
