"""Their settings. The work is in modules that only a worker imports."""

from django import forms

from training.recipes.recipe import Recipe, schedule_fields
from training.writers.examples import check_distractors, check_paraphrases


def _weight(help_text: str) -> forms.Field:
    return forms.FloatField(initial=0, min_value=0, max_value=10, help_text=f"{help_text} 0 is off, 1 is usual.")


BDG = Recipe(
    name="bdg",
    description="Teaches BERT to write wrong answers, for the generator bdg. Takes RACE, or any incorrect samples.",
    kind="bdg",
    model="google-bert/bert-base-uncased",
    settings={
        **schedule_fields(epochs=3, learning_rate=5e-5),
        "passage_tokens": forms.IntegerField(
            initial=384,
            min_value=0,
            max_value=512,
            help_text="A longer passage is cut to the part nearest the answer. Try 48 on a CPU.",
        ),
        "min_words": forms.IntegerField(
            initial=1, min_value=1, max_value=100, help_text="Leave out questions whose answer is shorter."
        ),
        "parallel_mlm": _weight("Weight of predicting a whole distractor from masks at once."),
        "answer_negative": _weight("Weight of the penalty on the right answer's words."),
    },
    check=check_distractors,
    function="training.writers.bdg.train",
)

PARAPHRASER = Recipe(
    name="paraphraser",
    description="Teaches T5 to reword, for the generator paws-paraphrase. Takes PAWS, or any correct samples.",
    kind="paraphraser",
    model="google/flan-t5-base",
    settings={
        **schedule_fields(epochs=2, learning_rate=3e-4),
        "min_changes": forms.IntegerField(
            initial=3,
            min_value=0,
            max_value=50,
            help_text="Leave out pairs that differ in fewer words. They teach the model to copy.",
        ),
    },
    check=check_paraphrases,
    function="training.writers.paraphraser.train",
)
