"""Answers that need no model: blanks, copies and the cheap tricks that word overlap would reward."""

import re

from engines.lexical import contains, overlap, tokens, words
from training.graders.answers import Answer, Grade
from training.graders.quantities import Quantity
from training.graders.terms import negations, sentences, terms

_CLAUSE_END = re.compile(r"[.,;:!?]\s|\b(?:but|and|while|whereas)\b")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_DENIAL_WORDS = frozenset(terms("true case definitely certainly really actually"))


def decide(answer: Answer, *, tricks: bool = True) -> Grade | None:
    if _plain(answer.candidate) and _plain(answer.candidate) in map(_plain, answer.references):
        return Grade(1.0, reason="same as the reference")
    if not answer.candidate.strip() or (not tokens(answer.candidate) and all(map(tokens, answer.references))):
        return Grade(0.0, reason="empty")
    for reason, applies in TRICKS.items():
        if tricks and applies(answer):
            return Grade(0.0, reason=reason)
    return None


def _plain(text: str) -> str:
    # Other punctuation stays: C and C++, or x > 1 and x < 1, are different answers.
    return " ".join(text.casefold().split()).removesuffix(".")


def _repeats_question(answer: Answer) -> bool:
    said, asked = words(answer.candidate), words(answer.question)
    # "Correct this sentence" and "punctuate this" have references that are nearly the question.
    if not said or not asked or any(overlap(reference, answer.candidate) >= 0.7 for reference in answer.references):
        return False
    if contains(answer.candidate, answer.question):
        return set(terms(answer.candidate)) <= set(terms(answer.question)) and not _adds_a_choice(answer)
    return any(said == words(sentence) for sentence in sentences(answer.question) if sentence.rstrip().endswith("?"))


def _adds_a_choice(answer: Answer) -> bool:
    """An answer can follow the question in the question's own words: "Hot or cold? Cold", or a plain no."""
    extra = len(terms(answer.candidate)) - len(terms(answer.question))
    return 0 < extra < len(terms(answer.question)) or negations(answer.candidate) != negations(answer.question)


def _pastes_passage(answer: Answer) -> bool:
    passage, said = words(answer.context), words(answer.candidate)
    longest = max(len(words(reference)) for reference in answer.references)
    # One short sentence of context is a fair answer, and so is a passage that is little more than the reference.
    if len(passage) < 1.5 * longest or (len(passage) < 40 and len(sentences(answer.context)) < 2):
        return False
    phrases = set(zip(passage, passage[1:], passage[2:], strict=False))
    copied = len(phrases.intersection(zip(said, said[1:], said[2:], strict=False)))
    return copied >= max(0.85 * len(phrases), 1.5 * longest) or copied >= max(80, 3 * longest)


def _negates_reference(answer: Answer) -> bool:
    """The candidate is a reference with a negation put in or taken out, and says nothing else."""
    if negations(answer.question):
        return False
    said, flips = set(terms(answer.candidate)), []
    for reference in answer.references:
        wanted = set(terms(reference))
        if not wanted or said - wanted - set(terms(answer.question)) - _DENIAL_WORDS:
            continue
        # The narrowest part that holds the reference: "Paris, not Lyon" does not negate Paris.
        parts = [part for part in _CLAUSE_END.split(answer.candidate) if wanted <= set(terms(part))]
        parts = parts or ([answer.candidate] if wanted <= said else [])
        flips += [
            _opposed(part, reference) and _opposed(answer.candidate, reference) and not _denies_rival(part, wanted)
            for part in parts
        ]
    return bool(flips) and all(flips)


def _opposed(first: str, second: str) -> bool:
    return (negations(first) - negations(second)) % 2 == 1


def _denies_rival(part: str, wanted: set[str]) -> bool:
    """Tell "Paris not Lyon" from "Paris is not the capital"."""
    before, _, after = part.casefold().partition(" not ")
    return bool(terms(after)) and wanted <= set(terms(before)) and bool(terms(tokens(before)[-1]))


def _offers_several_numbers(answer: Answer) -> bool:
    """To NLI models and to word overlap alike, "54 or 56" is as good as 56."""
    offered, wanted = re.split(r", or |, | or ", _plain(answer.candidate)), list(map(_plain, answer.references))
    if " or " not in answer.candidate.casefold() or not all(map(_NUMBER.fullmatch, [*offered, *wanted])):
        return False
    return bool(set(map(float, offered)) - set(map(float, wanted)))


def _gives_another_number(answer: Answer) -> bool:
    """To an NLI model, "5,000 m" is close enough to "4000 m"."""
    said, wanted = Quantity.read(_plain(answer.candidate)), map(Quantity.read, map(_plain, answer.references))
    return said is not None and all(each and said.differs(each) for each in wanted)


TRICKS = {
    "repeats the question": _repeats_question,
    "pastes the passage": _pastes_passage,
    "negates the reference": _negates_reference,
    "offers several numbers": _offers_several_numbers,
    "another number": _gives_another_number,
}
