"""An answer as the text pairs that a model reads.

The premise is the question and the candidate; the hypothesis is the reference, after the question again if it needs
that. Text too long for the model is split: each piece of the reference is looked for in each window of the candidate.
"""

from dataclasses import dataclass
from typing import Any

from engines.lexical import overlap, recall
from training.graders.answers import Answer
from training.graders.profile import Profile
from training.graders.terms import sentences, terms

Pair = tuple[str, str]

QUESTION_WORDS = 40  # A longer question is read from its end, where the asking is.
BACKGROUND_WORDS = 16  # On each side of the blank.
STATEMENT_WORDS = 6  # A shorter reference, such as a name, says nothing without its question.
SPECIAL_TOKENS = 8  # The separators, and slack for text that tokenises differently once it is cut.


@dataclass(frozen=True)
class Layout:
    tokenizer: Any
    max_tokens: int
    profile: Profile

    def pairs(self, answer: Answer, reference: str) -> list[list[Pair]]:
        """For each piece of the reference, its pair with each window of the candidate."""
        lead = self._lead(answer, reference)
        again = self.profile.repeats_question or len(reference.split()) < STATEMENT_WORDS
        room = self.max_tokens - SPECIAL_TOKENS
        # A token is at least a byte long, so most answers are known to fit without tokenising them.
        if len(f"{lead}{lead}{reference}{answer.candidate}".encode()) <= room:
            return [[self._pair(lead, answer.candidate, reference, again=again)]]
        starts = self._starts(lead)
        if len(starts) > room // 4:
            lead = lead[starts[-(room // 4)] :]
        room -= (1 + again) * min(len(starts), room // 4)
        said = self._starts(answer.candidate)
        if len(said) + len(reference.encode()) <= room:
            return [[self._pair(lead, answer.candidate, reference, again=again)]]
        pieces = _split(reference, self._starts(reference), max(room // 2, room - len(said)), overlap=0)
        size = room - max(len(self._starts(piece)) for piece in pieces)
        windows = _split(answer.candidate, said, size, overlap=size // 4)
        return [[self._pair(lead, window, piece, again=again) for window in windows] for piece in pieces]

    def training_pairs(self, answer: Answer) -> list[Pair]:
        """Each piece of the closest reference, with the window that comes closest to it."""
        reference = max(answer.references, key=lambda reference: recall(reference, answer.candidate))
        return [max(pairs, key=lambda pair: overlap(*pair)) for pairs in self.pairs(answer, reference)]

    def _pair(self, lead: str, candidate: str, reference: str, *, again: bool) -> Pair:
        first, second = (reference, candidate) if self.profile.reference_first else (candidate, reference)
        return lead + first, lead * again + second

    def _lead(self, answer: Answer, reference: str) -> str:
        question = " ".join(answer.question.split()[-QUESTION_WORDS:]) if self.profile.question else ""
        if question[-1:].isalnum():
            question += "?"
        parts = [background(answer, reference) if self.profile.context else "", question]
        return "".join(f"{part} " for part in parts if part)

    def _starts(self, text: str) -> list[int]:
        encoded = self.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        return [start for start, _ in encoded["offset_mapping"]]


def _split(text: str, starts: list[int], size: int, overlap: int) -> list[str]:
    """Parts of at most `size` tokens that cover `text`, ending with a sentence where they can."""
    parts, first = [], 0
    while len(starts) - first > size:
        ends = range(first + size, first + size // 2, -1)
        end = next((end for end in ends if text[starts[end - 1] : starts[end]].strip() in {".", "!", "?"}), ends[0])
        parts.append(text[starts[first] : starts[end]].strip())
        first = end - overlap
    return [*parts, text[starts[first] :].strip() if first else text]


def background(answer: Answer, reference: str) -> str:
    """The passage's sentence about the answer, with the answer blanked.

    Left whole, it would entail the reference whatever the candidate said.
    """
    wanted, asked = set(terms(reference)), set(terms(answer.question))

    def relevance(sentence: str) -> tuple[int, int]:
        found = terms(sentence)
        return len(wanted.intersection(found)), len(asked.intersection(found))

    words = max(sentences(answer.context), key=relevance, default="").split()
    blank = [at for at, word in enumerate(words) if wanted.intersection(terms(word))]
    if not blank:
        return ""
    before, after = words[: blank[0]][-BACKGROUND_WORDS:], words[blank[-1] + 1 :][:BACKGROUND_WORDS]
    return " ".join([*before, "...", *after]) if before or after else ""
