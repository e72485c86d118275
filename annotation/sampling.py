"""Random draws that keep a distribution. Plain values in and out."""

import random
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def spread(ordered: Sequence[T], count: int, rng: random.Random) -> tuple[list[T], list[T]]:
    """Take `count` at even steps from a random start; returns those and the rest, in order.

    Every element is equally likely to be taken, and every stretch of the order gives its fair
    share to within one, so a list sorted by length keeps its distribution of lengths.
    """
    if not count:
        return [], list(ordered)
    start = rng.randrange(len(ordered))
    places = {(start + step * len(ordered)) // count for step in range(count)}
    taken = [ordered[place] for place in sorted(places)]
    return taken, [element for place, element in enumerate(ordered) if place not in places]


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
