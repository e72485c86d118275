"""Makes up for dead workers and lost messages."""

from datetime import timedelta

from django.utils import timezone

from jobs import lifecycle
from jobs.models import Job, Status, Worker, stale_before

EVERY_SECONDS = 2


def sweep() -> None:
    lifecycle.recover(Job.objects.all())
    Worker.objects.filter(heartbeat_at__lt=stale_before()).delete()

    # A job that waits while a worker for it is idle has lost its message. Behind a busy worker it is
    # merely in line, and another message would only pile up.
    now = timezone.now()
    waiting = Job.objects.filter(status=Status.QUEUED, heartbeat_at__lt=now - timedelta(seconds=EVERY_SECONDS))
    for job in waiting.filter(in_place=False, queue__in=Worker.objects.idle().queues()).order_by("pk")[:100]:
        if waiting.filter(pk=job.pk).update(heartbeat_at=now):
            lifecycle.announce(job)

    for job in waiting.filter(in_place=True, heartbeat_at__lt=stale_before()):
        lifecycle.cancel(job)  # Its command died before claiming it.
