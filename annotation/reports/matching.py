"""Finding the samples that a table's items stand for: by text, by id, or by row number."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from annotation.reports.elsewhere import references_of
from annotation.reports.label_tables import NAMES
from corpus.files.cells import quoted
from corpus.files.header import name_key
from corpus.models import Dataset, Sample
from engines.errors import InputError

Cells = dict[str, str]


class Known(NamedTuple):
    pk: int
    dataset: str
    candidate: str
    extra: dict[str, Any]
    question: str
    references: list[dict[str, Any]]
    source_id: str


def match_samples(items: dict[int, Cells], item_column: str, datasets: Sequence[Dataset]) -> dict[int, int]:
    """Return each item's sample. An item that fits none, or could be either of two, is an error."""
    fields = ("dataset__name", "candidate", "extra", "question__text", "question__references")
    rows = Sample.objects.filter(dataset__in=datasets).order_by("pk").values_list("pk", *fields, "question__source_id")
    samples = [Known(*row) for row in rows.iterator(2000)]
    roles = {role for cells in items.values() for role, text in cells.items() if text}
    by_text = "candidate" in roles
    of_sample, of_item = _text_keys(roles) if by_text else _id_keys(samples, item_column)
    index: defaultdict[Hashable, list[Known]] = defaultdict(list)
    for sample in samples:
        index[of_sample(sample)].append(sample)

    names = {dataset.name for dataset in datasets}
    free: dict[Hashable, list[Known]] = {}
    matched: dict[int, int] = {}
    taken: set[int] = set()
    for key, cells in items.items():
        dataset = cells["dataset"] if cells.get("dataset") in names else ""
        group = of_item(cells), dataset
        if group not in free:
            free[group] = [sample for sample in reversed(index[group[0]]) if dataset in ("", sample.dataset)]
            _check_one_meaning(cells, free[group], by_text)
        # Equal answers to one question are interchangeable, so each item takes the next.
        while free[group] and free[group][-1].pk in taken:
            free[group].pop()
        if not free[group]:
            raise InputError(f"Item {quoted(cells['item'])} is the same sample as an earlier item. Give both one id.")
        matched[key] = free[group].pop().pk
        taken.add(matched[key])
    return matched


def _check_one_meaning(cells: Cells, fitting: list[Known], by_text: bool) -> None:
    item = quoted(cells["item"])
    if not fitting:
        raise InputError(f"No sample of these datasets has the {'text' if by_text else 'id'} of item {item}.")
    meanings = {(sample.dataset, sample.question, repr(sample.references), sample.candidate) for sample in fitting}
    if len(meanings) > 1:
        raise InputError(
            f"Item {item} fits {len(fitting):,} samples. Add the columns question, reference, candidate and dataset."
        )


def _text_keys(roles: set[str]) -> tuple[Callable[[Known], Hashable], Callable[[Cells], Hashable]]:
    def key(candidate: str, question: str, references: list[str]) -> Hashable:
        texts = candidate, question * ("question" in roles), "".join(references[:1]) * ("reference" in roles)
        return tuple(" ".join(text.split()) for text in texts)

    return (
        lambda sample: key(sample.candidate, sample.question, [one["text"] for one in sample.references]),
        lambda cells: key(cells["candidate"], cells.get("question", ""), references_of(cells)),
    )


def _id_keys(samples: list[Known], item_column: str) -> tuple[Callable[[Known], Hashable], Callable[[Cells], Hashable]]:
    def of_item(cells: Cells) -> str:
        return cells["item"]

    columns = {name_key(name): name for name in {name for sample in samples for name in sample.extra}}
    if name_key(item_column) == "row" and "row" not in columns:
        counts: defaultdict[str, int] = defaultdict(int)

        def row_number(sample: Known) -> str:
            counts[sample.dataset] += 1
            return str(counts[sample.dataset])

        return row_number, of_item
    found = [columns[key] for key in map(name_key, [item_column, *NAMES["item"]]) if key in columns]
    if item_column and found:
        return lambda sample: str(sample.extra.get(found[0])), of_item
    if item_column and any(sample.source_id for sample in samples):
        return lambda sample: sample.source_id, of_item
    raise InputError(
        "The items cannot be matched to samples: the file has no candidate column, and the datasets no id column. "
        "Add the candidates' text, or name the item column \"row\" if it numbers each dataset's samples from 1."
    )
