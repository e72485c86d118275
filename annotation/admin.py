from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import Truncator
from unfold.admin import ModelAdmin
from unfold.paginator import InfinitePaginator

from annotation import studies
from annotation.models import Item, Judgment, Ruling, Study, Validator
from jobs.admin import ReadOnlyAdmin


@admin.register(Study)
class StudyAdmin(ReadOnlyAdmin):
    list_display = ["name", "state", "kind", "item_count", "judgments", "created_at"]
    list_filter = ["state"]
    search_fields = ["name"]
    list_before_template = "annotation/list_actions.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Study]:
        return Study.objects.published().with_judged().order_by("-pk")

    @admin.display(description="Plan", ordering="plan")
    def kind(self, study: Study) -> str:
        return "Imported" if study.imported else study.get_plan_display()

    @admin.display(description="Judgments")
    def judgments(self, study: Any) -> str:
        return f"{study.judged:,} of {study.planned:,}" + " (simulated)" * bool(study.judged_simulated)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return ModelAdmin.has_add_permission(self, request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return ModelAdmin.has_delete_permission(self, request, obj)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> tuple[Any, Any, Any, Any]:
        """Totals, where Django would list every item. Judgments and rulings keep a study."""
        (study,) = objs
        return [f"{study} (its samples stay in their datasets)"], {"studies": 1}, set(), studies.dependants(study)

    def delete_model(self, request: HttpRequest, study: Study) -> None:
        studies.delete_study(study)

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("study-create")

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect(self.get_object(request, object_id) or "admin:annotation_study_changelist")


@admin.register(Validator)
class ValidatorAdmin(ModelAdmin):
    list_display = ["validator", "taking_part", "created_at"]
    fields = ["name", "simulated", "user"]
    readonly_fields = ["simulated"]
    search_fields = ["name"]
    ordering = ["name"]
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Validator]:
        return super().get_queryset(request).prefetch_related("participations__study")

    @admin.display(ordering="name")
    def validator(self, validator: Validator) -> str:
        return str(validator)

    @admin.display(description="Studies")
    def taking_part(self, validator: Validator) -> str:
        return ", ".join(participant.study.name for participant in validator.participations.all())

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # they are added to a study

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_delete_permission(request, obj) and not (obj and obj.participations.exists())


class LogAdmin(ReadOnlyAdmin):
    """A list that only grows: newest first, and never counted."""

    paginator = InfinitePaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    sortable_by = ()
    ordering = ["-pk"]

    def lookup_allowed(self, lookup: str, value: str, request: Any = None) -> bool:
        """Only the filters on the page. Django would take any column from the address."""
        return lookup == "study" or lookup in {f"{name}__exact" for name in self.list_filter}


class StudyFilter(admin.SimpleListFilter):
    title = parameter_name = "study"
    LARGE = 20_000  # samples

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(str(pk), name) for pk, name in Study.objects.published().order_by("-pk").values_list("pk", "name")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if self.value() is None:
            return queryset
        if self.value() not in dict(self.lookup_choices):
            return queryset.none()
        study = Study.objects.get(pk=str(self.value()))
        if queryset.model is Ruling:
            return queryset.filter(study=study)
        if study.item_count < self.LARGE:
            return queryset.filter(item__study=study)
        # Walk back from the newest judgment until the page is full, not through all of the study's items.
        return queryset.filter(Exists(Item.objects.filter(pk=OuterRef("item"), study=study)))


@admin.register(Judgment)
class JudgmentAdmin(LogAdmin):
    list_display = ["made_at", "validator", "study", "candidate", "said", "note", "standing"]
    list_filter = [StudyFilter, "verdict", "standing", "flagged"]
    list_select_related = ()

    def get_queryset(self, request: HttpRequest) -> QuerySet[Judgment]:
        return super().get_queryset(request).prefetch_related("validator", "item__study", "item__sample")

    def study(self, judgment: Judgment) -> str:
        study = judgment.item.study
        return f"{study} (imported)" if study.imported else str(study)

    @admin.display(description="Verdict")
    def said(self, judgment: Judgment) -> str:
        return "Flagged" if judgment.flagged else judgment.get_verdict_display() or "–"

    def candidate(self, judgment: Judgment) -> str:
        return Truncator(judgment.item.sample.candidate).chars(80)


@admin.register(Ruling)
class RulingAdmin(LogAdmin):
    list_display = ["made_at", "researcher", "study", "sample", "verdict", "note", "in_force"]
    list_filter = [StudyFilter, "in_force"]
    list_select_related = ["researcher", "study", "sample"]
