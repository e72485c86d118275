"""Judging a round trip phrase by phrase, and saving the good parts of a bad one.

A small model usually rewords two phrases well and ruins a third. An NLI model overlooks that in a long
sentence, but sees it when shown the phrase alone.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from generation.evidence import weigh
from generation.toolbox import Toolbox
from generation.wording import WORD, is_degenerate, keeps_facts, replaced_runs, stems

# Entailment both ways between the two phrases: with two words either side, and bare. Bare phrases are
# ambiguous, so little is asked of them, yet that test alone catches "load" turning into "charge".
AMONG_NEIGHBOURS, BARE = 0.985, 0.25
# Prepositions are left out: translation swaps them freely, and NLI does not mind.
LOOSE_WORDS = frozenset("can could may might must should which that who upon after because since although".split())  # noqa: SIM905


@dataclass(frozen=True, order=True)
class Change:
    start: int
    end: int
    text: str


def apply(text: str, changes: Sequence[Change]) -> str:
    for change in sorted(changes, reverse=True):
        text = text[: change.start] + change.text + text[change.end :]
    return text


def faithful(toolbox: Toolbox, rows: Sequence[tuple[str, str]]) -> list[bool]:
    """For each (reference, rewording): whether no content is lost or added, and each new phrase means the old."""
    substitutions: list[list[Change] | None] = []
    for reference, text in rows:
        lost, gained = set(stems(reference)) - set(stems(text)), set(stems(text)) - set(stems(reference))
        changes = [
            change
            for change in _replacements(reference, text)
            if lost.intersection(stems(reference[change.start : change.end])) or gained.intersection(stems(change.text))
        ]
        for change in changes:
            lost -= set(stems(reference[change.start : change.end]))
            gained -= set(stems(change.text))
        substitutions.append(None if lost or gained else changes)
    offered = [(reference, changes or []) for (reference, _), changes in zip(rows, substitutions, strict=True)]
    return [changes == good for changes, good in zip(substitutions, _harmless(toolbox, offered), strict=True)]


def mend(toolbox: Toolbox, rows: Sequence[tuple[str, list[str]]]) -> list[list[str]]:
    """For each reference and its round trips, versions of it that take only their harmless changes."""
    offered = [(reference, _plausible(reference, trips)) for reference, trips in rows]
    mended = []
    for (reference, _), harmless in zip(rows, _harmless(toolbox, offered), strict=True):
        good: list[Change] = []
        for change in harmless:
            if all(change.end < other.start or other.end < change.start for other in good):
                good.append(change)
        # All of them, then all but one: a change that keeps the meaning may still read badly.
        groups = [good, *combinations(good, len(good) - 1)][:5] if good else []
        mended.append([apply(reference, group) for group in groups if group])
    return mended


def _harmless(toolbox: Toolbox, rows: list[tuple[str, list[Change]]]) -> list[list[Change]]:
    for neighbours, least in ((0, BARE), (2, AMONG_NEIGHBOURS)):
        trials = [_trial(text, change, neighbours) for text, changes in rows for change in changes]
        found = weigh(toolbox.scorer, trials, toolbox.on_batch)
        passed = iter([bool(evidence and evidence.confidence("correct") >= least) for evidence in found])
        rows = [(text, [change for change in changes if next(passed)]) for text, changes in rows]
    return [changes for _, changes in rows]


def _trial(text: str, change: Change, neighbours: int) -> tuple[str, str, str]:
    before = re.findall(r"\S+\s*", text[: change.start])[-neighbours:] if neighbours else []
    after = re.findall(r"\s*\S+", text[change.end :])[:neighbours]
    old, new = ("".join([*before, phrase, *after]) for phrase in (text[change.start : change.end], change.text))
    return "", old, new


def _plausible(reference: str, trips: list[str]) -> list[Change]:
    changes = []
    for change in dict.fromkeys(change for trip in trips for change in _replacements(reference, trip)):
        phrase = reference[change.start : change.end]
        old, new = stems(phrase), stems(change.text)
        balanced = (old and new and abs(len(old) - len(new)) <= 1 and len(old) <= 3) or phrase in LOOSE_WORDS
        # A word that the reference has elsewhere has moved, and would now be there twice.
        moved = (set(new) - set(old)) & set(stems(reference))
        # Out of its new sentence, another form of the same word is only bad grammar.
        inflected = old and old == new and " " not in phrase + change.text
        text = apply(reference, [change])
        if (
            balanced
            and not moved
            and not inflected
            and keeps_facts(reference, text)
            and not is_degenerate(text, reference)
        ):
            changes.append(change)
    return changes


def _replacements(reference: str, trip: str) -> list[Change]:
    old, new = list(WORD.finditer(reference)), list(WORD.finditer(trip))
    return [
        Change(old[i1].start(), old[i2 - 1].end(), trip[new[j1].start() : new[j2 - 1].end()])
        for tag, i1, i2, j1, j2 in replaced_runs(reference, trip)
        if tag == "replace"
    ]
