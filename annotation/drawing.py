"""Which samples a design puts in a study. Nothing is written here, so a preview is the real draw."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from math import ceil
from statistics import fmean
from typing import Any, NamedTuple

from django.core.cache import cache
from django.db.models import Count

from annotation.design import Design
from annotation.models import Item, Study
from annotation.sampling import apportion, spread
from corpus.models import Dataset, Sample
from engines.errors import InputError

Sized = tuple[int, int]  # a sample's id, and the words in its reference
Lengths = Counter[int]  # words in the reference -> samples


class Drawn(NamedTuple):
    sample_id: int
    set: str
    needed: int


class Gold(NamedTuple):
    sample_id: int
    role: str
    expected: str
    feedback: str
    words: int


class Source(NamedTuple):
    dataset: Dataset
    lengths: Lengths
    samples: Iterable[Sized]  # read only when the study is stored


class Part(NamedTuple):
    set: str
    needed: int
    lengths: Lengths


@dataclass
class Draw:
    """How many samples of each length go where. That is all a preview needs, however large the datasets."""

    design: Design
    gold: list[Gold]
    sources: list[tuple[Source, list[Part]]] = field(default_factory=list)
    rows: list[dict[str, Any]] = field(default_factory=list)  # one for each dataset
    notes: list[str] = field(default_factory=list)

    @property
    def planned(self) -> int:
        return sum(row["judgments"] for row in self.rows)

    def items(self) -> list[Drawn]:
        """The samples, at random within each length, in the order that they will be shown."""
        reserved = {item.sample_id for item in self.gold}
        items = []
        for source, parts in self.sources:
            by_length = defaultdict(list)
            for pk, words in source.samples:
                if pk not in reserved:
                    by_length[words].append(pk)
            rng = random.Random(f"{self.design.seed}:samples:{source.dataset.name}")
            for words, ids in sorted(by_length.items()):
                chosen = rng.sample(ids, sum(part.lengths[words] for part in parts))
                for part in parts:
                    items += [Drawn(chosen.pop(), part.set, part.needed) for _ in range(part.lengths[words])]
        random.Random(self.design.seed).shuffle(items)
        return items

    @property
    def summary(self) -> dict[str, Any]:
        sets: Counter[str] = Counter()
        for part in chain.from_iterable(parts for _, parts in self.sources):
            sets[part.set] += part.lengths.total()
        pool = self.design.plan == Study.Plan.POOL
        return {
            "datasets": self.rows,
            "samples": sets.total(),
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
    for source in _picked(design) if design.picked else map(_whole, dict.fromkeys(design.datasets)):
        _draw_from(result, source)
    if design.people < (enough := _enough_people(result)):
        result.notes.append(
            f"With {design.quota:,} items each, {design.people:,} people may leave some of the {result.planned:,} "
            f"judgments unmade; {enough:,} are sure to make them all. You can add people or raise the limit later."
        )
    return result


def _enough_people(result: Draw) -> int:
    """How many always finish a study with a limit per person."""
    design = result.design
    if design.quota is None:
        return 0
    each = max(design.quota - min(design.checks, ceil(design.quota / design.check_every)), 1)
    if each >= result.summary["samples"]:
        return design.overlap
    # At the end, up to `overlap - 1` people have room and have already judged all that is left.
    return ceil(result.planned / each) + design.overlap - 1


def _whole(dataset: Dataset) -> Source:
    counts = dataset.samples.order_by().values_list("reference_words").annotate(Count("pk"))
    # A published dataset never changes, and the form previews at every key.
    lengths = cache.get_or_set(f"lengths:{dataset.pk}:{dataset.created_at.timestamp()}", lambda: dict(counts), 3600)
    return Source(dataset, Counter(lengths), dataset.samples.order_by("pk").values_list("pk", "reference_words"))


def _picked(design: Design) -> list[Source]:
    ids = sorted(set(design.picked))
    by_dataset: dict[int, list[Sized]] = {}
    for start in range(0, len(ids), 10_000):
        found = Sample.objects.filter(pk__in=ids[start : start + 10_000]).order_by("pk")
        for pk, words, dataset_id in found.values_list("pk", "reference_words", "dataset"):
            by_dataset.setdefault(dataset_id, []).append((pk, words))
    if missing := len(ids) - sum(map(len, by_dataset.values())):
        raise InputError(f"{missing} of the chosen samples do not exist.")
    return [
        Source(Dataset.objects.get(pk=pk), Counter(words for _, words in samples), samples)
        for pk, samples in by_dataset.items()
    ]


def _draw_from(result: Draw, source: Source) -> None:
    design, dataset = result.design, source.dataset
    reserved = [item for item in result.gold if design.gold == dataset]
    if design.picked:
        reserved = [item for item in reserved if item.sample_id in design.picked]
    lengths = source.lengths - Counter(item.words for item in reserved)
    available = lengths.total()
    if not available:
        raise InputError(
            f'The dataset "{dataset.name}" has no samples to judge. Generate some from it, and study the result.'
        )
    pool = design.plan == Study.Plan.POOL
    asked = (design.samples or available) if pool else sum(design.sets)
    size = available if design.picked else min(asked, available)
    if pool:
        shared = round(size * design.overlap_share) if design.overlap > 1 else 0
        parts = [("", design.overlap, shared), ("", 1, size - shared)]
    else:
        first, second, both = apportion(size, design.sets)
        parts = [("I", 1, first), ("II", 1, second), ("III", 2, both)]
    if size < asked and not design.picked:
        outcome = "all are used" if pool else f"the sets are scaled down to {first}/{second}/{both}"
        result.notes.append(f'"{dataset.name}" has {size:,} samples, fewer than the {asked:,} asked for: {outcome}.')

    # Its own stream, so that adding a dataset to a design leaves the others' draws alone.
    rng = random.Random(f"{design.seed}:{dataset.name}")
    chosen = rest = spread(lengths, size, rng)
    dealt = []
    for name, needed, count in parts:
        dealt.append(Part(name, needed, spread(rest, count, rng)))
        rest = rest - dealt[-1].lengths
    result.sources.append((source, dealt))
    result.rows.append(
        {
            "name": dataset.name,
            "available": available,
            "drawn": size,
            "sets": None if pool else [first, second, both],
            "judgments": sum(needed * count for _, needed, count in parts),
            "mean_words": round(fmean(lengths.keys(), list(lengths.values())), 1),
            "mean_words_drawn": round(fmean(chosen.keys(), list(chosen.values())), 1),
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
    feedback = {pk: str(sample.extra.get(column) or "") if column else "" for pk, sample in samples.items()}
    return [
        Gold(pk, role, samples[pk].label, feedback[pk], samples[pk].reference_words)
        for pk, role in zip(ids, wanted, strict=True)
    ]
