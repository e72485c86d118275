from typing import Any

from django import forms

from annotation.reports.columns import HELP
from annotation.reports.precision import DEFAULT_WIDTH, MIN_WIDTH
from annotation.statistics.consensus import DAWID_SKENE, MAJORITY
from corpus.models import Dataset


class DownloadForm(forms.Form):
    width = forms.FloatField(min_value=MIN_WIDTH, max_value=0.99, required=False)
    names = forms.BooleanField(required=False)

    def options(self) -> tuple[float, bool]:
        """A width that makes no sense falls back to the default, beside the form's error."""
        self.is_valid()
        return self.cleaned_data.get("width") or DEFAULT_WIDTH, self.cleaned_data["names"]


class LabelsForm(forms.Form):
    main_fields: tuple[str, ...] = ("file",)

    file = forms.FileField(help_text="CSV, TSV, xlsx, JSON Lines, JSON or Parquet.")
    validators = forms.CharField(
        label="Validators' columns", required=False, help_text="If each validator has a column: its names, with commas."
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, text in HELP.items():
            kind = forms.BooleanField if name == "keep_last" else forms.CharField
            self.fields[name] = kind(required=False, help_text=text)

    def clean_validators(self) -> list[str]:
        return [name.strip() for name in self.cleaned_data["validators"].split(",") if name.strip()]


class AgreementForm(LabelsForm):
    method = forms.ChoiceField(
        label="Consensus",
        choices=[(DAWID_SKENE, "Dawid-Skene where an item has three or more verdicts"), (MAJORITY, "Majority")],
        required=False,
    )


class ImportForm(LabelsForm):
    main_fields = ("file", "name", "datasets")

    name = forms.CharField(label="Name of the new study", max_length=100)
    datasets = forms.ModelMultipleChoiceField(
        Dataset.objects.published().filter(sample_count__gt=0).order_by("-pk"),
        label="Datasets that were judged",
        required=False,
        help_text="Items are found there by text or id. With none chosen, the file's items become a new dataset.",
    )
