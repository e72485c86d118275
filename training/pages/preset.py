from typing import Any

from django import forms

from corpus.models import NAME_LENGTH
from generation.generators import generator_named
from jobs.pages import FormPage
from training.pages.choices import dataset_choices
from training.preset import GENERATORS, start_thesis
from training.recipes import THESIS_RECIPE


class ThesisForm(forms.Form):
    name = forms.CharField(label="Name of the study", max_length=NAME_LENGTH, initial="thesis")
    dataset = forms.ChoiceField(label="Questions", choices=lambda: dataset_choices(with_samples=False))
    limit = forms.IntegerField(label="Most questions", initial=0, min_value=0, help_text="0 takes all.")
    first = forms.CharField(label="First validator")
    second = forms.CharField(label="Second validator")
    pairs = forms.MultipleChoiceField(
        label="Paraphrase pairs",
        required=False,
        choices=dataset_choices,
        widget=forms.CheckboxSelectMultiple,
        help_text="MRPC and PAWS. A dataset with paws in its name goes to the last stage, any other to the first.",
    )
    budget = THESIS_RECIPE.settings["budget"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in GENERATORS:
            hint = generator_named(name).model_help
            self.fields[name] = forms.CharField(label=f"Model for {name}", required=False, help_text=hint)


class ThesisPage(FormPage):
    title = "Follow the thesis"
    form_class = ThesisForm
    lead = (
        "Generates the thesis's three kinds of sample from single-sentence answers of ten words or more, and opens "
        "its Set I/II/III study. Closing the study prunes, splits and trains as the thesis did."
    )
    submit_label = "Generate and open the study"

    def submit(self, form: ThesisForm) -> Any:
        asked = dict(form.cleaned_data)
        validators, models = [asked.pop("first"), asked.pop("second")], {name: asked.pop(name) for name in GENERATORS}
        return start_thesis(**asked, validators=validators, models=models, from_web=True)
