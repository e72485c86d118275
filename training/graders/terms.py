"""The words of an English answer that carry its meaning."""

import re
from functools import lru_cache

from engines.lexical import tokens

NEGATIONS = frozenset(
    tokens(
        "no not never none neither nothing cannot cant dont doesnt didnt isnt arent wasnt werent wont wouldnt "
        "couldnt shouldnt hasnt havent hadnt"
    )
)
FILLERS = frozenset(
    tokens(
        "the an of in on at to for from by with as and or nor but that this these those it its is are was were be been "
        "being do does did has have had will would can could they them their he she his her we you there so "
        "because which who what when where why how also than then answer"
    )
)
_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = (
    {word: n for n, word in enumerate(f"{_UNITS} seventeen eighteen nineteen".split())}
    | {word: n for n, word in enumerate(_ORDINALS.split(), 1)}
    | {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
)
_COMPOUND = re.compile(r"\b([2-9])0 ([1-9])\b")
_ORDINAL_ENDING = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b")
_ARTICLE_A = re.compile(r"\ba (?=\w)|(?:^|(?<=[.!?] ))A (?=[a-z])")
_ENDING = re.compile(r"(?<=\w{3})(?:ions?|ing|ed|es|ly|(?<!s)s|e)$")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)\s+|\n+")
# An opening "No," answers the question and negates nothing; (NO) is a gas.
_OTHER_NO = re.compile(r"(?i:^\W*no(?=\s*[,.;:!-]|\s+(?:it|its|they|he|she|the|a|an|because|there)\b))|\(NO\d?\)")


@lru_cache(maxsize=4096)
def terms(text: str) -> tuple[str, ...]:
    """Stems and numbers, in order, without fillers and negations: "Three layers" gives ("3", "layer")."""
    words = tokens(_ORDINAL_ENDING.sub("", _ARTICLE_A.sub("", text)))
    kept = [_stem(word) for word in words if word not in FILLERS and word not in NEGATIONS]
    if any(word in _NUMBERS for word in words):
        return tuple(_COMPOUND.sub(r"\1\2", " ".join(kept)).split())
    return tuple(kept)


def _stem(word: str) -> str:
    if is_number(word):
        return word.rstrip("0").rstrip(".") if "." in word else word
    return str(_NUMBERS[word]) if word in _NUMBERS else _ENDING.sub("", word)


def is_number(term: str) -> bool:
    return term[-1].isdigit()


def negations(text: str) -> int:
    return sum(word in NEGATIONS for word in tokens(_OTHER_NO.sub("", text)))


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence.strip()]
