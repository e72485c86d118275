from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from engines.errors import InputError
from jobs import lifecycle
from jobs.curves import charts_of
from jobs.models import Job, Status
from jobs.pages import Page

LOG_LINES_SHOWN = 200


class JobPage(Page):
    template_name = "jobs/job.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        job = get_object_or_404(Job, pk=kwargs["pk"])
        return super().get_context_data(
            title=job.title,
            job=job,
            log=list(job.log.order_by("-pk")[:LOG_LINES_SHOWN])[::-1],
            charts=charts_of(job),
            shard_count=job.shards.count(),
            shards_done=job.shards.filter(status=Status.DONE).count(),
        )

    def post(self, request: HttpRequest, pk: int) -> HttpResponse:
        job = get_object_or_404(Job, pk=pk)
        try:
            if "cancel" in request.POST:
                lifecycle.cancel(job)
            elif "retry" in request.POST:
                lifecycle.retry(job)
        except InputError as error:
            messages.error(request, str(error))
        return redirect(job)
