"""From stored questions to what a reader takes."""

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from corpus.models import Dataset, Question, Split
from engines.errors import InputError
from engines.reading.examples import Example, Span
from generation.expansion.contexts import Reference, is_span
from generation.expansion.selection import in_batches, select_questions


def spans_of(references: Sequence[Reference]) -> list[Span]:
    return [(one["offset"], one["offset"] + len(one["text"])) for one in references if is_span(one)]


def example_of(question: Question) -> Example:
    return Example(question.text, question.context, spans_of(question.references), *_layout(question))


def _layout(question: Question) -> tuple[list[Span], int | None]:
    """It is among the other columns, to survive an export; there a user's file may have put anything."""
    match question.extra:
        case {"paragraphs": list(parts), "original_paragraph": int() | None as original}:
            spans = [(part[0], part[1]) for part in parts if _is_part(part, question.context)]
            if len(spans) == len(parts) and (original is None or 0 <= original < len(spans)):
                return spans, original
    return [], None


def _is_part(part: Any, context: str) -> bool:
    match part:
        case [int(start), int(end)]:
            return 0 <= start <= end <= len(context)
    return False


def examples_of(ids: Sequence[int]) -> list[Example]:
    """In the order of `ids`, which may repeat."""
    found = {question.pk: example_of(question) for batch in in_batches(sorted(set(ids))) for question in batch}
    return [found[pk] for pk in ids]


def check_questions(names: Sequence[str], _settings: object = None) -> list[Dataset]:
    datasets = [Dataset.objects.named(name) for name in dict.fromkeys(names)]
    for dataset in datasets:
        if not dataset.questions.exclude(passage=None).exclude(text="").exists():
            raise InputError(f"The dataset {dataset.name!r} has no questions with contexts, which a reader needs.")
    return datasets


def split_questions(
    datasets: Sequence[Dataset], train: int, test: int, seed: int, *, hold_out: bool = True
) -> tuple[list[int], list[int]]:
    """The ids of at most `train` and `test` questions. Whole articles are held out or, failing titles, passages.

    Questions that their source marks as test are in neither.
    """
    topics: dict[int, tuple[str, int]] = {}
    for dataset in datasets:
        usable = set(select_questions(dataset, None, seed).ids)
        rows = dataset.questions.values_list("pk", "passage__title", "passage", "original__passage", "extra__split")
        for pk, title, passage, original, split in rows.order_by("pk").iterator():
            if pk in usable and split != Split.TEST:
                topics[pk] = (title, original or passage)
    if not topics:
        raise InputError("All these questions are marked as test, and so must not be trained on.")
    titled = len({title for title, _ in topics.values()}) > 1
    groups = defaultdict(list)
    for pk, (title, passage) in topics.items():
        groups[title if titled and title else passage].append(pk)
    if hold_out and len(groups) < 2:
        raise InputError("Training needs questions on at least two passages, so that one can be held out.")
    draw = random.Random(seed)
    rest, held = draw.sample(list(groups.values()), len(groups)), list[int]()
    while hold_out and len(rest) > 1 and len(held) < len(topics) * test / (train + test):
        held += rest.pop()
    kept = [pk for group in rest for pk in group]
    return sorted(draw.sample(kept, min(train, len(kept)))), sorted(draw.sample(held, min(test, len(held))))
