"""The questions that expansion and readers work on."""

import json
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from django.db.models import QuerySet

from corpus.models import Dataset, Question
from engines.errors import InputError
from generation.expansion.contexts import is_span

GENERATOR = "expansion"


class Selection(NamedTuple):
    ids: list[int]
    unanswerable: int
    without_span: int


def select_questions(dataset: Dataset, limit: int | None, seed: int, *, need_context: bool = True) -> Selection:
    """Questions whose answer is a span of their context; `limit` of them, drawn by `seed`."""
    ids, unanswerable, without_span = [], 0, 0
    rows = dataset.questions.exclude(text="").order_by("pk").values_list("pk", "passage_id", "references")
    for pk, passage, references in rows.iterator():
        if not references:
            unanswerable += 1
        elif any(map(is_span, references)) or (passage is None and not need_context):
            ids.append(pk)
        else:
            without_span += 1
    if not ids:
        raise InputError(f"The dataset {dataset.name!r} has no question whose answer is a span of its context.")
    if limit and limit < len(ids):
        ids = sorted(random.Random(seed).sample(ids, limit))
    return Selection(ids, unanswerable, without_span)


def in_batches(ids: Sequence[int], size: int = 500) -> Iterator[list[Question]]:
    for start in range(0, len(ids), size):
        yield list(Question.objects.filter(pk__in=ids[start : start + size]).select_related("passage").order_by("pk"))


def plain_datasets() -> QuerySet[Dataset]:
    """What was made from an expansion, such as a reader's spans, has its contexts too."""
    return Dataset.objects.published().exclude(generator=GENERATOR).exclude(parent__generator=GENERATOR)


def plain_dataset(name: str) -> Dataset:
    dataset = Dataset.objects.named(name)
    if not plain_datasets().filter(pk=dataset.pk).exists():
        raise InputError(f"The dataset {name!r} is expanded already. Name the one that it came from.")
    return dataset


def corpus_of(dataset: Dataset, name: str) -> Dataset:
    """The passages to retrieve from: those of the dataset `name` or, if that is blank, the dataset's own."""
    corpus = plain_dataset(name) if name else dataset
    if not corpus.passage_count:
        raise InputError(f"The dataset {corpus.name!r} has no passages to retrieve from. Choose a corpus that has.")
    return corpus


def gold_titles(extra: dict[str, Any]) -> list[str]:
    """The titles of the passages that a question needs, if its file gave them. A spreadsheet holds the list as JSON."""
    titles = extra.get("gold_titles") or []
    if isinstance(titles, str):
        with suppress(ValueError):
            titles = json.loads(titles)
    return list(dict.fromkeys(map(str, titles if isinstance(titles, list) else [titles])))
