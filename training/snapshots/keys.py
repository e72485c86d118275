"""Hashes that recognise the same text in any dataset, whatever its case, spacing or punctuation.

They are stored for good, so a change here would let earlier training text into new test sets.
"""

import re
import unicodedata
from collections.abc import Sequence
from hashlib import blake2b

# Shorter texts ("1945", "the river") recur by chance and would chain most of SQuAD into one group.
LINK_WORDS = 5
WORD = re.compile(r"\w+")
ASCII_WORDS = bytes(code if WORD.match(chr(code)) else ord(" ") for code in range(256)).lower()


def normalise(text: str) -> str:
    if text.isascii():  # The same result, four times as fast.
        return b" ".join(text.encode().translate(ASCII_WORDS).split()).decode() or text.strip()
    return " ".join(WORD.findall(unicodedata.normalize("NFKC", text).casefold())) or text.strip()


def digest(*parts: str) -> int:
    hashed = blake2b("\0".join(parts).encode(), digest_size=8)
    return int.from_bytes(hashed.digest(), "big", signed=True)


def sample_key(question: str, references: Sequence[str], candidate: str) -> int:
    return QuestionKeys(question, references).sample(normalise(candidate))


def passage_key(text: str) -> int:
    return digest("passage", normalise(text))


def held_out(key: int) -> int:
    """The key under which text is recorded when it belongs to a source's own test split."""
    return ~key


def text_keys(*texts: str) -> list[int]:
    return [digest("text", text) for text in texts if text.count(" ") + 1 >= LINK_WORDS]


class QuestionKeys:
    """The keys of one question, worked out once for all its samples."""

    __slots__ = ("question", "references", "shared")

    def __init__(self, question: str, references: Sequence[str], passage: int | None = None):
        self.question = normalise(question)
        self.references = sorted({normalise(text) for text in references})
        keys = [digest("question", self.question, text) for text in self.references]
        keys += text_keys(*self.references)
        # Exam boilerplate ("Which of these is true?") is a different question for each passage.
        keys += text_keys(self.question) if passage is None else [passage]
        self.shared = tuple(keys)

    def sample(self, candidate: str) -> int:
        """The key of a sample, from its normalised candidate."""
        if self.question:
            return digest("sample", self.question, *self.references, candidate)
        return digest("pair", *sorted([*self.references, candidate]))

    def links(self, candidate: str) -> tuple[int, ...]:
        """The keys that tie a sample to others. Either half of a paraphrase pair may recur."""
        return self.shared if self.question else (*self.shared, *text_keys(candidate))
