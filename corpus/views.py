"""The admin's pages for datasets."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from corpus.browsing import browse
from corpus.deletion import dependents, obstacle, start_deletion
from corpus.exporting import EXPORT_FORMATS, download_dataset
from corpus.forms import LoadForm
from corpus.loading import start_load
from corpus.models import Dataset, Label
from corpus.searching import SEARCHED, prepare
from engines.errors import InputError
from jobs.models import Job
from jobs.pages import FormPage, Page, ResearcherView

SHOWN_APART = ("skipped", "repaired", "notes", "funnel")


def published_dataset(pk: int) -> Dataset:
    return get_object_or_404(Dataset.objects.published(), pk=pk)


class LoadPage(FormPage):
    title = "Load data"
    template_name = "corpus/load.html"
    form_class = LoadForm

    def submit(self, form: LoadForm) -> Job:
        data = form.cleaned_data
        return start_load(
            form.path or data["hub"],
            data["name"],
            column_map=form.column_map,
            split=data["split"],
            skip_bad_rows=data["skip_bad_rows"],
            credit=data["credit"],
        )


class BrowseForm(forms.Form):
    show = forms.ChoiceField(required=False, choices=[(kind, kind) for kind in SEARCHED])
    search = forms.CharField(required=False, max_length=200)
    label = forms.ChoiceField(required=False, choices=[("", "Any label"), *Label.choices, ("none", "No label")])
    after = forms.IntegerField(required=False, min_value=0)
    before = forms.IntegerField(required=False, min_value=0)


class DatasetPage(Page):
    template_name = "corpus/dataset.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        dataset = published_dataset(self.kwargs["pk"])
        counts = {
            "samples": dataset.sample_count,
            "questions": dataset.question_count,
            "passages": dataset.passage_count,
        }
        tabs = {kind: count for kind, count in counts.items() if count}
        form = BrowseForm(self.request.GET)
        form.is_valid()  # A field that makes no sense is ignored.
        query = dict(form.cleaned_data)
        kind = query.pop("show", "") or next(iter(tabs), "samples")
        prepare(dataset, kind, counts[kind])
        return super().get_context_data(
            title=f"Dataset {dataset.name}",
            dataset=dataset,
            tabs=tabs,
            kind=kind,
            form=form,
            row_page=browse(dataset, kind, **query),
            formats=EXPORT_FORMATS,
            made_from_it=_described(dependents(dataset)),
            settings=_facts(dataset.settings),
            outcome=_facts({key: value for key, value in dataset.summary.items() if key not in SHOWN_APART}),
        )


class ExportView(ResearcherView):
    def get(self, request: HttpRequest, pk: int) -> HttpResponseBase:
        dataset = published_dataset(pk)
        try:
            return download_dataset(dataset, request.GET.get("format", "csv"))
        except InputError as error:
            messages.error(request, str(error))
            return redirect(dataset)


class DeletePage(FormPage):
    template_name = "corpus/delete.html"
    form_class = forms.Form

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        dataset = published_dataset(self.kwargs["pk"])
        return super().get_context_data(
            title=f"Delete {dataset.name}",
            dataset=dataset,
            obstacle=obstacle(dataset),
            made_from_it=_described(dependents(dataset)),
            **kwargs,
        )

    def submit(self, form: forms.Form) -> Job:
        return start_deletion(published_dataset(self.kwargs["pk"]))


def _described(things: list[Any]) -> list[tuple[str, Any]]:
    return [(thing._meta.verbose_name, thing) for thing in things]


def _facts(values: dict[str, Any], prefix: str = "") -> list[tuple[str, str]]:
    """Flatten settings or counts, whichever job wrote them, into rows of a name and a value."""
    facts = []
    for key, value in values.items():
        name = prefix + key.replace("_", " ")
        if isinstance(value, dict):
            facts += _facts(value, f"{name}: ")
        elif value not in (None, "", []):
            facts.append((name, _shown(value)))
    return facts


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return " ".join(_shown(part) for _, part in sorted(value.items()))
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.4g}" if isinstance(value, float) else str(value)
