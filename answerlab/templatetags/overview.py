from typing import Any

from django import template

from answerlab.standing import standings
from jobs.models import QUEUES, Job, Status, Worker
from training.registry import serving

register = template.Library()

JOBS_SHOWN = 8


@register.inclusion_tag("answerlab/overview.html")
def overview() -> dict[str, Any]:
    jobs, grader = Job.objects.top_level().defer("state", "result"), serving()
    active, latest = list(jobs.active().order_by("pk")), jobs.order_by("pk").last()
    return {
        "jobs": active[:JOBS_SHOWN],
        "failed": latest if latest and latest.status == Status.FAILED else None,
        "unserved": sorted(set(QUEUES) - Worker.objects.alive().queues()),
        "serving": grader,
        "standings": [(standing, standing.next_step(active, grader)) for standing in standings()],
    }
