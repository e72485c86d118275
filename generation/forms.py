"""The form of a run, built from the generators' settings."""

from typing import Any

from django import forms

from corpus.models import NAME_LENGTH, Dataset
from generation.generators import GENERATORS
from generation.interface import Generator, Setting
from generation.options import SCREENING, SELECTION


def field_for(setting: Setting) -> forms.Field:
    """The field only collects a value; `Setting.clean` judges it."""
    shared: dict[str, Any] = {
        "label": setting.name.replace("_", " ").capitalize(),
        "help_text": setting.help,
        "initial": setting.default,
        "required": False,
    }
    if setting.choices and not setting.several:
        return forms.ChoiceField(choices=[(choice, choice) for choice in setting.choices], **shared)
    if isinstance(setting.default, str):
        return forms.CharField(**shared)
    return forms.IntegerField(**shared) if isinstance(setting.default, int) else forms.FloatField(**shared)


def _own(generator: type[Generator], name: str) -> str:
    return f"{generator.name}.{name}"


class GenerateForm(forms.Form):
    """Holds the fields of every generator. The page shows those of the chosen one, and only they are used."""

    dataset = forms.ModelChoiceField(
        Dataset.objects.published().filter(question_count__gt=0).order_by("generator", "-pk"), empty_label=None
    )
    generator = forms.ChoiceField(choices=[(name, name) for name in GENERATORS], initial=next(iter(GENERATORS)))
    name = forms.CharField(
        label="Name of the new dataset",
        max_length=NAME_LENGTH,
        required=False,
        help_text="Blank for the dataset's name followed by the generator's.",
    )

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields.update({setting.name: field_for(setting) for setting in (*SELECTION, *SCREENING)})
        for generator in GENERATORS.values():
            self.fields[_own(generator, "model")] = forms.CharField(
                label="Model", initial=generator.default_model, help_text=generator.model_help, required=False
            )
            self.fields.update({_own(generator, setting.name): field_for(setting) for setting in generator.settings})

    @staticmethod
    def initial_from(params: dict[str, Any]) -> dict[str, Any]:
        """The values that started a job."""
        options = params["options"]
        generator = GENERATORS[options["generator"]]
        values = {**options["values"], "model": options["model"] or generator.default_model}
        # Left at 0, these follow the generator if the user now chooses another.
        values |= {name: 0 for name in ("per_question", "threshold") if values[name] == getattr(generator, name)}
        own = {_own(generator, name): value for name, value in values.items()}
        return {"dataset": params["dataset"], "name": params["name"], "generator": generator.name, **values, **own}

    def generators(self) -> list[tuple[type[Generator], list[forms.BoundField]]]:
        return [
            (generator, [field for field in self if field.name.startswith(_own(generator, ""))])
            for generator in GENERATORS.values()
        ]

    def selection_fields(self) -> list[forms.BoundField]:
        return [self[setting.name] for setting in SELECTION]

    def screening_fields(self) -> list[forms.BoundField]:
        return [self[setting.name] for setting in SCREENING]

    def arguments(self) -> dict[str, Any]:
        """For `start_generation` and `start_preview`."""
        prefix = _own(GENERATORS[self.cleaned_data["generator"]], "")
        own = {name.removeprefix(prefix): value for name, value in self.cleaned_data.items()}
        return {name: value for name, value in own.items() if "." not in name}
