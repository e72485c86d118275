from typing import Any

from django import forms

from annotation.curation.pruning import RULES
from corpus.models import NAME_LENGTH, Dataset
from training.models.snapshots import Split
from training.snapshots.options import Options

DEFAULT = Options()


class DatasetsField(forms.ModelMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def __init__(self, **options: Any) -> None:
        super().__init__(Dataset.objects.published().filter(sample_count__gt=0).order_by("-pk"), **options)

    def label_from_instance(self, dataset: Any) -> str:
        return f"{dataset.name} ({dataset.sample_count:,} samples, {dataset.generator or 'imported'})"


class SnapshotForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH)
    datasets = DatasetsField(error_messages={"required": "Choose at least one dataset."})
    pruning = forms.ChoiceField(
        label="Generated samples that nobody judged",
        choices=RULES.items(),
        initial=DEFAULT.pruning,
        widget=forms.RadioSelect,
        help_text="Imported labels and test rows are never pruned, and nothing is pruned without judgments.",
    )
    split = forms.ChoiceField(
        label="Test on",
        choices=[
            (Split.QUESTIONS, "New questions"),
            (Split.ANSWERS, "New answers to known questions (the thesis's split)"),
        ],
        initial=DEFAULT.split,
        widget=forms.RadioSelect,
        help_text="Samples keep their side for good: once trained on, a question is never new again.",
    )

    test = DatasetsField(
        label="Test on these datasets", required=False, help_text="If any are chosen, the test share goes to training."
    )
    test_share = forms.IntegerField(label="Test share (%)", min_value=1, max_value=98, initial=DEFAULT.shares[1])
    validation_share = forms.IntegerField(
        label="Validation share (%)", min_value=1, max_value=98, initial=DEFAULT.shares[2]
    )
    consensus = forms.ChoiceField(
        label="Disputes among three or more validators",
        choices=[("dawid-skene", "Weigh validators by reliability (Dawid-Skene)"), ("majority", "Majority")],
        initial=DEFAULT.consensus,
    )
    error_percent = forms.FloatField(
        label="Thesis's rule: share to drop (%)", required=False, help_text="Empty: the error that validators found."
    )
    min_words = forms.IntegerField(
        label="Thesis's rule: shortest reference to drop (words)",
        required=False,
        help_text="Empty: 25 for distractors, 22 for PAWS-like samples, and other positives are left alone.",
    )
    seed = forms.IntegerField(initial=DEFAULT.seed)

    def basic(self) -> list[forms.BoundField]:
        return list(self)[:4]

    def advanced(self) -> list[forms.BoundField]:
        return list(self)[4:]

    def advanced_in_use(self) -> bool:
        return self.is_bound and any(field.errors or field.name in self.changed_data for field in self.advanced())

    def request(self) -> tuple[str, list[str], Options]:
        """The snapshot's name, its datasets' names and its options."""
        data = self.cleaned_data
        test, validation = data["test_share"], data["validation_share"]
        shares = (100 - test - validation, test, validation)
        options = Options.pick({**data, "shares": shares, "test": [dataset.name for dataset in data["test"]]})
        return data["name"], [dataset.name for dataset in data["datasets"]], options

    @staticmethod
    def data_from(params: dict[str, Any]) -> dict[str, Any]:
        """The inverse of `request`, from a job's parameters."""
        datasets = Dataset.objects.published().values_list("pk", flat=True)
        return {
            **params,
            **{field: list(datasets.filter(name__in=params[field])) for field in ("datasets", "test")},
            "test_share": params["shares"][1],
            "validation_share": params["shares"][2],
        }
