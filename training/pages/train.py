from copy import deepcopy
from typing import Any

from django import forms
from django.http import Http404, HttpRequest
from django.utils.functional import cached_property

from corpus.models import NAME_LENGTH, Dataset
from engines.errors import InputError
from jobs.pages import FormPage
from training.models import Snapshot
from training.pages.choices import dataset_choices, snapshot_choices
from training.recipes import CONTEXTUAL, RECIPES
from training.recipes.estimate import estimate
from training.recipes.recipe import Recipe
from training.registry import check_web_start
from training.snapshots.building import PREFIX
from training.snapshots.views import number
from training.start import free_name, start_training


class TrainForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH)
    snapshot = forms.ChoiceField(required=False)
    datasets = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)
    model = forms.CharField(
        required=False, label="Start from", help_text="A model trained here, or a name on the Hugging Face hub."
    )

    def __init__(self, recipe: Recipe, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.recipe = recipe
        self.fields.update(deepcopy(dict(recipe.settings)))
        self.fields["datasets"].choices = dataset_choices(with_samples=recipe.takes_snapshots)  # type: ignore[attr-defined]
        if recipe.takes_snapshots and (snapshots := snapshot_choices()):
            self.fields["snapshot"].choices = [*snapshots, ("", "A new one, of the datasets ticked below")]  # type: ignore[attr-defined]
        else:
            del self.fields["snapshot"]

    def data_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("name", "snapshot", "datasets") if name in self.fields]

    def setting_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("model", *self.recipe.settings)]

    def has_setting_errors(self) -> bool:
        return any(field.errors for field in self.setting_fields())

    def clean(self) -> None:
        if self.cleaned_data.get("snapshot"):
            self.cleaned_data["datasets"] = []  # They are hidden while a snapshot is chosen.
        elif not self.cleaned_data.get("datasets"):
            self.add_error("datasets", "Choose what to train on.")

    def estimate(self) -> dict[str, Any] | None:
        """As the form stands."""
        if not self.recipe.takes_snapshots:
            return None
        try:
            settings = self.recipe.clean({key: self[key].value() for key in self.recipe.settings})
        except InputError:
            return None
        chosen = self["snapshot"].value() if "snapshot" in self.fields else ""
        snapshot = Snapshot.objects.published().filter(name=(chosen or "").removeprefix(PREFIX)).first()
        datasets = Dataset.objects.published().filter(name__in=self["datasets"].value() or [])
        model = self["model"].value() or self.recipe.model
        return estimate(self.recipe.name, model, settings, snapshot, list(datasets))


class TrainPage(FormPage):
    title = "Train a model"
    template_name = "training/train.html"
    submit_label = "Start training"

    @cached_property
    def recipe(self) -> Recipe:
        if recipe := RECIPES.get(self.request.GET.get("recipe", CONTEXTUAL.name)):
            return recipe
        raise Http404

    def get_form(self, form_class: Any = None) -> TrainForm:
        return TrainForm(self.recipe, **self.get_form_kwargs())

    def get_initial(self) -> dict[str, Any]:
        query, snapshots = self.request.GET, Snapshot.objects.published()
        datasets = Dataset.objects.filter(pk__in=map(number, query.getlist("dataset"))).values_list("name", flat=True)
        snapshot = snapshots.filter(pk=number(query.get("snapshot", ""))).first() or (
            None if datasets else snapshots.first()
        )
        return {
            "name": free_name(self.recipe.kind),
            "snapshot": PREFIX + snapshot.name if snapshot else "",
            "datasets": list(datasets),
            "model": query.get("model") or self.recipe.model,
        }

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(recipes=RECIPES, **kwargs)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        return self.get(request) if "estimate" in request.POST else super().post(request, *args, **kwargs)

    def submit(self, form: TrainForm) -> Any:
        asked = form.cleaned_data
        return start_training(
            self.recipe.name,
            asked["datasets"] or [asked["snapshot"]],
            asked["name"],
            model=check_web_start(asked["model"]),
            settings={key: asked[key] for key in self.recipe.settings},
        )
