"""Which of a round trip's changes are worth showing to a model."""

import re
from difflib import SequenceMatcher

from engines.lexical import tokens
from engines.sentences import sentences
from generation.changes import GLUE, Change, apply, in_place, rearrangements, replacements, substance, traded
from generation.synonyms import are_synonyms
from generation.wording import FUNCTION_WORDS, is_degenerate, keeps_facts

_PAST, _PRESENT = {"was", "were", "had", "did", "would"}, {"is", "are", "has", "have", "do", "does", "will"}
# The glue that may come and go by itself. Translation also swaps prepositions freely, and NLI does not mind.
_LOOSE = {"a", "an", "the", "that", "which", "who", "is", "are", "itself", "on", "upon", "it", "they"}
_OWNING = re.compile(r"\bof\b|['’]s\b|(?<=s)['’]")

Trial = tuple[str, Change]


def is_risky(reference: str, change: Change) -> bool:
    """Whether it trades words for others that are not listed as their synonyms."""
    phrases = in_place(reference, change, 0)
    return any(traded(*phrases)) and not are_synonyms(*phrases)


def substitutions(reference: str, text: str) -> list[Trial] | None:
    """The changes that trade words, or None if some are dropped, added or scrambled, or too many are risky."""
    lost, gained = traded(reference, text)
    trials, unexplained = [], lost | gained
    for change in replacements(reference, text):
        old, new = in_place(reference, change, 0)
        gone, come = lost.intersection(substance(old)), gained.intersection(substance(new))
        if gone and come and _fits(old, new):
            trials.append((reference, change))
            unexplained -= gone | come
    risky = sum(is_risky(*trial) for trial in trials)
    changes = [change for _, change in trials] + _reorderings(reference, text)
    explained = not unexplained and substance(apply(reference, changes)) == substance(text)
    grammatical = all(_keeps_grammar(*in_place(reference, change, 0)) for change in rearrangements(reference, text))
    return trials if explained and grammatical and risky <= len(sentences(reference)) else None


def _reorderings(reference: str, trip: str) -> list[Change]:
    """Words may change places only as an "of" or a possessive comes or goes. NLI would pass any scrambling."""
    found = []
    for change in rearrangements(reference, trip):
        old, new = in_place(reference, change, 0)
        inverted = _OWNING.findall(old) != _OWNING.findall(new) and len(substance(old)) <= 6
        if inverted and not _keeps_order(reference, change):
            found.append(change)
    return found


def plausible_changes(reference: str, trips: list[str]) -> list[Change]:
    """Those of the trips' changes that could each be made alone."""
    found = [change for trip in trips for change in _reorderings(reference, trip)]
    found += [change for trip in trips for change in rearrangements(reference, trip) if _keeps_order(reference, change)]
    for change in (change for trip in trips for change in replacements(reference, trip)):
        old, new = in_place(reference, change, 0)
        lost, gained = traded(old, new)
        balanced = lost and gained and abs(len(lost) - len(gained)) <= 1 and len(lost) <= 2
        # A word that the reference has elsewhere has moved, and would now be there twice.
        if balanced and not gained.intersection(substance(reference)) and _fits(old, new):
            found.append(change)
    texts = {apply(reference, [change]): change for change in found if _keeps_grammar(*in_place(reference, change, 0))}
    return [
        change for text, change in texts.items() if keeps_facts(reference, text) and not is_degenerate(text, reference)
    ]


def _keeps_order(reference: str, change: Change) -> bool:
    old, new = map(substance, in_place(reference, change, 0))
    return old == new


def _keeps_grammar(old: str, new: str) -> bool:
    """The tense stays. If the words and their order stay too, so do their endings and their prepositions."""
    before, after = set(tokens(old)), set(tokens(new))
    if (before & _PAST and after & _PRESENT) or (before & _PRESENT and after & _PAST):
        return False
    return substance(old) != substance(new) or before ^ after <= _LOOSE


def _fits(old: str, new: str) -> bool:
    """A lone word must keep its ending. Another form of the same word is only bad grammar in the old sentence."""
    if are_synonyms(old, new):
        return True
    if " " in old or " " in new:
        gained = traded(old, new)[1]
        if len(gained) > 1 or gained & FUNCTION_WORDS:  # "Upward of" must not become "up to".
            return False
        # "Borrow from the Koran" must not become "adopt the Koran".
        return (old.split()[-1] in GLUE) == (new.split()[-1] in GLUE)
    endings = all(old.endswith(ending) == new.endswith(ending) for ending in ("s", "ing"))
    alike = endings and (old in FUNCTION_WORDS) == (new in FUNCTION_WORDS)
    return alike and len(new) > 1 and not new.startswith(old[:4]) and SequenceMatcher(None, old, new).ratio() < 0.8
