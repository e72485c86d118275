"""The recipes' settings. The readers' defaults are Juhl and Feng's, where their paper gives one."""

from collections.abc import Sequence

from django import forms

from corpus.models import Dataset
from engines.errors import InputError
from generation.expansion.options import RERANKER
from training.readers.examples import check_questions
from training.recipes.recipe import Recipe, schedule_fields

READER = "reader"
TRAIN_QUESTIONS, TEST_QUESTIONS = 7200, 1500


def _reader(
    name: str, description: str, model: str, *, dropout: float, weight_decay: float, **fields: forms.Field
) -> Recipe:
    settings = {
        **fields,
        "dropout": forms.FloatField(initial=dropout, min_value=0, max_value=0.9),
        "weight_decay": forms.FloatField(initial=weight_decay, min_value=0, max_value=1),
        "train_questions": forms.IntegerField(initial=TRAIN_QUESTIONS, min_value=1, help_text="At most."),
        "validation_questions": forms.IntegerField(
            initial=TEST_QUESTIONS, min_value=1, help_text="At most. They come from articles that are held out."
        ),
        "reading": forms.ChoiceField(
            label="Long contexts",
            initial="windows",
            choices=[("windows", "Read in sliding windows"), ("truncated", "Cut at the model's limit")],
        ),
        "patience": forms.IntegerField(
            initial=3,
            min_value=0,
            help_text="Stop after this many epochs without a better validation F1, and keep the best. 0 never stops.",
        ),
    }
    return Recipe(name, description, READER, model, settings, check_questions, "training.readers.training.train")


BIDAF = _reader(
    "bidaf",
    "A reader: BiDAF, from scratch. Takes questions whose answers are spans of their contexts.",
    "",
    dropout=0.2,
    weight_decay=0,
    **schedule_fields(epochs=25, learning_rate=0.5),
    hidden_size=forms.IntegerField(initial=100, min_value=2, max_value=1024),
    vectors=forms.FileField(
        required=False, help_text="Word vectors in GloVe's text format. Without, it learns its own."
    ),
)
ENCODER = _reader(
    "reader",
    "A reader: DistilBERT or any other encoder. Takes questions whose answers are spans of their contexts.",
    "distilbert/distilbert-base-uncased",
    dropout=0.01,
    weight_decay=0.01,
    **schedule_fields(epochs=15, learning_rate=5e-5, batch_size=8),
)
REFORMER = _reader(
    "reformer",
    "A reader: Reformer, with LSH attention and reversible layers. From scratch, unless you name a model.",
    "",
    dropout=0.6,
    weight_decay=1e-4,
    **schedule_fields(epochs=15, learning_rate=5e-5, batch_size=8),
)
READERS = {recipe.name: recipe for recipe in (BIDAF, ENCODER, REFORMER)}


def check_passages(names: Sequence[str], _settings: object = None) -> list[Dataset]:
    datasets = [Dataset.objects.named(name) for name in dict.fromkeys(names)]
    if not any(one.passage_count for one in datasets) or not any(one.question_count for one in datasets):
        raise InputError("A retriever trains on questions and passages. Name a dataset of each, or one that has both.")
    return datasets


RETRIEVER = Recipe(
    name="retriever",
    description=(
        "The graph recurrent retriever, for expanding contexts. Takes passages, and questions that have "
        "gold_titles or a context."
    ),
    kind="retriever",
    model=RERANKER,
    settings={
        **schedule_fields(epochs=2, learning_rate=3e-5, batch_size=2),
        "train_questions": forms.IntegerField(initial=TRAIN_QUESTIONS, min_value=1, help_text="At most."),
    },
    check=check_passages,
    function="training.readers.retriever.train",
)
