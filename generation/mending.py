"""Judging a round trip phrase by phrase, and saving the good parts of a bad one.

A small model usually rewords two phrases well and ruins a third. An NLI model overlooks that in a long
sentence, but sees it when shown the phrase alone.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from engines.lexical import tokens
from generation.evidence import weigh
from generation.interface import Task
from generation.probes import fluency
from generation.toolbox import Toolbox
from generation.wording import WORD, is_degenerate, keeps_facts, replaced_runs, sentences, stems

CHANGES_A_SENTENCE = 3
# How much less likely, in nats, one change may make a sentence.
ALLOWANCE = 5
# The least entailment, both ways, between two phrases: (bare, with two words either side). Bare phrases are
# ambiguous, so little is asked of them, yet only that test catches "fuel load" turning into "fuel charge".
BARS = ((0.25, 0.985), (0.03, 0.994))
# Prepositions are left out: translation swaps them freely, and NLI does not mind.
LOOSE_WORDS = frozenset("can could may might must should which that who upon after because since although".split())  # noqa: SIM905


@dataclass(frozen=True, order=True)
class Change:
    start: int
    end: int
    text: str


Trial = tuple[str, Change]


def apply(text: str, changes: Sequence[Change]) -> str:
    for change in sorted(changes, reverse=True):
        text = text[: change.start] + change.text + text[change.end :]
    return text


class Mender:
    """Remembers its verdicts, because every language offers many of the same changes."""

    def __init__(self, toolbox: Toolbox, model: str) -> None:
        self.toolbox = toolbox
        self.model = model
        self._harmless: dict[Trial, bool] = {}
        self._fluency: dict[Trial, float] = {}

    def faithful(self, rows: Sequence[tuple[str, str]]) -> list[bool]:
        """For each (reference, rewording): whether no content is lost or added, and each new phrase means the old."""
        found = [_substitutions(reference, text) for reference, text in rows]
        trials = [
            [(reference, change) for change in changes or []]
            for (reference, _), changes in zip(rows, found, strict=True)
        ]
        self._judge([trial for row in trials for trial in row])
        return [
            changes is not None and all(map(self._harmless.get, row))
            for changes, row in zip(found, trials, strict=True)
        ]

    def mend(self, rows: Sequence[tuple[Task, list[str]]]) -> list[list[str]]:
        """For each task and its round trips, versions of the reference that take only their harmless changes."""
        offered = [(task, _plausible(task.reference, trips)) for task, trips in rows]
        self._judge([(task.reference, change) for task, changes in offered for change in changes])
        harmless = [(task, [c for c in changes if self._harmless[task.reference, c]]) for task, changes in offered]
        self._rate([(task, change) for task, changes in harmless for change in changes])
        mended = []
        for task, changes in harmless:
            good: list[Change] = []
            for change in sorted(changes, key=lambda change: -self._fluency[task.reference, change]):
                apart = all(change.end < other.start or other.end < change.start for other in good)
                if apart and self._fluency[task.reference, change] >= 0:
                    good.append(change)
            # The most fluent few, then fewer: together they may read worse than each does alone.
            most = min(len(good), CHANGES_A_SENTENCE * len(sentences(task.reference)))
            mended.append([apply(task.reference, good[:count]) for count in range(most, 0, -1)][:2])
        return mended

    def _judge(self, trials: list[Trial]) -> None:
        new = [trial for trial in dict.fromkeys(trials) if trial not in self._harmless]
        self._harmless.update(dict.fromkeys(new, False))
        bare = self._sameness([trial for trial in new if self._is_english(*trial)], 0, BARS[-1][0])
        placed = self._sameness([trial for trial, score in bare.items() if score >= BARS[-1][0]], 2, BARS[0][1])
        for trial, score in placed.items():
            self._harmless[trial] = any(bare[trial] >= low and score >= high for low, high in BARS)

    def _sameness(self, trials: list[Trial], neighbours: int, least: float) -> dict[Trial, float]:
        rows = [("", *in_place(*trial, neighbours)) for trial in trials]
        found = weigh(self.toolbox.scorer, rows, self.toolbox.on_batch, lambda seen: seen.covers >= least)
        return {trial: seen.confidence("correct") if seen else 0 for trial, seen in zip(trials, found, strict=True)}

    def _is_english(self, reference: str, change: Change) -> bool:
        """NLI passes "témoins" for "witnesses". The screening model's vocabulary serves as the dictionary."""
        new = set(re.findall(r"[^\W\d]{3,}", change.text.lower())) - set(tokens(reference))
        return all(len(self.toolbox.scorer.tokenizer.tokenize(f" {word}")) == 1 for word in new)

    def _rate(self, rows: list[tuple[Task, Change]]) -> None:
        new = [(task, change) for task, change in rows if (task.reference, change) not in self._fluency]
        decoder = self.toolbox.decoder(self.model)
        texts = [(task, apply(task.reference, [change])) for task, change in new]
        ratings = fluency(decoder, texts, ALLOWANCE) if decoder.follows_instructions else [0.0] * len(new)
        self._fluency.update(zip([(task.reference, change) for task, change in new], ratings, strict=True))


def _substitutions(reference: str, text: str) -> list[Change] | None:
    """The changes that trade content words, or None if some are dropped or added outright."""
    lost, gained = set(stems(reference)) - set(stems(text)), set(stems(text)) - set(stems(reference))
    traded = {
        change: (set(stems(reference[change.start : change.end])) & lost) | (set(stems(change.text)) & gained)
        for change in _replacements(reference, text)
    }
    return [change for change in traded if traded[change]] if set().union(*traded.values()) == lost | gained else None


def in_place(text: str, change: Change, neighbours: int) -> tuple[str, str]:
    """The old phrase and the new, each with this many words on either side."""
    before = re.findall(r"\S+\s*", text[: change.start])[-neighbours:] if neighbours else []
    after = re.findall(r"\s*\S+", text[change.end :])[:neighbours]
    old, new = ("".join([*before, phrase, *after]) for phrase in (text[change.start : change.end], change.text))
    return old, new


def _plausible(reference: str, trips: list[str]) -> list[Change]:
    changes = []
    for change in dict.fromkeys(change for trip in trips for change in _replacements(reference, trip)):
        phrase = reference[change.start : change.end]
        old, new = stems(phrase), stems(change.text)
        balanced = (old and new and abs(len(old) - len(new)) <= 1 and len(old) <= 3) or phrase in LOOSE_WORDS
        # A word that the reference has elsewhere has moved, and would now be there twice.
        moved = (set(new) - set(old)) & set(stems(reference))
        if balanced and not moved and _fits(phrase, change.text):
            text = apply(reference, [change])
            if keeps_facts(reference, text) and not is_degenerate(text, reference):
                changes.append(change)
    return changes


def _fits(old: str, new: str) -> bool:
    """A lone word must keep its ending. Another form of the same word is only bad grammar in the old sentence."""
    if " " in old or " " in new:
        return True
    endings = all(old.endswith(ending) == new.endswith(ending) for ending in ("s", "ing"))
    return endings and not new.startswith(old[:4]) and SequenceMatcher(None, old, new).ratio() < 0.8


def _replacements(reference: str, trip: str) -> list[Change]:
    old, new = list(WORD.finditer(reference)), list(WORD.finditer(trip))
    return [
        Change(old[i1].start(), old[i2 - 1].end(), trip[new[j1].start() : new[j2 - 1].end()])
        for tag, i1, i2, j1, j2 in replaced_runs(reference, trip)
        if tag == "replace"
    ]
