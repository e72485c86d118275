from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from jobs.admin import ReadOnlyAdmin
from training.models.snapshots import Snapshot


@admin.register(Snapshot)
class SnapshotAdmin(ReadOnlyAdmin):
    list_display = ["name", "split", "train_count", "test_count", "validation_count", "labels", "created_at"]
    search_fields = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Snapshot]:
        return Snapshot.objects.published()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("training.add_snapshot")

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("snapshot-create")

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect(self.get_object(request, object_id) or "admin:training_snapshot_changelist")

    @admin.display(description="Labelled by people")
    def labels(self, snapshot: Snapshot) -> str:
        human = sum(side["human"] for side in snapshot.summary["sides"].values())
        return f"{human:,}" + (" (some others are simulated)" if snapshot.summary["simulated"] else "")
