from typing import Any

from django import forms
from django.utils.functional import cached_property

from corpus.models import NAME_LENGTH
from jobs.models import Job
from jobs.pages import FormPage
from training.downloads import finished_grading
from training.pages.choices import dataset_choices
from training.review import DEFAULT_LIMIT, start_review


class ReviewForm(forms.Form):
    name = forms.CharField(label="Name of the study", max_length=NAME_LENGTH)
    datasets = forms.MultipleChoiceField(choices=dataset_choices, widget=forms.CheckboxSelectMultiple)
    validators = forms.CharField(widget=forms.Textarea({"rows": 3}), help_text="One name a line.")
    limit = forms.IntegerField(label="Most samples", initial=DEFAULT_LIMIT, min_value=1)
    train = forms.BooleanField(
        required=False, label="Start a fine-tuning when the study closes", help_text="Promoting it is still up to you."
    )


class ReviewPage(FormPage):
    title = "Send doubtful answers to a study"
    form_class = ReviewForm
    lead = (
        "People's time is best spent where the grader is unsure, or disputes a sample's label. "
        "Test rows, and samples that are in a study already, are left out."
    )
    submit_label = "Pick the answers and open the study"

    @cached_property
    def graded(self) -> Job | None:
        """Only an upload: a command's file is its user's own."""
        return finished_grading(self.kwargs["pk"], params__output="") if self.kwargs else None

    def get_form(self, form_class: Any = None) -> ReviewForm:
        form = super().get_form()
        if self.graded:
            del form.fields["datasets"]
        return form

    def submit(self, form: ReviewForm) -> Any:
        asked = form.cleaned_data
        asked["validators"] = [name for name in asked["validators"].splitlines() if name.strip()]
        return start_review(**asked, graded=self.graded)
