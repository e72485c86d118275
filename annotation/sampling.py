"""Random draws that keep a distribution. Plain values in and out."""

import random
from collections import Counter
from collections.abc import Sequence


def spread(lengths: Counter[int], count: int, rng: random.Random) -> Counter[int]:
    """How many of each length to take: `count` even steps through the sorted lengths, from a random start.

    Every element is equally likely to be taken, and every range of lengths gives its fair share
    to within one. The work grows with the number of different lengths, not of elements.
    """
    taken: Counter[int] = Counter()
    if not count:
        return taken
    total = lengths.total()
    start, passed, steps = rng.randrange(total), 0, 0
    for length in sorted(lengths):
        passed += lengths[length]
        # Step i lands on element (start + i * total) // count. This many land among those passed:
        reached = (passed * count - start + total - 1) // total
        taken[length], steps = reached - steps, reached
    return +taken


def apportion(total: int, weights: Sequence[int]) -> list[int]:
    """Split `total` in proportion. While there are enough, no wanted part is left empty."""
    exact = [total * weight / sum(weights) for weight in weights]
    parts = [int(share) for share in exact]
    neediest = sorted(range(len(parts)), key=lambda i: parts[i] - exact[i])
    for index in neediest[: total - sum(parts)]:
        parts[index] += 1
    for index, weight in enumerate(weights):
        if weight and not parts[index] and max(parts) > 1:
            parts[parts.index(max(parts))] -= 1
            parts[index] = 1
    return parts
