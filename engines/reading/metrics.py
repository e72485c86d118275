"""SQuAD's exact match and F1, and a baseline for them."""

import random
import re
import string
from collections import Counter
from collections.abc import Sequence

from engines.reading.examples import Example, Prediction

_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLES = re.compile(r"\b(a|an|the)\b")


def squad_words(text: str) -> list[str]:
    """SQuAD's own normalisation, not `engines.lexical`'s, so that figures compare with published ones."""
    return _ARTICLES.sub(" ", text.lower().translate(_PUNCTUATION)).split()


def exact_match(prediction: str, answers: Sequence[str]) -> bool:
    return squad_words(prediction) in map(squad_words, answers)


def f1(prediction: str, answers: Sequence[str]) -> float:
    found, scores = Counter(squad_words(prediction)), [0.0]
    for answer in answers:
        wanted = Counter(squad_words(answer))
        if shared := (found & wanted).total():
            scores.append(2 * shared / (found.total() + wanted.total()))
    return max(scores)


def random_spans(examples: Sequence[Example], seed: int) -> list[Prediction]:
    """Guesses from anywhere in the context, with as many words as a random example's answer."""
    draw, guesses = random.Random(seed), []
    for example in examples:
        words = [word.span() for word in re.finditer(r"\S+", example.context)]
        length = min(len(words), max(1, len(draw.choice(examples).answers[0].split())))
        first = draw.randrange(len(words) - length + 1)
        start, end = words[first][0], words[first + length - 1][1]
        guesses.append(Prediction((start, end), example.context[start:end]))
    return guesses
