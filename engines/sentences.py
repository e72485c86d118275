"""Where the sentences of edited English prose begin and end."""

import re

ABBREVIATION = re.compile(
    r"(?:\b[A-Za-z]|\b(?:Mr|Mrs|Ms|Dr|St|Mt|Jr|Sr|Gen|Gov|Lt|Col|Rev|Prof|Inc|Ltd|Co|No|vs|ca|etc|al))\.$"
)
_SENTENCE_END = re.compile(r"""(?:(?<=[.!?])|(?<=[.!?]["”')]))\s+(?=["“(]?[A-Z])|\s*\n\s*""")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    spans, start = [], 0
    for gap in _SENTENCE_END.finditer(text):
        if "\n" in gap[0] or not ABBREVIATION.search(text[max(start, gap.start() - 8) : gap.start()]):
            spans.append((start, gap.start()))
            start = gap.end()
    return [(start, end) for start, end in [*spans, (start, len(text))] if text[start:end].strip()]


def sentence_at(text: str, at: int) -> tuple[int, int]:
    """The span of the sentence that holds this place."""
    return next((span for span in sentence_spans(text) if at < span[1]), (0, 0))


def sentences(text: str) -> list[str]:
    return [text[start:end].strip() for start, end in sentence_spans(text)]
