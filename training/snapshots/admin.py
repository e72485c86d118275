from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from unfold.decorators import action

from jobs.admin import ReadOnlyAdmin
from training.models.snapshots import Snapshot


@admin.register(Snapshot)
class SnapshotAdmin(ReadOnlyAdmin):
    list_display = ["name", "split", "sizes", "labels", "created_at"]
    search_fields = ["name"]
    actions_list = ["create"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Snapshot]:
        return Snapshot.objects.published()

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect(self.get_object(request, object_id) or "admin:training_snapshot_changelist")

    @admin.display(description="Labelled by people")
    def labels(self, snapshot: Snapshot) -> str:
        human = sum(side["human"] for side in snapshot.summary["sides"].values())
        return f"{human:,}" + (" (some others are simulated)" if snapshot.summary["simulated"] else "")

    @admin.display(description="Train / test / validation")
    def sizes(self, snapshot: Snapshot) -> str:
        return f"{snapshot.train_count:,} / {snapshot.test_count:,} / {snapshot.validation_count:,}"

    @action(description="New snapshot", icon="add")
    def create(self, request: HttpRequest) -> HttpResponse:
        return redirect("snapshot-create")
