from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from corpus.models import Checkpoint
from engines.errors import InputError
from jobs.curves import charts_of
from jobs.pages import FormPage, Page, ResearcherView
from training import registry
from training.downloads import model_download
from training.evaluation.running import start_evaluation
from training.evaluation.wording import METRICS
from training.graders.profile import STARTER
from training.models import GRADER, Evaluation, Promotion, Snapshot
from training.pages.choices import dataset_choices, grader_choices, snapshot_choices

MISTAKES_A_PAGE = 20


class ModelsPage(Page):
    title = "Models"
    template_name = "training/models.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            serving=registry.serving(),
            serving_described=registry.described(registry.serving()),
            promotion=Promotion.objects.current(),
            checkpoints=Checkpoint.objects.order_by("-pk"),
            evaluations=Evaluation.objects.defer("report").order_by("-pk")[:20],
        )


class Promote(ResearcherView):
    def post(self, request: HttpRequest) -> HttpResponse:
        try:
            if "grader" in request.POST:
                registry.promote(request.POST["grader"], request.user)
            elif str(getattr(Promotion.objects.current(), "pk", "")) == request.POST.get("undo"):  # Not a second click.
                registry.roll_back()
            messages.success(request, f"The serving grader is {registry.described(registry.serving())}.")
        except InputError as error:
            messages.error(request, str(error))
        return redirect("grade" if "grader" in request.POST else "models")


class ModelPage(Page):
    template_name = "training/model.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        checkpoint = get_object_or_404(Checkpoint, pk=kwargs["pk"])
        evaluations = checkpoint.evaluations.order_by("pk")
        return super().get_context_data(
            title=f"{checkpoint.kind.capitalize()} {checkpoint.name}",
            checkpoint=checkpoint,
            details=checkpoint.details,
            is_grader=checkpoint.kind == GRADER,
            serving=registry.serving(),
            test=evaluations.first(),
            evaluations=evaluations.defer("report")[1:],
            snapshot=Snapshot.objects.filter(pk=checkpoint.details.get("snapshot")).first(),
            charts=charts_of(checkpoint.job) if checkpoint.job else [],
            metrics=METRICS,
        )


class ModelDownload(ResearcherView):
    def get(self, request: HttpRequest, pk: int) -> FileResponse:
        return model_download(get_object_or_404(Checkpoint, pk=pk))


class EvaluateForm(forms.Form):
    model = forms.ChoiceField(label="Grader", choices=grader_choices)
    against = forms.ChoiceField(label="Compare with", choices=grader_choices, initial=STARTER)
    rows = forms.ChoiceField(
        label="On",
        choices=lambda: [("Datasets", dataset_choices()), ("The test rows of a snapshot", snapshot_choices())],
    )


class EvaluatePage(FormPage):
    title = "Evaluate a grader"
    form_class = EvaluateForm
    lead = "Score two graders on the same labelled rows, beside word overlap and the majority class."
    submit_label = "Evaluate"

    def get_initial(self) -> dict[str, Any]:
        return {"model": self.request.GET.get("model")}

    def submit(self, form: EvaluateForm) -> Any:
        asked = form.cleaned_data
        return start_evaluation(asked["model"], asked["rows"], [asked["against"]])


class EvaluationPage(Page):
    template_name = "training/evaluation.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        evaluation = get_object_or_404(Evaluation, pk=kwargs["pk"])
        return super().get_context_data(
            title=str(evaluation),
            evaluation=evaluation,
            checkpoint=evaluation.checkpoint,
            report=evaluation.report,
            serving=registry.serving(),
            metrics=METRICS,
            mistakes=Paginator(evaluation.report["mistakes"], MISTAKES_A_PAGE).get_page(self.request.GET.get("page")),
        )
