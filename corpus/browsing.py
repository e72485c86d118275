"""A page of a dataset's rows. Pages are cut at an id, so the last costs no more than the first."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet

from corpus.models import Dataset

PAGE_SIZE = 25
SEARCHED = {
    "samples": ("candidate", "question__text"),
    "questions": ("text", "source_id"),
    "passages": ("title", "text"),
}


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
    if before:
        found = list(rows.filter(pk__lt=before).order_by("-pk")[: PAGE_SIZE + 1])
        page, earlier, later = found[:PAGE_SIZE][::-1], len(found) > PAGE_SIZE, True
    else:
        found = list(rows.filter(pk__gt=after or 0).order_by("pk")[: PAGE_SIZE + 1])
        page, earlier, later = found[:PAGE_SIZE], bool(after), len(found) > PAGE_SIZE
    return RowPage(page, page[0].pk if page and earlier else None, page[-1].pk if page and later else None)
