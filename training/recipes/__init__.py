"""Every recipe, by name. Pages import this, so a recipe's own work lives in a module that is imported late."""

from django import forms

from engines.errors import InputError
from training.graders.profile import STARTER
from training.models import GRADER
from training.recipes.mix import check_mix, validate_mix
from training.recipes.readers import READERS, RETRIEVER
from training.recipes.recipe import Recipe, schedule_fields
from training.snapshots.building import check_data
from training.snapshots.options import THESIS
from training.writers.recipes import BDG, PARAPHRASER

PROCESSES = forms.IntegerField(
    initial=1, min_value=1, max_value=16, help_text="One for each GPU to use. They share out each batch."
)

CONTEXTUAL = Recipe(
    name="contextual",
    description=(
        "A grader that reads the question, the reference, the candidate and the relevant part of the context. "
        "It trains on all the data mixed, and is then calibrated and tested."
    ),
    kind=GRADER,
    model=STARTER,
    settings={
        **schedule_fields(epochs=2, learning_rate=3e-5, batch_size=8),
        "tunes": forms.ChoiceField(
            initial="adapters",
            choices=[("adapters", "Small adapters on the upper layers"), ("layers", "Every layer")],
            help_text="Adapters are quicker. Every layer suits a GPU and tens of thousands of rows.",
        ),
        "mix": forms.CharField(
            initial="",
            required=False,
            max_length=2000,
            validators=[validate_mix],
            help_text="How often an epoch reads each dataset, if not once. For example: essays=0.5, generated=2",
        ),
        "rows_per_dataset": forms.IntegerField(
            initial=0, min_value=0, help_text="Train on at most this many rows of each dataset. 0 takes all."
        ),
        "patience": forms.IntegerField(
            initial=3,
            min_value=0,
            help_text="Stop after this many half epochs without a better score, and keep the best. 0 never stops.",
        ),
        "target_accuracy": forms.FloatField(
            initial=0.9, min_value=0.5, max_value=1, help_text="How often verdicts not marked unsure should be right."
        ),
        "reads": forms.ChoiceField(
            initial="context",
            choices=[
                ("context", "Answers, question and context"),
                ("question", "Answers and question"),
                ("answers", "Answers only"),
            ],
        ),
        "processes": PROCESSES,
    },
    check=check_mix,
    function="training.recipes.contextual.train",
    takes_snapshots=True,
)

THESIS_RECIPE = Recipe(
    name="thesis",
    description=(
        "Baksi's grader: BERT on the reference and the candidate alone, in three stages: MRPC, generated samples, "
        "then PAWS with PAWS-like samples. Every stage is scored on every test set."
    ),
    kind=GRADER,
    model="google-bert/bert-base-uncased",
    settings={
        "budget": forms.FloatField(
            initial=1, min_value=0.001, max_value=10, help_text="The share of the thesis's 5, 6 and 7 epochs to run."
        ),
        **{key: field for key, field in schedule_fields(epochs=1, learning_rate=3e-5).items() if key != "epochs"},
        "processes": PROCESSES,
    },
    check=lambda data, settings: check_data(data, THESIS),
    function="training.recipes.thesis.train",
    takes_snapshots=True,
)

RECIPES = {
    recipe.name: recipe for recipe in (CONTEXTUAL, THESIS_RECIPE, BDG, PARAPHRASER, *READERS.values(), RETRIEVER)
}


def recipe_named(name: str) -> Recipe:
    if name not in RECIPES:
        raise InputError(f"There is no recipe named {name!r}. There are: {', '.join(RECIPES)}.")
    return RECIPES[name]
