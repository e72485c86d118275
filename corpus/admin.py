from typing import Any

from django.contrib import admin
from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import redirect
from unfold.decorators import action

from corpus.models import Dataset
from corpus.views import DatasetPage
from jobs.admin import ReadOnlyAdmin


@admin.register(Dataset)
class DatasetAdmin(ReadOnlyAdmin):
    list_display = ["name", "source", "passages_held", "questions_held", "samples_held", "created_at"]
    search_fields = ["name"]
    actions_list = ["load"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Dataset]:
        return Dataset.objects.published().select_related("parent").order_by("-pk")

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        if not (dataset := self.get_object(request, object_id)):
            raise Http404
        return DatasetPage.as_view()(request, pk=dataset.pk)

    @action(description="Load data", icon="upload")
    def load(self, request: HttpRequest) -> Any:
        return redirect("dataset-load")

    @admin.display(description="Source")
    def source(self, dataset: Dataset) -> str:
        return f"{dataset.generator} on {dataset.parent}" if dataset.parent else dataset.settings.get("source", "")

    @admin.display(description="Passages", ordering="passage_count")
    def passages_held(self, dataset: Dataset) -> str:
        return intcomma(dataset.passage_count)

    @admin.display(description="Questions", ordering="question_count")
    def questions_held(self, dataset: Dataset) -> str:
        return intcomma(dataset.question_count)

    @admin.display(description="Samples", ordering="sample_count")
    def samples_held(self, dataset: Dataset) -> str:
        return intcomma(dataset.sample_count)
