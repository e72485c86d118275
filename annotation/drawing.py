"""Which samples a design puts in a study. Nothing is written here, so a preview is the real draw."""

import random
from collections import Counter
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from statistics import fmean
from typing import Any, NamedTuple

from annotation.design import Design
from annotation.models import Item, Study
from annotation.sampling import apportion, spread
from corpus.models import Dataset, Sample
from engines.errors import InputError

Sized = tuple[int, int]  # a sample's id, and the words in its reference


class Drawn(NamedTuple):
    sample_id: int
    set: str
    needed: int


class Gold(NamedTuple):
    sample_id: int
    role: str
    expected: str
    feedback: str


@dataclass
class Draw:
    design: Design
    items: list[Drawn] = field(default_factory=list)  # in the order that they will be shown
    gold: list[Gold] = field(default_factory=list)
    datasets: list[Dataset] = field(default_factory=list)
    rows: list[dict[str, Any]] = field(default_factory=list)  # one for each dataset
    notes: list[str] = field(default_factory=list)

    @property
    def planned(self) -> int:
        return sum(item.needed for item in self.items)

    @property
    def summary(self) -> dict[str, Any]:
        sets = Counter(item.set for item in self.items)
        pool = self.design.plan == Study.Plan.POOL
        return {
            "datasets": self.rows,
            "samples": len(self.items),
            "judgments": self.planned,
            "sets": None if pool else {name: sets[name] for name in Item.Set.values},
            "overlap": self.design.overlap if pool else None,
            "overlap_share": self.design.overlap_share if pool else None,
            "gold": dict(Counter(item.role for item in self.gold)),
            "notes": self.notes,
        }


def draw(design: Design) -> Draw:
    design.check()
    result = Draw(design, gold=_draw_gold(design))
    reserved = {item.sample_id for item in result.gold}
    for dataset, samples in _sources(design):
        # Its own stream, so that adding a dataset to a design leaves the others' draws alone.
        rng = random.Random(f"{design.seed}:{dataset.name}")
        ordered = [sample for sample in samples if sample[0] not in reserved]
        if not ordered:
            raise InputError(
                f'The dataset "{dataset.name}" has no samples to judge. Generate some from it, and study the result.'
            )
        rng.shuffle(ordered)
        ordered.sort(key=lambda sample: sample[1])
        _draw_from(result, dataset, ordered, rng)
    random.Random(design.seed).shuffle(result.items)

    if design.quota and design.quota * design.people < result.planned:
        result.notes.append(
            f"{design.people:,} people with {design.quota:,} items each cannot give all "
            f"{result.planned:,} judgments. Add validators or raise the limit later."
        )
    return result


def _sources(design: Design) -> list[tuple[Dataset, list[Sized]]]:
    if not design.picked:
        return [
            (dataset, list(dataset.samples.order_by("pk").values_list("pk", "reference_words")))
            for dataset in dict.fromkeys(design.datasets)
        ]
    ids = sorted(set(design.picked))
    by_dataset: dict[int, list[Sized]] = {}
    for start in range(0, len(ids), 10_000):
        found = Sample.objects.filter(pk__in=ids[start : start + 10_000]).order_by("pk")
        for pk, words, dataset_id in found.values_list("pk", "reference_words", "dataset"):
            by_dataset.setdefault(dataset_id, []).append((pk, words))
    if missing := len(ids) - sum(map(len, by_dataset.values())):
        raise InputError(f"{missing} of the chosen samples do not exist.")
    return [(Dataset.objects.get(pk=pk), samples) for pk, samples in by_dataset.items()]


def _draw_from(result: Draw, dataset: Dataset, ordered: list[Sized], rng: random.Random) -> None:
    design = result.design
    pool = design.plan == Study.Plan.POOL
    asked = (design.samples or len(ordered)) if pool else sum(design.sets)
    size = len(ordered) if design.picked else min(asked, len(ordered))
    if pool:
        shared = round(size * design.overlap_share) if design.overlap > 1 else 0
        parts = [("", design.overlap, shared), ("", 1, size - shared)]
    else:
        first, second, both = apportion(size, design.sets)
        parts = [("I", 1, first), ("II", 1, second), ("III", 2, both)]
    if size < asked and not design.picked:
        outcome = "all are used" if pool else f"the sets are scaled down to {first}/{second}/{both}"
        result.notes.append(f'"{dataset.name}" has {size:,} samples, fewer than the {asked:,} asked for: {outcome}.')

    chosen, _ = spread(ordered, size, rng)
    rest = chosen
    for name, needed, count in parts:
        taken, rest = spread(rest, count, rng)
        result.items.extend(Drawn(pk, name, needed) for pk, _ in taken)
    result.datasets.append(dataset)
    result.rows.append(
        {
            "name": dataset.name,
            "available": len(ordered),
            "drawn": size,
            "sets": None if pool else [first, second, both],
            "judgments": sum(needed * count for _, needed, count in parts),
            "mean_words": round(fmean(words for _, words in ordered), 1),
            "mean_words_drawn": round(fmean(words for _, words in chosen), 1),
        }
    )


def _draw_gold(design: Design) -> list[Gold]:
    if design.gold is None:
        return []
    roles = {
        Item.Role.PRACTICE.value: design.practice,
        Item.Role.TEST.value: design.test,
        Item.Role.CHECK.value: design.checks,
    }
    wanted = [role for role, count in roles.items() for _ in range(count)]
    # A generator's claim is what studies test, so it cannot be what validators are tested on.
    labelled = design.gold.samples.filter(origin="imported").order_by("pk")
    rng = random.Random(f"{design.seed}:gold")
    by_label = []
    for label in ("correct", "incorrect"):
        ids = list(labelled.filter(label=label).values_list("pk", flat=True))
        by_label.append(rng.sample(ids, min(len(ids), len(wanted))))
    # Labels alternate, so that pressing one key throughout scores about a half.
    ids = [pk for pk in chain.from_iterable(zip_longest(*by_label)) if pk][: len(wanted)]
    if len(ids) < len(wanted):
        raise InputError(
            f'The gold dataset "{design.gold.name}" has {len(ids)} samples with an imported '
            f"label, and {len(wanted)} are needed."
        )
    samples = labelled.in_bulk(ids)
    column = design.feedback_column
    if column and not any(column in sample.extra for sample in samples.values()):
        raise InputError(f'The gold dataset "{design.gold.name}" has no column "{column}".')
    return [
        Gold(pk, role, samples[pk].label, str(samples[pk].extra.get(column) or "") if column else "")
        for pk, role in zip(ids, wanted, strict=True)
    ]
