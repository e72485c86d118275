"""Joining paragraphs into one context, with every answer's offset right."""

import random
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

SEPARATOR = "\n\n"
# "300" is no word of "1,300", nor "3" of "3.5". A combining accent belongs to the letter before it.
_INSIDE_A_WORD = re.compile(r"(?<=[\w\u0300-\u036f])(?=[\w\u0300-\u036f])|(?<=\d[.,])(?=\d)|(?<=\d)(?=[.,]\d)")

Reference = dict[str, Any]


class Expanded(NamedTuple):
    text: str
    references: list[Reference]  # The original's come first.
    paragraphs: list[tuple[int, int]]  # Where each starts and ends.
    original: int | None  # Which of `paragraphs` is the original; None for a question that had no context.


def expand_context(
    context: str, references: Sequence[Reference], added: Sequence[str], draw: random.Random
) -> Expanded:
    texts = [context, *added] if context else list(added)
    order = draw.sample(range(len(texts)), len(texts))
    bounds, start = [], 0
    for number in order:
        bounds.append((start, start + len(texts[number])))
        start += len(texts[number]) + len(SEPARATOR)
    original = order.index(0) if context else None

    labels = []
    if original is not None:
        labels = [(one["text"], bounds[original][0] + one["offset"]) for one in references if is_span(one)]
    answers = dict.fromkeys(one["text"] for one in references)
    for position, number in enumerate(order):
        if position != original:
            labels += [
                (answer, bounds[position][0] + at) for answer in answers for at in matches(texts[number], answer)
            ]
    placed = {answer for answer, _ in labels}
    labels += [(answer, None) for answer in answers if answer not in placed]
    return Expanded(
        SEPARATOR.join(texts[number] for number in order),
        [{"text": answer, "offset": offset} for answer, offset in labels],
        bounds,
        original,
    )


def is_span(reference: Reference) -> bool:
    return reference.get("offset") is not None


def matches(text: str, answer: str) -> Iterator[int]:
    """Where `answer` stands in `text`, in the same case and as whole words."""
    start = text.find(answer) if any(map(str.isalnum, answer)) else -1
    while start >= 0:
        if not _INSIDE_A_WORD.match(text, start) and not _INSIDE_A_WORD.match(text, start + len(answer)):
            yield start
        start = text.find(answer, start + 1)
