from typing import Any

from django import forms
from django.http import FileResponse, HttpRequest

from corpus.forms import ColumnMapForm
from corpus.models import Checkpoint
from jobs.pages import FormPage, Page, ResearcherView
from training.downloads import finished_grading, sheet_download
from training.graders.answers import Answer
from training.grading import grade
from training.models import GRADER, Promotion
from training.pages.choices import grader_choices
from training.sheets import start_grading


def text(rows: int, **options: Any) -> forms.CharField:
    return forms.CharField(widget=forms.Textarea({"rows": rows}), **options)


class TryForm(forms.Form):
    question = text(2, required=False)
    reference = text(2, label="Reference answer")
    other_references = text(2, required=False, help_text="One a line. Agreeing with any one reference is enough.")
    context = text(4, required=False, help_text="The passage that the question is about.")
    candidate = text(3, required=False, label="Candidate answer")
    model = forms.ChoiceField(label="Grader", choices=grader_choices)


class SheetForm(ColumnMapForm):
    labels = False
    model = forms.ChoiceField(label="Grader", choices=grader_choices)


class GradingPage(FormPage):
    def get_initial(self) -> dict[str, Any]:
        return {"model": self.request.GET.get("model")}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        latest = Checkpoint.objects.filter(kind=GRADER).last()
        never_served = latest and not Promotion.objects.filter(checkpoint=latest).exists()
        return super().get_context_data(waiting=latest if never_served else None, **kwargs)


class TryPage(GradingPage):
    title = "Grade an answer"
    template_name = "training/try.html"
    form_class = TryForm

    def submit(self, form: TryForm) -> Any:
        asked = form.cleaned_data
        references = [asked["reference"], *filter(None, map(str.strip, asked["other_references"].splitlines()))]
        grading = grade([Answer(references, asked["candidate"], asked["question"], asked["context"])], asked["model"])
        return self.render_to_response(self.get_context_data(form=form, grading=grading, grade=grading.grades[0]))


class SheetPage(GradingPage):
    title = "Grade a spreadsheet"
    template_name = "training/sheet.html"
    form_class = SheetForm

    def submit(self, form: Any) -> Any:
        return start_grading(form.path, model=form.cleaned_data["model"], column_map=form.column_map)


class GradedPage(Page):
    template_name = "training/graded.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        job = finished_grading(kwargs["pk"])
        return super().get_context_data(title=job.title, job=job, result=job.result)


class GradedDownload(ResearcherView):
    def get(self, request: HttpRequest, pk: int) -> FileResponse:
        return sheet_download(pk)
