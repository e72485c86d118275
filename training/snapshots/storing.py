"""Write a planned snapshot while it is hidden, in short transactions, and then publish it."""

from collections.abc import Iterator

from django.db import IntegrityError
from django.db.models import Q

from corpus.models import Sample
from engines.errors import InputError
from jobs.models import ACTIVE
from jobs.run import Run
from training.models.snapshots import KeySide, Snapshot, SnapshotRow
from training.snapshots.planning import Plan, recorded_sides
from training.snapshots.reading import Row, reference_texts
from training.snapshots.splitting import Sides
from training.snapshots.summary import Summary

ROWS_A_WRITE = 500
KEYS_A_WRITE = 3000


def record_sides(run: Run, sides: Sides) -> bool:
    """Add to the record of sides. False means that some key had been given another one meanwhile."""
    keys = sorted(sides)
    for start in range(0, len(keys), KEYS_A_WRITE):
        run.progress(start, len(keys), "Recording the split")
        records = [KeySide(key, sides[key]) for key in keys[start : start + KEYS_A_WRITE]]
        with run.write():
            KeySide.objects.bulk_create(records, ignore_conflicts=True)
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
            SnapshotRow.objects.bulk_create(copied)

    snapshot.published = True
    try:
        with run.write():
            snapshot.save(update_fields=["published"])
    except IntegrityError:
        delete_snapshot(snapshot)
        raise InputError(f"A snapshot named {name!r} exists already. Choose another name.") from None
    return snapshot


def copies(snapshot: Snapshot, rows: list[Row]) -> Iterator[SnapshotRow]:
    columns = ("pk", "candidate", "method", "question__text", "question__references", "question__passage__text")
    samples = Sample.objects.filter(pk__in=[row.sample_id for row in rows])
    texts = {pk: values for pk, *values in samples.values_list(*columns)}
    for row in rows:
        if row.sample_id not in texts:
            raise InputError(f"The dataset {row.dataset.name!r} was deleted while it was being copied.")
        candidate, method, question, references, context = texts[row.sample_id]
        yield SnapshotRow(
            snapshot_id=snapshot.pk,
            side=row.side,
            context=context or "",
            question=question,
            references=reference_texts(references),
            candidate=candidate,
            label=row.label,
            reference_words=row.words,
            sample_id=row.sample_id,
            dataset=row.dataset.name,
            generator=row.dataset.generator if row.generated else "",
            method=method,
            claimed_label=row.claimed,
            label_source=row.label_source,
            human=row.human,
            random=row.random,
            simulated=row.simulated,
        )


def delete_snapshot(snapshot: Snapshot) -> None:
    """Hide it, then delete its rows a few at a time. The sides that they had stay on record."""
    Snapshot.objects.filter(pk=snapshot.pk).update(published=False, job=None)
    while ids := list(snapshot.rows.order_by().values_list("pk", flat=True)[:2000]):
        SnapshotRow.objects.filter(pk__in=ids).delete()
    snapshot.delete()


def delete_abandoned_drafts(run: Run) -> None:
    """Every attempt writes a draft of its own, so one that no attempt is writing is of no use."""
    for draft in Snapshot.objects.filter(Q(job=run.job) | ~Q(job__status__in=ACTIVE), published=False):
        delete_snapshot(draft)
