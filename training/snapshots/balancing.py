"""Deal groups of rows to the three sides, so that each stratum is split in its shares."""

import random
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

SIDES = ("train", "test", "validation")
LABELS = ("correct", "incorrect")
FEW_GROUPS, SWAP_ROUNDS = 200, 10


class Stratum(NamedTuple):
    label: str
    shares: tuple[int, ...]  # in the order of SIDES
    kind: Hashable = None


@dataclass(slots=True)
class Group:
    """Rows that must stay together. One that already has a side is counted and never moved."""

    strata: dict[Stratum, int]
    side: str = ""


def deal(groups: list[Group], seed: int) -> None:
    """Give a side to every group that has none."""
    sizes: Counter[Stratum] = Counter()
    dealt: defaultdict[str, Counter[Stratum]] = defaultdict(Counter)
    for group in groups:
        for stratum, rows in group.strata.items():
            sizes[stratum] += rows
            if group.side:
                dealt[group.side][stratum] += rows
    # A share of zero gets a tiny target, so its side is taken only when every side is barred.
    targets = {
        side: {s: size * s.shares[index] / sum(s.shares) or 1e-9 for s, size in sizes.items()}
        for index, side in enumerate(SIDES)
    }

    free = [group for group in groups if not group.side]
    random.Random(seed).shuffle(free)
    # Large groups go first, and the small ones even out what they leave.
    free.sort(key=lambda group: -sum(group.strata.values()))
    for group in free:
        least = float("inf")
        for side in SIDES:
            have, want = dealt[side], targets[side]
            fullness = sum(n * (have[s] + n / 2) / want[s] for s, n in group.strata.items())
            if fullness < least:
                least, group.side = fullness, side
        for stratum, rows in group.strata.items():
            dealt[group.side][stratum] += rows
    if len(free) <= FEW_GROUPS:
        swap_while_better(free, dealt, targets)
    fill_gaps(free, dealt)


def swap_while_better(
    free: list[Group], dealt: defaultdict[str, Counter[Stratum]], targets: dict[str, dict[Stratum, float]]
) -> None:
    """A class of pupils answers a few questions, some far better than others: dealing in turn leaves sides lopsided."""

    def worsening(side: str, change: dict[Stratum, int], sign: int) -> float:
        """The growth of the side's chi-squared distance from its targets."""
        have, want = dealt[side], targets[side]
        return sum(n * (n + 2 * sign * (have[s] - want[s])) / want[s] for s, n in change.items())

    for _ in range(SWAP_ROUNDS):
        swapped = False
        for one, other in combinations(free, 2):
            if one.side == other.side:
                continue
            change = {s: other.strata.get(s, 0) - one.strata.get(s, 0) for s in one.strata | other.strata}
            if worsening(one.side, change, 1) + worsening(other.side, change, -1) < -1e-6:
                dealt[one.side].update(change)
                dealt[other.side].subtract(change)
                one.side, other.side, swapped = other.side, one.side, True
        if not swapped:
            return


def fill_gaps(free: list[Group], dealt: defaultdict[str, Counter[Stratum]]) -> None:
    """Rounding can leave a side of a small snapshot without a class: move it a spare group."""

    def count(strata: dict[Stratum, int], label: str) -> int:
        return sum(rows for stratum, rows in strata.items() if stratum.label == label)

    def spare(group: Group) -> bool:
        labels = {stratum.label for stratum in group.strata}
        return all(count(dealt[group.side], each) > count(group.strata, each) for each in labels)

    for (index, side), label in product(enumerate(SIDES), LABELS):
        if count(dealt[side], label):
            continue
        for group in reversed(free):
            allowed = all(stratum.shares[index] for stratum in group.strata)
            if allowed and count(group.strata, label) and spare(group):
                dealt[group.side].subtract(group.strata)
                dealt[side].update(group.strata)
                group.side = side
                break
