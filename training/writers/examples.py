"""The samples that a generator learns from, and those held out to measure it."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet

from corpus.models import Dataset, Label, Passage, Question, Sample, Split
from engines.errors import InputError

VALIDATION_SHARE = 20  # One question in this many, where the source has no validation split.
MOST_VALIDATION = 200


@dataclass
class Item:
    """A question with its candidates of one label."""

    context: str
    question: str
    reference: str
    split: str
    candidates: list[str] = field(default_factory=list)


def check_distractors(names: Sequence[str], settings: Mapping[str, Any]) -> None:
    _check(names, Label.INCORRECT, settings["min_words"], "RACE")


def check_paraphrases(names: Sequence[str], settings: Mapping[str, Any]) -> None:
    _check(names, Label.CORRECT, 1, "PAWS")


def _check(names: Sequence[str], label: str, min_words: int, usual: str) -> None:
    for name in names:
        samples = _samples([name], label, min_words)
        if not samples.exists():
            long_enough = f" to answers of {min_words} or more words" if min_words > 1 else ""
            raise InputError(f"{name} has no {label} samples{long_enough}. This recipe needs a dataset like {usual}.")
        if not samples.exclude(split=Split.TEST).exists():
            raise InputError(f"{name} is a test split, which is never trained on.")


def _samples(names: Sequence[str], label: str, min_words: int) -> QuerySet[Sample]:
    datasets = [Dataset.objects.named(name) for name in names]
    return Sample.objects.filter(dataset__in=datasets, label=label, reference_words__gte=min_words).exclude(
        candidate=""
    )


def read_items(names: Sequence[str], label: str, min_words: int = 1) -> list[Item]:
    """Everything outside the sources' test splits. A passage is read once, however many samples it has."""
    samples = _samples(names, label, min_words).exclude(split=Split.TEST)
    questions = Question.objects.filter(pk__in=samples.values("question"))
    passages = dict(Passage.objects.filter(pk__in=questions.values("passage")).values_list("pk", "text"))
    asked = {
        pk: (passages.get(passage, ""), text, references[0]["text"])
        for pk, passage, text, references in questions.values_list("pk", "passage", "text", "references").iterator()
    }
    items: dict[tuple[str, str, str], Item] = {}
    for question, candidate, split in samples.order_by("pk").values_list("question", "candidate", "split").iterator():
        item = items.setdefault(asked[question], Item(*asked[question], split))
        if candidate not in item.candidates:
            item.candidates.append(candidate)
    return list(items.values())


def hold_out(items: Sequence[Item]) -> tuple[list[Item], list[Item]]:
    """(training, validation): the source's own sides if it has both, or else a few whole passages held out."""
    training = [item for item in items if item.split != Split.VALIDATION]
    validation = sorted((item for item in items if item.split == Split.VALIDATION), key=_place)
    if training and validation:
        return training, validation[:MOST_VALIDATION]
    places = sorted(map(_place, items))
    edge = places[min(len(items) // VALIDATION_SHARE, MOST_VALIDATION)] if items else 0
    return [item for item in items if _place(item) >= edge], [item for item in items if _place(item) < edge]


def _place(item: Item) -> int:
    return zlib.crc32((item.context or item.reference).encode())
