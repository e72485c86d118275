"""A page of a dataset's rows. Pages are cut at an id, so the last costs no more than the first."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet

from corpus.models import Dataset
from corpus.searching import CANDIDATES, SEARCHED, candidates

PAGE_SIZE = 25


@dataclass
class RowPage:
    rows: list[Any]
    before: int | None  # Where the previous page ends, if there is one.
    after: int | None


def rows_of(dataset: Dataset, kind: str) -> QuerySet[Any]:
    if kind == "samples":
        return dataset.samples.select_related("question__passage")
    if kind == "questions":
        return dataset.questions.select_related("passage")
    return dataset.passages.all()


def browse(
    dataset: Dataset, kind: str, search: str = "", label: str = "", after: int | None = None, before: int | None = None
) -> RowPage:
    rows = rows_of(dataset, kind)
    if search:
        rows = rows.filter(Q(*((f"{name}__icontains", search) for name in SEARCHED[kind]), _connector=Q.OR))
    if label and kind == "samples":
        rows = rows.filter(label="" if label == "none" else label)
    start, beyond = (before, "pk__lt") if before else (after or 0, "pk__gt")
    rows, found = rows.order_by("-pk" if before else "pk"), []
    ids = candidates(dataset, kind, search, start, backwards=bool(before))
    if ids:
        found, start = list(rows.filter(pk__in=ids)[: PAGE_SIZE + 1]), ids[-1]
    if ids is None or len(ids) == CANDIDATES:
        found += rows.filter(**{beyond: start})[: PAGE_SIZE + 1 - len(found)]
    page, more = found[:PAGE_SIZE], len(found) > PAGE_SIZE
    page, earlier, later = (page[::-1], more, True) if before else (page, bool(after), more)
    return RowPage(page, page[0].pk if page and earlier else None, page[-1].pk if page and later else None)
