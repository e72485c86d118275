from functools import partial
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpRequest
from django.shortcuts import get_object_or_404

from annotation.reports.formats.html import body_context
from annotation.reports.saving import REPORT_SUFFIXES
from annotation.reports.views import FORMATS
from corpus.checkpoints import check_web_model
from corpus.downloads import download
from corpus.models import NAME_LENGTH, Checkpoint, Dataset
from generation.expansion.views import PLAIN, RetrievalForm
from jobs.models import Job, Status
from jobs.pages import FormPage, Page, ResearcherView
from training.pages.choices import Choices, grader_choices
from training.readers import evaluating, experiment
from training.readers.arms import KEEP, READINGS
from training.readers.layout import laid_out, save_reader_report
from training.readers.spans import SPANS, TRUST_HELP, start_acceptance
from training.recipes.readers import ENCODER, READER, READERS, TEST_QUESTIONS, TRAIN_QUESTIONS

SQUAD_READER = "distilbert/distilbert-base-cased-distilled-squad"
LISTED = 20


def reports() -> QuerySet[Job]:
    return Job.objects.filter(kind__in=[experiment.KIND, evaluating.KIND], status=Status.DONE).order_by("-pk")


def report_file(pk: int, suffix: str) -> FileResponse:
    job = get_object_or_404(reports(), pk=pk)
    if f".{suffix}" not in REPORT_SUFFIXES:
        raise Http404("There is no such format.")
    return download(f"{job.kind}-{job.pk}.{suffix}", partial(save_reader_report, job))


def _graders() -> Choices:
    return [*grader_choices(), (evaluating.NO_GRADER, "None")]


class ExperimentForm(RetrievalForm):
    test = forms.ModelChoiceField(
        PLAIN.filter(question_count__gt=0), label="Test on", required=False, empty_label="Its held-out articles"
    )
    readers = forms.MultipleChoiceField(
        choices=list(zip(READERS, ("BiDAF", "An encoder", "Reformer"), strict=True)),
        initial=list(READERS),
        widget=forms.CheckboxSelectMultiple,
    )
    train_questions = forms.IntegerField(label="Questions to train on", initial=TRAIN_QUESTIONS, min_value=1)
    test_questions = forms.IntegerField(label="Questions to test on", initial=TEST_QUESTIONS, min_value=1)
    budget = forms.FloatField(
        initial=1,
        help_text=f"{experiment.HELP['budget']} The defaults are for a GPU; on a CPU try 0.07 and 600 questions.",
    )
    encoder = forms.CharField(initial=ENCODER.model)
    reformer = forms.CharField(required=False, help_text=experiment.HELP["reformer"])
    grader = forms.ChoiceField(choices=_graders, help_text=evaluating.HELP["grader"])

    field_order = ["dataset", "test", "readers", "train_questions", "test_questions", "budget"]

    def main_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.field_order]

    def other_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in self.field_order]


class ReportsListed(FormPage):
    template_name = "training/readers/start.html"
    kind = ""

    def get_initial(self) -> dict[str, Any]:
        return {key: self.request.GET[key] for key in ("dataset", "reader") if key in self.request.GET}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        earlier = reports().filter(kind=self.kind).values("pk", "title", "finished_at", "result__summary")
        return super().get_context_data(earlier=earlier[:LISTED], **kwargs)


class ExperimentPage(ReportsListed):
    title = "Experiment with readers"
    form_class = ExperimentForm
    kind = experiment.KIND
    submit_label = "Run the experiment"
    lead = (
        "Train and test each reader on original contexts, and again on expanded ones. The expanded contexts are "
        "read in three ways: cut at the reader's limit, in sliding windows, and pruned to the best paragraphs."
    )

    def submit(self, form: ExperimentForm) -> Job:
        values = form.values()
        for name in filter(None, (values["encoder"], values["reformer"])):
            check_web_model(name)
        return experiment.start_experiment(values)


class EvaluateForm(forms.Form):
    reader = forms.CharField(initial=SQUAD_READER, widget=forms.TextInput({"list": "readers"}))
    dataset = forms.ModelChoiceField(
        Dataset.objects.published().filter(question_count__gt=0, passage_count__gt=0).order_by("-pk"), empty_label=None
    )
    limit = forms.IntegerField(label="Questions", required=False, min_value=1, help_text=evaluating.HELP["limit"])
    spans = forms.CharField(
        label="Keep spans as", required=False, max_length=NAME_LENGTH, help_text=evaluating.HELP["spans"]
    )
    readings = forms.MultipleChoiceField(
        label="Ways of reading",
        required=False,
        choices=[(key, text.capitalize()) for key, text in READINGS.items()],
        widget=forms.CheckboxSelectMultiple,
        help_text=evaluating.HELP["readings"],
    )
    keep = forms.IntegerField(label="Paragraphs to keep", initial=KEEP, min_value=1, help_text=evaluating.HELP["keep"])
    grader = forms.ChoiceField(choices=_graders, help_text=evaluating.HELP["grader"])
    full_precision = forms.BooleanField(required=False, help_text=evaluating.HELP["full_precision"])

    def main_fields(self) -> list[forms.BoundField]:
        return list(self)


class EvaluatePage(ReportsListed):
    title = "Evaluate a reader"
    form_class = EvaluateForm
    kind = evaluating.KIND
    submit_label = "Evaluate"
    lead = "Score a reader trained here, or one from the Hugging Face hub, by exact match, F1 and a grader's verdict."

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        trained = Checkpoint.objects.filter(kind=READER).order_by("-pk").values_list("name", flat=True)
        return super().get_context_data(readers=[*trained, SQUAD_READER], **kwargs)

    def submit(self, form: EvaluateForm) -> Job:
        asked = dict(form.cleaned_data)
        model, dataset = check_web_model(asked.pop("reader")), asked.pop("dataset")
        return evaluating.start_reader_evaluation(model, dataset.name, **asked)


class AcceptForm(forms.Form):
    dataset = forms.ModelChoiceField(
        Dataset.objects.published().filter(generator=SPANS).order_by("-pk"),
        label="Spans",
        empty_label=None,
        help_text="Evaluating a reader on expanded contexts makes such a dataset.",
    )
    name = forms.CharField(label="Name of the new dataset", max_length=NAME_LENGTH)
    trust_grader = forms.BooleanField(label="Trust the grader", required=False, help_text=TRUST_HELP)


class AcceptPage(FormPage):
    title = "Accept spans as labels"
    form_class = AcceptForm
    submit_label = "Accept"
    lead = "Make a copy of the expanded dataset, in which the spans that validators judged correct are answers too."

    def get_initial(self) -> dict[str, Any]:
        return {"dataset": self.request.GET.get("dataset")}

    def submit(self, form: AcceptForm) -> Job:
        asked = form.cleaned_data
        return start_acceptance(asked["dataset"].name, asked["name"], trust_grader=asked["trust_grader"])


class ReportPage(Page):
    template_name = "training/readers/report.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        job = get_object_or_404(reports(), pk=kwargs["pk"])
        spans = Dataset.objects.published().filter(job=job, sample_count__gt=0).first()
        return super().get_context_data(title=job.title, spans=spans, formats=FORMATS, **body_context(laid_out(job)))


class ReportDownload(ResearcherView):
    def get(self, request: HttpRequest, pk: int, suffix: str) -> FileResponse:
        return report_file(pk, suffix)
