from typing import Any

from django import template

from answerlab.standing import standings
from jobs.access import is_researcher
from jobs.models import QUEUES, Job, Status, Worker
from training.registry import serving

register = template.Library()

JOBS_SHOWN = 8


@register.inclusion_tag("answerlab/overview.html")
def overview(user: Any) -> dict[str, Any]:
    """The admin's index admits all staff, so this checks for a researcher itself."""
    if not is_researcher(user):
        return {}
    jobs, grader = Job.objects.top_level().defer("state", "result"), serving()
    active, latest = list(jobs.active().order_by("pk")), jobs.order_by("pk").last()
    return {
        "researcher": True,
        "jobs": active[:JOBS_SHOWN],
        "failed": latest if latest and latest.status == Status.FAILED else None,
        "unserved": sorted(set(QUEUES) - Worker.objects.alive().queues()),
        "serving": grader,
        "standings": [(standing, standing.next_step(active, grader)) for standing in standings()],
    }
