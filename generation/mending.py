"""Judging a round trip phrase by phrase, and saving the good parts of a bad one.

A small model usually rewords two phrases well and ruins a third. An NLI model overlooks that in a long
sentence, but sees it when shown the phrase alone.
"""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from engines.lexical import tokens
from generation.changes import GLUE, Change, apply, in_place, rearrangements, replacements, substance, traded
from generation.evidence import weigh
from generation.interface import Task
from generation.probes import fluency
from generation.toolbox import Toolbox
from generation.wording import is_degenerate, is_slight, keeps_facts, sentences

CHANGES_A_SENTENCE = 3
# How much less likely, in nats, a change may make a sentence: one of words or their order, and one of glue alone.
ALLOWANCE, GLUE_ALLOWANCE = 5.5, 3
# The least entailment, both ways, between two phrases: (bare, with two words either side). Bare phrases are
# ambiguous, so little is asked of them, yet only that test catches "fuel load" turning into "fuel charge".
BARS = ((0.25, 0.985), (0.03, 0.994))
_PAST, _PRESENT = {"was", "were", "had", "did", "would"}, {"is", "are", "has", "have", "do", "does", "will"}
# The glue that may come and go by itself. Translation also swaps prepositions freely, and NLI does not mind.
_LOOSE = {"a", "an", "the", "of", "that", "which", "who", "is", "are", "itself", "on", "upon", "it", "they"}

Trial = tuple[str, Change]


class Mender:
    """Remembers its verdicts, because every language offers many of the same changes."""

    def __init__(self, toolbox: Toolbox, model: str) -> None:
        self.toolbox = toolbox
        self.model = model
        self._harmless: dict[Trial, bool] = {}
        self._fluency: dict[Trial, float] = {}

    def faithful(self, rows: Sequence[tuple[str, str]]) -> list[bool]:
        """For each (reference, rewording): whether no content is lost or added, and each new phrase means the old."""
        found = [_substitutions(*row) for row in rows]
        self._judge([trial for trials in found for trial in trials or []])
        return [trials is not None and all(map(self._harmless.get, trials)) for trials in found]

    def mend(self, rows: Sequence[tuple[Task, list[str]]]) -> list[list[str]]:
        """For each task and its round trips, versions of the reference that take only their harmless changes."""
        offered = [(task, _plausible(task.reference, trips)) for task, trips in rows]
        self._judge([(task.reference, change) for task, changes in offered for change in changes])
        harmless = [(task, [c for c in changes if self._harmless[task.reference, c]]) for task, changes in offered]
        self._rate([(task, change) for task, changes in harmless for change in changes])
        return [self._versions(task.reference, changes) for task, changes in harmless]

    def _versions(self, reference: str, changes: list[Change]) -> list[str]:
        """The most fluent few changes, then fewer: together they may read worse than each does alone."""
        good: list[Change] = []
        for change in sorted(changes, key=lambda change: -self._fluency[reference, change]):
            apart = all(change.end < other.start or other.end < change.start for other in good)
            if apart and self._fluency[reference, change] >= 0:
                good.append(change)
        most = min(len(good), CHANGES_A_SENTENCE * len(sentences(reference)))
        versions = [apply(reference, good[:count]) for count in range(most, 0, -1)]
        return [text for text in versions if not is_slight(reference, text)][:2] or versions[:1]

    def _judge(self, trials: list[Trial]) -> None:
        new = [trial for trial in dict.fromkeys(trials) if trial not in self._harmless]
        # What trades no words is left to the fluency check, and to the score of the whole sentence.
        self._harmless.update({trial: not _trades(*trial) for trial in new})
        doubted = [trial for trial in new if _trades(*trial) and self._is_english(*trial)]
        bare = self._sameness(doubted, 0, BARS[-1][0])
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
        ratings = fluency(decoder, texts, 0) if decoder.follows_instructions else [0.0] * len(new)
        for (task, change), rating in zip(new, ratings, strict=True):
            old, new_phrase = map(substance, in_place(task.reference, change, 0))
            self._fluency[task.reference, change] = rating + (GLUE_ALLOWANCE if old == new_phrase else ALLOWANCE)


def _trades(reference: str, change: Change) -> bool:
    return any(traded(*in_place(reference, change, 0)))


def _substitutions(reference: str, text: str) -> list[Trial] | None:
    """The changes that trade words, or None if some are dropped or added outright."""
    lost, gained = traded(reference, text)
    trials, unexplained = [], lost | gained
    for change in replacements(reference, text):
        old, new = in_place(reference, change, 0)
        gone, come = lost.intersection(substance(old)), gained.intersection(substance(new))
        if gone and come and _fits(old, new):
            trials.append((reference, change))
            unexplained -= gone | come
    return None if unexplained else trials


def _plausible(reference: str, trips: list[str]) -> list[Change]:
    found = [change for trip in trips for change in rearrangements(reference, trip)]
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


def _keeps_grammar(old: str, new: str) -> bool:
    """The tense stays. If the words and their order stay too, so do their endings and their prepositions."""
    before, after = set(tokens(old)), set(tokens(new))
    if (before & _PAST and after & _PRESENT) or (before & _PRESENT and after & _PAST):
        return False
    return substance(old) != substance(new) or before ^ after <= _LOOSE


def _fits(old: str, new: str) -> bool:
    """A lone word must keep its ending. Another form of the same word is only bad grammar in the old sentence."""
    if " " in old or " " in new:
        # "Borrow from the Koran" must not become "adopt the Koran".
        return (old.split()[-1] in GLUE) == (new.split()[-1] in GLUE)
    endings = all(old.endswith(ending) == new.endswith(ending) for ending in ("s", "ing"))
    return endings and len(new) > 1 and not new.startswith(old[:4]) and SequenceMatcher(None, old, new).ratio() < 0.8
