"""Normalised text and word overlap."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

ARTICLES = frozenset({"a", "an", "the"})
# A number keeps its sign and decimal point, so that -3, 3 and 3.5 stay different answers.
_WORD = re.compile(r"(?:(?<![\w-])-)?\d+(?:\.\d+)*|(?:[^\W\d_]|[\u0900-\u0963\u0980-\u0dff])+")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_INITIALS = re.compile(r"\b[a-z](?:\.[a-z]\b)+")
_ACCENTS_AND_APOSTROPHES = re.compile("[\u0300-\u036f'\u2019]")


def tokens(text: str) -> list[str]:
    """The words of `text` without case, accents or punctuation."""
    return list(_tokens(text))


@lru_cache(maxsize=16)  # One check after another reads the same few texts.
def _tokens(text: str) -> tuple[str, ...]:
    text = unicodedata.normalize("NFKD", text).casefold().replace("\u2212", "-")
    text = _INITIALS.sub(lambda match: match[0].replace(".", "") + " ", _ACCENTS_AND_APOSTROPHES.sub("", text))
    return tuple(_WORD.findall(_THOUSANDS.sub("", text)))


def words(text: str) -> list[str]:
    """`tokens` without articles. A last word is no article: "vitamin A"."""
    found = tokens(text)
    return [word for word in found[:-1] if word not in ARTICLES] + found[-1:]


def normalise(text: str) -> str:
    """Equal for texts that differ only in case, accents, punctuation, spacing or articles."""
    return " ".join(words(text)) or " ".join(text.split())


def contains(text: str, part: str) -> bool:
    """Whether the words of `part` occur in `text`, whole and in a row."""
    needle = tokens(part)
    if len(needle) > 1 and needle[0] in ARTICLES:
        del needle[0]
    return bool(needle) and f" {' '.join(needle)} " in f" {' '.join(tokens(text))} "


def recall(reference: str, candidate: str) -> float:
    """The share of the reference's words that the candidate has."""
    wanted = words(reference)
    return _shared(wanted, words(candidate)) / len(wanted) if wanted else 0.0


def overlap(first: str, second: str) -> float:
    """The F1 of shared words, as SQuAD scores answers: 0 for none, 1 for the same words in any order."""
    left, right = words(first), words(second)
    return 2 * _shared(left, right) / (len(left) + len(right)) if left and right else 0.0


def _shared(left: list[str], right: list[str]) -> int:
    return (Counter(left) & Counter(right)).total()
