from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse

from corpus.models import NAME_LENGTH, Dataset
from generation.forms import GenerateForm
from generation.funnel import describe
from generation.interface import Proposal
from generation.runs import PREVIEW, start_generation, start_preview
from generation.selection import task_for
from jobs.models import Job
from jobs.pages import FormPage, Page

SAMPLES_SHOWN = 10


class GeneratePage(FormPage):
    title = "Generate samples"
    template_name = "generation/generate.html"
    form_class = GenerateForm

    def preview(self) -> Job | None:
        pk = self.request.GET.get("preview", "")
        return Job.objects.filter(kind=PREVIEW, pk=pk[:18]).first() if pk.isdecimal() else None

    def get_initial(self) -> dict[str, Any]:
        if preview := self.preview():
            return GenerateForm.initial_from(preview.params)
        return {key: self.request.GET[key] for key in ("dataset", "generator") if key in self.request.GET}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(job=self.preview(), **kwargs)

    def submit(self, form: GenerateForm) -> Any:
        arguments = form.arguments()
        if "preview" in self.request.POST:
            return f"{reverse('generate')}?preview={start_preview(**arguments, from_web=True).pk}"
        suffix = f"-{arguments['generator']}"
        name = arguments.pop("name") or arguments["dataset"].name[: NAME_LENGTH - len(suffix)] + suffix
        return start_generation(**arguments, name=name, from_web=True)


class FunnelPage(Page):
    template_name = "generation/funnel.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        dataset = get_object_or_404(Dataset.objects.published(), pk=kwargs["pk"])
        if "funnel" not in dataset.summary:
            raise Http404("This dataset was not generated.")
        samples = [
            describe(
                task_for(sample.question, dataset.settings), Proposal(sample.candidate, sample.method), sample.score
            )
            for sample in dataset.samples.select_related("question__passage").order_by("pk")[:SAMPLES_SHOWN]
        ]
        return super().get_context_data(
            title=f"Screening of {dataset.name}",
            dataset=dataset,
            funnel=dataset.summary["funnel"],
            samples=samples,
            methods=sorted(dataset.summary["funnel"]["methods"].items(), key=lambda method: -method[1]),
            recorded={key.replace("_", " "): value for key, value in dataset.settings.items() if key != "models"},
        )
