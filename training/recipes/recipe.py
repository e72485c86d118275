"""What a recipe is. Its settings are form fields, so the page, the command and the API check them alike."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from engines.errors import InputError


@dataclass(frozen=True)
class Order:
    """What a recipe's function is asked to do."""

    name: str
    data: Sequence[str]
    model: str  # As the user named it.
    base: str  # The local folder of that model.
    settings: Mapping[str, Any]
    output: Path  # An empty folder, which becomes the checkpoint.
    scratch: Path  # For saves to resume from. It is kept between attempts, and deleted at the end.


@dataclass(frozen=True)
class Recipe:
    name: str
    description: str
    kind: str  # Of the checkpoint that it saves.
    model: str  # The starting point, unless the user names another. Blank is from scratch.
    settings: Mapping[str, forms.Field]  # Each with its default as `initial`.
    # Refuses data that it cannot use, cheaply and before any job exists.
    check: Callable[[Sequence[str], Mapping[str, Any]], object]
    # The dotted path of `function(run, order) -> details`, imported only by the worker. The details are stored
    # with the checkpoint: "summary" is a sentence, and "figures" maps labels to values for its page.
    function: str
    takes_snapshots: bool = False

    def clean(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Every setting: the given values, checked, and the defaults of the rest."""
        if unknown := sorted(given.keys() - self.settings.keys()):
            raise InputError(f"The recipe {self.name} has no setting {unknown[0]}. It has {', '.join(self.settings)}.")
        settings = {}
        for key, field in self.settings.items():
            try:
                settings[key] = field.clean(given.get(key, field.initial))
            except ValidationError as error:
                raise InputError(f"{key}: {' '.join(error.messages)}") from None
        return settings


def schedule_fields(*, epochs: float, learning_rate: float, batch_size: int = 16) -> dict[str, forms.Field]:
    """The settings that `engines.training.Schedule.pick` takes from most recipes."""
    return {
        "epochs": forms.FloatField(
            initial=epochs, min_value=0.001, max_value=100, help_text="Passes over the data; 0.5 reads half of it."
        ),
        "learning_rate": forms.FloatField(initial=learning_rate, min_value=1e-9, max_value=1),
        "batch_size": forms.IntegerField(initial=batch_size, min_value=1, max_value=1024),
        "seed": forms.IntegerField(initial=47, min_value=0, max_value=2**32 - 1),
    }
