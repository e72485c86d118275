"""Judging a round trip phrase by phrase, and saving the good parts of a bad one.

A small model usually rewords two phrases well and ruins a third. An NLI model overlooks that in a long
sentence. Shown the phrase alone it still passes one bad trade in ten, so listed synonyms and changes of grammar
come first, and other trades are made only where those are too few.
"""

import re
from collections.abc import Sequence

from engines.lexical import normalise, tokens
from engines.sentences import sentences
from generation.changes import Change, apply, in_place, substance
from generation.evidence import weigh
from generation.interface import Task
from generation.plausibility import Trial, is_risky, substitutions
from generation.probes import fluency
from generation.synonyms import are_synonyms, synonym_allowance
from generation.toolbox import Toolbox
from generation.wording import is_quoted, is_slight

CHANGES_A_SENTENCE = 3
# How much less likely, in nats, a change may make a sentence: a listed synonym, other words or another order, glue.
SYNONYM_ALLOWANCE, ALLOWANCE, GLUE_ALLOWANCE = 7, 4.5, 3
EASY = 5  # Of a change's allowance, left unused.
# For trades that no list vouches for, the least entailment both ways: (bare, with two words either side). Bare phrases
# are ambiguous, so less is asked of them, yet only that test catches "fuel load" turning into "fuel charge".
BARS = ((0.7, 0.99), (0.15, 0.996))


class Mender:
    """Remembers its verdicts, because every language offers many of the same changes."""

    def __init__(self, toolbox: Toolbox, model: str) -> None:
        self.toolbox = toolbox
        self.model = model
        self._harmless: dict[Trial, bool] = {}
        self._fluency: dict[Trial, float] = {}
        self._mended: set[tuple[str, str]] = set()

    def faithful(self, rows: Sequence[tuple[str, str]]) -> list[bool]:
        """For each (reference, rewording): whether no content is lost or added, and each new phrase means the old."""
        found = [[] if (old, normalise(new)) in self._mended else substitutions(old, new) for old, new in rows]
        self._judge([trial for trials in found for trial in trials or []])
        return [trials is not None and all(map(self._harmless.get, trials)) for trials in found]

    def mend(self, offered: Sequence[tuple[Task, list[Change]]], *, boldly: bool = False) -> list[list[str]]:
        """For each task, versions of the reference with the safe ones of these changes; `boldly`, with others too."""
        offered = [(task, [c for c in own if not is_quoted(task.reference, c.start)]) for task, own in offered]
        offered = [(task, [c for c in own if boldly or not is_risky(task.reference, c)]) for task, own in offered]
        self._judge([(task.reference, change) for task, changes in offered for change in changes])
        harmless = [(task, [c for c in changes if self._harmless[task.reference, c]]) for task, changes in offered]
        self._rate([(task, change) for task, changes in harmless for change in changes])
        return [self._versions(task.reference, changes) for task, changes in harmless]

    def _versions(self, reference: str, changes: list[Change]) -> list[str]:
        """The safest few changes, then fewer: together they may read worse than each does alone."""
        good: list[Change] = []
        for change in sorted(changes, key=lambda one: (is_risky(reference, one), -self._fluency[reference, one])):
            apart = all(change.end < other.start or other.end < change.start for other in good)
            if apart and self._fluency[reference, change] >= 0:
                good.append(change)
        counts = range(1, min(len(good), CHANGES_A_SENTENCE * len(sentences(reference))) + 1)
        # Each change is a chance to go wrong, so beyond the needed ones only those that read very well are made.
        needed = next((count for count in counts if not is_slight(reference, apply(reference, good[:count]))), 1)
        safe = [change for change in good if not is_risky(reference, change)]
        easy = sum(self._fluency[reference, change] >= EASY for change in safe)
        versions = [apply(reference, good[:count]) for count in reversed(counts) if count <= max(needed, easy)]
        self._mended.update((reference, normalise(text)) for text in versions)
        return [text for text in versions if not is_slight(reference, text)][:2] or versions[:1]

    def _judge(self, trials: list[Trial]) -> None:
        new = [trial for trial in dict.fromkeys(trials) if trial not in self._harmless]
        # The rest is left to the fluency check, and to the score of the whole sentence.
        self._harmless.update({trial: not is_risky(*trial) for trial in new})
        doubted = [trial for trial in new if is_risky(*trial) and self._is_english(*trial)]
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
            self._fluency[task.reference, change] = rating + _allowance(*in_place(task.reference, change, 0))


def _allowance(old: str, new: str) -> float:
    if substance(old) == substance(new):
        return GLUE_ALLOWANCE
    return synonym_allowance(old, new, SYNONYM_ALLOWANCE) if are_synonyms(old, new) else ALLOWANCE
