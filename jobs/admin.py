from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from unfold.admin import ModelAdmin

from jobs.models import Job


class ReadOnlyAdmin(ModelAdmin):
    """A list of things that jobs and functions make, and no form edits."""

    actions = None
    # Unfold's defaults have no annotations, so they would be typed as always empty.
    actions_list: Any
    list_before_template: Any

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Job)
class JobAdmin(ReadOnlyAdmin):
    list_display = ["title", "id", "standing", "created_at"]
    list_filter = ["status"]
    search_fields = ["title"]
    ordering = ["-pk"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        return Job.objects.top_level().defer("params", "state", "result").order_by("-pk")

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        job = self.get_object(request, object_id)
        return redirect(job or "admin:jobs_job_changelist")

    @admin.display(description="Status")
    def standing(self, job: Job) -> str:
        return render_to_string("jobs/status.html", {"job": job})
