"""What a reader is asked, and what it answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

Span = tuple[int, int]  # Where it starts and ends in the context, in characters.

_BLANK_LINE = re.compile(r"\n\s*\n")


@dataclass(frozen=True)
class Example:
    question: str
    context: str
    spans: Sequence[Span]  # Its labels. Training aims at the first that a window holds.
    paragraphs: Sequence[Span] = ()  # Of an expanded context.
    original: int | None = None  # Which of them is the original.

    @property
    def answers(self) -> list[str]:
        return list(dict.fromkeys(self.context[start:end] for start, end in self.spans))

    @property
    def parts(self) -> Sequence[Span]:
        """Its paragraphs. In a context that was not expanded here, blank lines part them."""
        if self.paragraphs:
            return self.paragraphs
        edges = [0, *(edge for gap in _BLANK_LINE.finditer(self.context) for edge in gap.span()), len(self.context)]
        return list(zip(edges[::2], edges[1::2], strict=True))

    def is_added(self, span: Span) -> bool:
        if self.original is None:
            return bool(self.paragraphs)
        start, end = self.paragraphs[self.original]
        return span[0] >= end or span[1] <= start


class Prediction(NamedTuple):
    span: Span
    text: str
    score: float = 0.0
