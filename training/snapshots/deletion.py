"""Deleting a snapshot: refused while a grader depends on it, then hidden at once and erased by a job."""

from django.db import transaction
from django.db.models import Q, QuerySet

from corpus.models import Checkpoint
from engines.errors import InputError
from jobs.lifecycle import submit
from jobs.models import ACTIVE, Job
from jobs.run import Run
from training.models.snapshots import Snapshot, SnapshotRow

ROWS_A_DELETE = 2000


def graders_of(snapshot: Snapshot) -> QuerySet[Checkpoint]:
    return Checkpoint.objects.filter(details__snapshot=snapshot.pk).only("name")


def start_deletion(snapshot: Snapshot) -> Job:
    with transaction.atomic():
        if users := [*graders_of(snapshot), *Job.objects.active().filter(state__snapshot=snapshot.pk)]:
            raise InputError(f"{snapshot.name} cannot be deleted while it is used by {', '.join(map(str, users))}.")
        if snapshot.evaluations.exists():
            raise InputError(f"{snapshot.name} cannot be deleted: a grader has been evaluated on it.")
        job = submit("delete-snapshot", {"name": snapshot.name}, title=f"Delete the snapshot {snapshot.name}")
        Snapshot.objects.filter(pk=snapshot.pk).update(published=False, job=job)
    return job


def erase_hidden(run: Run) -> None:
    """Erase what this job's earlier attempts left, and every hidden snapshot whose job has stopped."""
    for snapshot in Snapshot.objects.filter(Q(job=run.job) | ~Q(job__status__in=ACTIVE), published=False):
        erase(snapshot)


def erase(snapshot: Snapshot) -> None:
    """The sides that its rows had stay on record."""
    while ids := list(snapshot.rows.order_by().values_list("pk", flat=True)[:ROWS_A_DELETE]):
        SnapshotRow.objects.filter(pk__in=ids).delete()
    snapshot.delete()
