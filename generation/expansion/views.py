from typing import Any

from django import forms

from corpus.checkpoints import check_web_model
from corpus.models import NAME_LENGTH, Dataset
from generation.expansion.options import HELP, MAX_PARAGRAPHS, RETRIEVERS, Options
from generation.expansion.runs import start_expansion
from generation.expansion.selection import plain_datasets
from jobs.models import Job
from jobs.pages import FormPage

PLAIN = plain_datasets().order_by("-pk")


class RetrievalForm(forms.Form):
    """The fields that an expansion and an experiment share."""

    dataset = forms.ModelChoiceField(PLAIN.filter(question_count__gt=0), empty_label=None)
    corpus = forms.ModelChoiceField(
        PLAIN.filter(passage_count__gt=0), required=False, empty_label="The dataset's own", label="Passages to add from"
    )
    paragraphs = forms.IntegerField(
        label="Paragraphs to add", initial=Options.paragraphs, min_value=1, max_value=MAX_PARAGRAPHS
    )
    retriever = forms.ChoiceField(choices=list(RETRIEVERS.items()))
    model = forms.CharField(label="Retrieval model", required=False, help_text=HELP["model"])
    seed = forms.IntegerField(initial=Options.seed, min_value=0, max_value=2**32 - 1, help_text=HELP["seed"])

    def values(self) -> dict[str, Any]:
        """The cleaned data, with datasets by name, as the command line gives them."""
        if self.cleaned_data["model"]:
            check_web_model(self.cleaned_data["model"])
        return {key: value.name if isinstance(value, Dataset) else value for key, value in self.cleaned_data.items()}


class ExpandForm(RetrievalForm):
    name = forms.CharField(label="Name of the new dataset", max_length=NAME_LENGTH)
    limit = forms.IntegerField(label="Questions", required=False, min_value=1, help_text=HELP["limit"])

    field_order = ["dataset", "name", "corpus", "limit"]


class ExpandPage(FormPage):
    title = "Expand contexts"
    form_class = ExpandForm
    submit_label = "Expand"
    lead = (
        "Pad each question's context with retrieved paragraphs, in shuffled order, to see how readers cope with "
        "text that nobody pruned. Answers keep their places, and their exact matches in the new text become labels."
    )

    def get_initial(self) -> dict[str, Any]:
        return {key: self.request.GET.get(key) for key in ("dataset", "model")}

    def submit(self, form: ExpandForm) -> Job:
        values = form.values()
        return start_expansion(values["dataset"], values["name"], Options.pick(values))
