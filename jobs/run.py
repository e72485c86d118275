"""One attempt at a job: what its function is handed, and what happens around that function."""

import math
import os
import socket
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from django.db import InterfaceError, OperationalError, connection, transaction
from django.utils import timezone

from engines.errors import InputError
from jobs import lifecycle
from jobs.heartbeat import beating
from jobs.kinds import kind_named
from jobs.models import RESUMABLE, Job, LogLine, Point, Status

REPORT_EVERY_SECONDS = 0.5
shutting_down = threading.Event()

Watcher = Callable[[int, int, str], None]


class Stop(BaseException):
    """Ends an attempt early. Not an Exception, so that a job's own error handling lets it through."""


class Cancelled(Stop):
    """A researcher cancelled the job."""


class Interrupted(Stop):
    """The worker is shutting down, or the job was given to another."""


def worker_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


class Run:
    def __init__(self, job: Job, watcher: Watcher | None = None) -> None:
        self.job = job
        self.params: dict[str, Any] = job.params
        self.state: dict[str, Any] = job.state
        self._watcher = watcher
        self._reported_at = -math.inf
        self._step_began: tuple[float, int] | None = None

    @property
    def folder(self) -> Path:
        """For the job's own files. It is kept between attempts."""
        self.job.folder.mkdir(parents=True, exist_ok=True)
        return self.job.folder

    @contextmanager
    def write(self) -> Iterator[None]:
        """A transaction that happens only while this attempt owns the job. Keep it under 100 ms."""
        with transaction.atomic():
            self._update()
            yield

    def save_state(self, **values: Any) -> None:
        """Remember how far the job got. Inside `write`, this commits together with the work itself."""
        self.state.update(values)
        self._update(state=self.state)

    def log(self, text: str) -> None:
        with self.write():
            LogLine.objects.create(job_id=self.job.parent_id or self.job.pk, text=text)

    def plot(self, series: str, x: float, y: float) -> None:
        """Add a point to a curve. Series named alike in their last word ("training loss") share a chart."""
        if math.isfinite(y):
            with self.write():
                Point.objects.update_or_create(job=self.job, series=series, x=x, defaults={"y": y})

    def progress(self, done: int, total: int | None = None, step: str | None = None) -> None:
        """Report progress, and stop here if asked to. Cheap enough to call for every batch."""
        job = self.job
        if shutting_down.is_set():
            raise Interrupted
        new_step = (step is not None and step != job.step) or (total is not None and total != job.total)
        job.done, job.total, job.step = done, job.total if total is None else total, job.step if step is None else step
        now = time.monotonic()
        if new_step or self._step_began is None:
            self._step_began = (now, done)
        elif now - self._reported_at < REPORT_EVERY_SECONDS and done != job.total:
            return
        self._reported_at = now
        self._update(done=job.done, total=job.total, step=job.step, expected_at=self._expected_at(*self._step_began))
        if self._watcher:
            self._watcher(job.done, job.total, job.step)
        if Job.objects.filter(pk=job.pk, cancel_requested=True).exists():
            raise Cancelled

    def shards(
        self, kind: str, params: Sequence[dict[str, Any]], sizes: Sequence[int] | None = None, step: str = "Working"
    ) -> list[dict[str, Any]]:
        """Run one child job for each of `params`, and return their results in order.

        Any worker may take a shard, and this one takes them too, so a single worker never waits for itself.
        `sizes` are the shards' shares of this job's progress. Call this once a job, with the same values
        in every attempt.
        """
        sizes = sizes or [1] * len(params)
        shards = self.job.shards.order_by("shard")
        self._create_shards(kind, params)

        def report(*_: object) -> None:
            rows = shards.exclude(status=Status.QUEUED).values_list("shard", "status", "done", "total")
            done = sum(
                sizes[number or 0] * (1 if status == Status.DONE else done / max(total, done, 1))
                for number, status, done, total in rows
            )
            self.progress(int(done), sum(sizes), step)

        while shards.exclude(status=Status.DONE).exists():
            report()
            if stopped := shards.filter(status__in=RESUMABLE).order_by("-error").first():
                raise InputError(stopped.error) if stopped.error else Cancelled
            if waiting := shards.filter(status=Status.QUEUED).first():
                execute(waiting.pk, report)
            else:
                lifecycle.recover(shards)
                time.sleep(0.2)
        report()
        return list(shards.values_list("result", flat=True))

    def _create_shards(self, kind: str, params: Sequence[dict[str, Any]]) -> None:
        job = self.job
        for number in range(job.shards.count(), len(params)):
            title = f"{job.title}, shard {number + 1} of {len(params)}"
            with self.write():
                shard = job.shards.create(shard=number, kind=kind, params=params[number], title=title, queue=job.queue)
                # A command must not need the broker. The sweeper offers its shards to any idle worker.
                if not job.in_place:
                    lifecycle.announce(shard)

    def _expected_at(self, began: float, done_then: int) -> datetime | None:
        job = self.job
        if not done_then < job.done <= job.total:
            return None
        pace = (time.monotonic() - began) / (job.done - done_then)
        return timezone.now() + timedelta(seconds=pace * (job.total - job.done))

    def _update(self, **fields: Any) -> None:
        if not lifecycle.held(self.job).update(heartbeat_at=timezone.now(), **fields):
            raise Interrupted


def execute(job_id: int, watcher: Watcher | None = None) -> None:
    """Claim a job and run it to its end in this process. Its row tells how that went."""
    job = lifecycle.claim(job_id, worker_name())
    if job is None:
        return
    try:
        with beating(lambda: lifecycle.held(job).update(heartbeat_at=timezone.now())):
            result = kind_named(job.kind).work(Run(job, watcher))
        lifecycle.finish(job, Status.DONE, result=result or {})
    except Cancelled:
        lifecycle.finish(job, Status.CANCELLED)
    except Interrupted:
        lifecycle.release(job)
    except KeyboardInterrupt:
        lifecycle.finish(job, Status.CANCELLED)
        raise
    except InputError as error:
        lifecycle.finish(job, Status.FAILED, error=str(error))
    except Exception as error:
        if isinstance(error, OperationalError | InterfaceError) and not connection.is_usable():
            # The database went away, which is no fault of the job. The sweeper will requeue it.
            raise
        LogLine.objects.create(job_id=job.parent_id or job.pk, text=traceback.format_exc().replace("\0", ""))
        lifecycle.finish(job, Status.FAILED, error=f"{type(error).__name__}: {error}".replace("\0", ""))
