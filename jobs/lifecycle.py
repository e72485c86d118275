"""Every change of a job's status. Each is a conditional UPDATE, so racing processes cannot both win."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from engines.errors import InputError
from jobs.kinds import kind_named
from jobs.models import RESUMABLE, Job, LogLine, Status, stale_before

logger = logging.getLogger(__name__)

MAX_CRASHES = 3
_in_place = ContextVar("in_place", default=False)


@contextmanager
def in_place() -> Iterator[None]:
    """Jobs submitted or retried inside this block are left for the caller to run."""
    token = _in_place.set(True)
    try:
        yield
    finally:
        _in_place.reset(token)


def submit(kind: str, params: dict[str, Any], *, title: str, queue: str | None = None) -> Job:
    job = Job.objects.create(
        kind=kind, params=params, title=title, queue=queue or kind_named(kind).queue, in_place=_in_place.get()
    )
    announce(job)
    return job


def announce(job: Job) -> None:
    """Tell the workers about a queued job, once its row is committed."""
    if not job.in_place:
        transaction.on_commit(partial(_publish, job.pk, job.queue))


def _publish(job_id: int, queue: str) -> None:
    from jobs import broker  # Celery is slow to import, and most requests start no job.

    try:
        broker.publish(job_id, queue)
    except broker.Unreachable as error:
        logger.warning("Job %s waits for the sweeper, as the broker did not take it: %s", job_id, error)


def claim(job_id: int, worker: str) -> Job | None:
    """Take a queued job. None means that it needs no work from us: the message was late or doubled."""
    now = timezone.now()
    with transaction.atomic():
        taken = Job.objects.filter(pk=job_id, status=Status.QUEUED).update(
            status=Status.RUNNING, attempt=F("attempt") + 1, worker=worker, started_at=now, heartbeat_at=now
        )
        return Job.objects.get(pk=job_id) if taken else None


def held(job: Job) -> QuerySet[Job]:
    """The job's row, as long as this attempt still owns it."""
    return Job.objects.filter(pk=job.pk, attempt=job.attempt, status=Status.RUNNING)


def finish(job: Job, status: Status, **fields: Any) -> None:
    with transaction.atomic():
        _end(held(job), job, status, **fields)


def release(job: Job) -> None:
    """Hand a job back unfinished, because its worker is shutting down."""
    with transaction.atomic():
        _requeue(held(job), job, "The worker shut down. The job will resume.")


def recover(jobs: QuerySet[Job]) -> None:
    """Requeue those of these jobs whose process has died, or fail them if that cannot help."""
    for job in jobs.filter(status=Status.RUNNING, heartbeat_at__lt=stale_before()):
        row = held(job).filter(heartbeat_at=job.heartbeat_at)
        with transaction.atomic():
            if job.in_place:
                _end(row, job, Status.FAILED, error="The command that ran this job was killed, or lost its database.")
            elif job.crashes + 1 >= MAX_CRASHES:
                error = f"The worker died {MAX_CRASHES} times on this job. The usual cause is too little memory."
                _end(row, job, Status.FAILED, error=error, crashes=MAX_CRASHES)
            else:
                _requeue(row, job, "The worker stopped answering. The job will resume.", crashes=job.crashes + 1)


def cancel(job: Job) -> None:
    """A queued job is cancelled at once, a running one at its next batch."""
    family = Job.objects.family(job.pk)
    with transaction.atomic():
        family.active().update(cancel_requested=True)
        family.filter(status=Status.QUEUED).update(status=Status.CANCELLED, finished_at=timezone.now())


def retry(job: Job) -> None:
    """Queue a failed or cancelled job again. Finished shards and saved state are kept."""
    fresh = {"status": Status.QUEUED, "cancel_requested": False, "crashes": 0, "error": "", "finished_at": None}
    with transaction.atomic():
        stopped = Job.objects.top_level().filter(pk=job.pk, status__in=RESUMABLE)
        if not stopped.update(**fresh, in_place=_in_place.get(), heartbeat_at=timezone.now()):
            raise InputError("Only a failed or cancelled job can be retried.")
        job.shards.filter(status__in=RESUMABLE).update(**fresh)
        job.shards.update(cancel_requested=False)
        job.refresh_from_db()
        announce(job)


def _end(row: QuerySet[Job], job: Job, status: Status, **fields: Any) -> None:
    if row.update(status=status, finished_at=timezone.now(), expected_at=None, **fields):
        for shard in job.shards.active():
            cancel(shard)


def _requeue(row: QuerySet[Job], job: Job, reason: str, **fields: Any) -> None:
    _end(row.filter(cancel_requested=True), job, Status.CANCELLED)
    if row.update(status=Status.QUEUED, heartbeat_at=timezone.now(), expected_at=None, **fields):
        LogLine.objects.create(job_id=job.parent_id or job.pk, text=reason)
        announce(job)
