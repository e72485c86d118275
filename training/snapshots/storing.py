"""Write a planned snapshot while it is hidden, in short transactions, and then publish it."""

import json
from collections.abc import Iterator
from typing import Any

from django.db import IntegrityError

from corpus.bulk import insert
from corpus.models import Sample
from engines.errors import InputError
from jobs.run import Run
from training.models.snapshots import KeySide, Snapshot, SnapshotRow
from training.snapshots.deletion import erase
from training.snapshots.planning import Plan, recorded_sides
from training.snapshots.reading import Row, reference_texts
from training.snapshots.splitting import Sides
from training.snapshots.summary import Summary

ROWS_A_WRITE = 500
KEYS_A_WRITE = 3000
COLUMNS = """
    snapshot_id side context question references candidate
    label reference_words sample_id dataset generator
    method claimed_label label_source human random simulated
"""


def record_sides(run: Run, sides: Sides) -> bool:
    """Add to the record of sides. False means that some key had been given another one meanwhile."""
    keys = sorted(sides)
    for start in range(0, len(keys), KEYS_A_WRITE):
        run.progress(start, len(keys), "Recording the split")
        records = [(key, sides[key]) for key in keys[start : start + KEYS_A_WRITE]]
        with run.write():
            insert(KeySide, "id side", records, skip_known=True)
    return recorded_sides(set(keys)) == sides


def store(run: Run, name: str, plan: Plan, summary: Summary) -> Snapshot:
    counts = {f"{side}_count": counts["rows"] for side, counts in summary["sides"].items()}
    with run.write():
        snapshot = Snapshot.objects.create(
            name=name, job=run.job, split=plan.options.split, settings=plan.options.as_json(), summary=summary, **counts
        )
        snapshot.datasets.set(source.dataset for source in plan.sources)

    rows = [row for source in plan.sources for row in plan.kept(source)]
    for start in range(0, len(rows), ROWS_A_WRITE):
        run.progress(start, len(rows), "Copying rows")
        copied = list(copies(snapshot, rows[start : start + ROWS_A_WRITE]))
        with run.write():
            insert(SnapshotRow, COLUMNS, copied)

    snapshot.published = True
    try:
        with run.write():
            snapshot.save(update_fields=["published"])
    except IntegrityError:
        erase(snapshot)
        raise InputError(f"A snapshot named {name!r} exists already. Choose another name.") from None
    return snapshot


def copies(snapshot: Snapshot, rows: list[Row]) -> Iterator[tuple[Any, ...]]:
    columns = ("pk", "candidate", "method", "question__text", "question__references", "question__passage__text")
    samples = Sample.objects.filter(pk__in=[row.sample_id for row in rows])
    texts = {pk: values for pk, *values in samples.values_list(*columns)}
    for row in rows:
        if row.sample_id not in texts:
            raise InputError(f"The dataset {row.dataset.name!r} was deleted while it was being copied.")
        candidate, method, question, references, context = texts[row.sample_id]
        yield (
            *(snapshot.pk, row.side, context or "", question, json.dumps(reference_texts(references)), candidate),
            *(row.label, row.words, row.sample_id, row.dataset.name, row.dataset.generator if row.generated else ""),
            *(method, row.claimed, str(row.label_source), row.human, row.random, row.simulated),
        )
