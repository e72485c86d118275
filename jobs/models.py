from datetime import datetime, timedelta
from pathlib import Path
from typing import Self

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

QUEUES = ("gpu", "cpu", "quick")


def stale_before() -> datetime:
    """A job or worker last heard of before this moment is taken for dead."""
    return timezone.now() - timedelta(seconds=settings.JOB_STALE_SECONDS)


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE = (Status.QUEUED, Status.RUNNING)
RESUMABLE = (Status.FAILED, Status.CANCELLED)


class JobQuerySet(models.QuerySet["Job"]):
    def active(self) -> Self:
        return self.filter(status__in=ACTIVE)

    def top_level(self) -> Self:
        return self.filter(parent=None)

    def family(self, job_id: int) -> Self:
        """A job and its shards."""
        return self.filter(models.Q(pk=job_id) | models.Q(parent=job_id))


class Job(models.Model):
    kind = models.CharField(max_length=50)
    title = models.TextField()
    queue = models.CharField(max_length=10)
    params = models.JSONField(default=dict)
    parent = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="shards")
    shard = models.PositiveIntegerField(null=True, blank=True)
    in_place = models.BooleanField(default=False, help_text="Run by the command that started it, not by a worker.")

    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED, db_index=True)
    attempt = models.PositiveIntegerField(default=0)
    crashes = models.PositiveIntegerField(default=0)
    cancel_requested = models.BooleanField(default=False)
    worker = models.CharField(max_length=300, blank=True)

    step = models.TextField(blank=True)
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    expected_at = models.DateTimeField(null=True, blank=True, help_text="When the current step should end.")
    state = models.JSONField(default=dict, help_text="What a later attempt needs to resume.")
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)

    created_at = models.DateTimeField(default=timezone.now)
    heartbeat_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["parent", "shard"], name="one_job_a_shard")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    @property
    def folder(self) -> Path:
        return settings.HOME / "jobs" / str(self.pk)

    @property
    def is_active(self) -> bool:
        return self.status in ACTIVE

    @property
    def can_retry(self) -> bool:
        return self.status in RESUMABLE and self.parent_id is None

    @property
    def percent(self) -> int:
        if self.status == Status.DONE:
            return 100
        return min(100, 100 * self.done // self.total) if self.total else 0

    @property
    def seconds_left(self) -> int | None:
        if self.status != Status.RUNNING or self.expected_at is None:
            return None
        return max(0, round((self.expected_at - timezone.now()).total_seconds()))

    @property
    def seconds_taken(self) -> int | None:
        if self.started_at is None:
            return None
        return round(((self.finished_at or timezone.now()) - self.started_at).total_seconds())

    @property
    def lacks_worker(self) -> bool:
        waiting = self.status == Status.QUEUED and not self.in_place
        return waiting and self.queue not in Worker.objects.alive().queues()


class LogLine(models.Model):
    job = models.ForeignKey(Job, models.CASCADE, related_name="log")
    time = models.DateTimeField(default=timezone.now)
    text = models.TextField()

    def __str__(self) -> str:
        return self.text


class Point(models.Model):
    """One point of a curve that a job draws, such as its loss."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="points")
    series = models.CharField(max_length=100)
    x = models.FloatField()
    y = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "series", "x"], name="one_point_a_step")]

    def __str__(self) -> str:
        return f"{self.series} at {self.x:g}: {self.y:g}"


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> Self:
        return self.filter(heartbeat_at__gte=stale_before())

    def idle(self) -> Self:
        return self.alive().exclude(name__in=Job.objects.filter(status=Status.RUNNING).values("worker"))

    def queues(self) -> set[str]:
        return {queue for queues in self.values_list("queues", flat=True) for queue in queues}


class Worker(models.Model):
    name = models.CharField(max_length=300, unique=True)
    queues = models.JSONField()
    heartbeat_at = models.DateTimeField(default=timezone.now)

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name
