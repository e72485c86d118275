from pathlib import Path
from typing import Any

from django import forms

from annotation.reports.columns import HELP, ROLES, Columns
from annotation.reports.precision import DEFAULT_WIDTH, MIN_WIDTH
from annotation.reports.preview import preview_labels
from annotation.statistics.consensus import DAWID_SKENE, MAJORITY
from corpus.forms import UploadForm, column_select, sheet_select
from corpus.models import NAME_LENGTH, Dataset


def method_field() -> forms.ChoiceField:
    choices = [(DAWID_SKENE, "Dawid-Skene where a sample has three or more verdicts"), (MAJORITY, "Majority")]
    return forms.ChoiceField(label="Consensus", choices=choices, required=False)


class DownloadForm(forms.Form):
    width = forms.FloatField(min_value=MIN_WIDTH, max_value=0.99, required=False)
    names = forms.BooleanField(required=False)
    method = method_field()

    def options(self) -> dict[str, Any]:
        """A value that makes no sense falls back to the default, beside the form's error."""
        self.is_valid()
        defaults = {"width": DEFAULT_WIDTH, "names": False, "method": DAWID_SKENE}
        return {name: self.cleaned_data.get(name) or default for name, default in defaults.items()}


class NamesField(forms.MultipleChoiceField):
    """The names are checked against the file, when it is read."""

    widget = forms.CheckboxSelectMultiple

    def valid_value(self, value: str) -> bool:
        return True


class LabelsForm(UploadForm):
    own_fields: tuple[str, ...] = ()

    validators = NamesField(
        label="Validators' columns",
        required=False,
        help_text="Where each validator has a column. With none ticked, they are found by their labels.",
    )
    keep_last = forms.BooleanField(label=HELP["keep_last"], required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in (*ROLES, "sheet"):  # These become lists to choose from once the file is read.
            self.fields[name] = forms.CharField(required=False, label=name.split("_")[0].title())

    def examine(self, path: Path) -> None:
        self.columns = Columns.from_options(self.cleaned_data)
        self.preview = preview_labels(path, self.columns)
        if table := self.preview.table:
            for name, role in ROLES.items():
                self.fields[name].widget = column_select(table, role, bool(self.columns.chosen[role]))
            if len(table.sheets) > 1:
                self.fields["sheet"].widget = sheet_select(table)
            self.fields["validators"].widget.choices = [(name, name) for name in table.header]

    def column_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in (*ROLES, "sheet") if self[name].widget_type == "select"]


class AgreementForm(LabelsForm):
    own_fields = ("method",)

    method = method_field()


class ImportForm(LabelsForm):
    own_fields = ("name", "datasets")

    name = forms.CharField(label="Name of the new study", max_length=NAME_LENGTH, required=False)
    datasets = forms.ModelMultipleChoiceField(
        Dataset.objects.published().filter(sample_count__gt=0).order_by("-pk"),
        label="Datasets that were judged",
        required=False,
        help_text="Items are found there by text or id. With none chosen, the file's items become a new dataset.",
        widget=forms.CheckboxSelectMultiple,
    )

    def examine(self, path: Path) -> None:
        super().examine(path)
        if self.cleaned_data.get("name") == "":
            self.fill("name", Path(path.name.removesuffix(".gz")).stem)
