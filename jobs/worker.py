"""A worker process: one Celery task runs every kind of job."""

import warnings
from collections.abc import Sequence
from typing import Any

from celery import signals
from celery.exceptions import SecurityWarning
from django.db import close_old_connections
from django.utils import timezone

from jobs import broker
from jobs.heartbeat import beating
from jobs.models import Worker
from jobs.run import execute, shutting_down, worker_name


@broker.app.task(name=broker.TASK)
def run_job(job_id: int) -> None:
    # A stopping worker is handed one more message. Its job stays queued, and the sweeper offers it again.
    if not shutting_down.is_set():
        close_old_connections()
        execute(job_id)


@signals.worker_shutting_down.connect
def stop_at_next_batch(**kwargs: Any) -> None:
    shutting_down.set()


@signals.setup_logging.connect
def keep_django_logging(**kwargs: Any) -> None:
    """Celery leaves logging alone when this signal has a receiver."""


def work(queues: Sequence[str]) -> None:
    name = worker_name()

    def beat() -> None:
        Worker.objects.update_or_create(name=name, defaults={"queues": list(queues), "heartbeat_at": timezone.now()})

    # Celery warns root about pickled messages, and advises an option that we lack. Ours are JSON.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    broker.prepare()
    beat()
    try:
        with beating(beat):
            # The solo pool: CUDA does not survive a fork, and prefork children cannot start processes.
            broker.app.Worker(
                hostname=f"answerlab@{name}",
                queues=list(queues),
                pool="solo",
                concurrency=1,
                quiet=True,
                without_gossip=True,
                without_mingle=True,
                without_heartbeat=True,
            ).start()
    finally:
        close_old_connections()
        Worker.objects.filter(name=name).delete()
