"""What the words alone say about a candidate. NLI models miss names, numbers and spelling mistakes."""

import math
import re
from collections.abc import Collection

from engines.lexical import contains
from training.graders.terms import is_number, negations, terms

_ALTERNATIVES = re.compile(r"(?<!\d)/|/(?!\d)|\bor\b|[()]")
SIMILAR = 0.6
EVIDENCE = (
    *("contains", "an option", "recall", "unasked recall", "any recall", "precision", "nothing new"),
    *("missed numbers", "other numbers", "negation differs", "length"),
)


def evidence(question: str, reference: str, candidate: str) -> dict[str, float]:
    asked, wanted, said = set(terms(question)), set(terms(reference)), set(terms(candidate))
    # Words that the question gave away earn nothing.
    unasked, own = wanted - asked or wanted, said - asked
    found = _found(wanted, said)
    options = [set(terms(option)) for option in _ALTERNATIVES.split(reference)]
    numbers = {term for term in unasked if is_number(term)}
    missed_numbers = len(numbers - said) / len(numbers) if numbers else 0.0
    return {
        "contains": float(contains(candidate, reference) and not wanted <= asked),
        "an option": max((_share(option - asked, found) for option in options), default=0.0) ** 2,
        "recall": _share(wanted, found),
        "unasked recall": _share(unasked, found),
        "any recall": float(bool(unasked & found)),
        "precision": _share(own or said, _found(said, wanted)),
        "nothing new": float(not own),
        "missed numbers": missed_numbers,
        "other numbers": missed_numbers * any(is_number(term) for term in own - wanted),
        "negation differs": float(bool(negations(reference)) != bool(negations(candidate))),
        "length": min(1.0, max(-2.0, math.log((len(said) + 1) / (len(wanted) + 1)))),
    }


def shortness(reference: str) -> float:
    """Near 1 for a name or a date, near 0 for a sentence."""
    return 1 / (1 + (len(terms(reference)) / 4.5) ** 4)


def _share(part: Collection[str], found: set[str]) -> float:
    return len(found.intersection(part)) / len(part) if part else 0.0


def _found(wanted: set[str], said: set[str]) -> set[str]:
    """The wanted terms that were said, allowing for spelling. Numbers and short words must be exact."""
    spellings: dict[str, list[set[str]]] = {}
    for term in said - wanted:
        if len(term) > 4 and not is_number(term):
            spellings.setdefault(term[0], []).append(_letter_pairs(term))
    found = wanted & said
    for term in wanted - said:
        if len(term) > 4 and term[0] in spellings:
            pairs = _letter_pairs(term)
            if any(len(pairs & other) >= SIMILAR * len(pairs | other) for other in spellings[term[0]]):
                found.add(term)
    return found


def _letter_pairs(term: str) -> set[str]:
    padded = f" {term} "
    return {padded[at : at + 2] for at in range(len(term) + 1)}
