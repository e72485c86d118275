"""What the recipes bdg and paraphraser learn from."""

import pytest

from engines.errors import InputError
from engines.paraphrasing import untokenise
from training.start import start_training
from training.writers.examples import Item, hold_out, read_items

ROWS = [("a passage", "why", "the red light", ["blue", "cold", "blue", ""]), ("", "who", "no", ["yes"])]


def test_a_question_gets_its_distinct_candidates_of_one_label_from_every_dataset(dataset):
    dataset("one", "incorrect", ROWS)
    dataset("two", "incorrect", [("a passage", "why", "the red light", ["heat"])])
    dataset("right", "correct", [("a passage", "why", "the red light", ["a red light"])])
    assert read_items(["one", "two", "right"], "incorrect", min_words=2) == [
        Item("a passage", "why", "the red light", "", ["blue", "cold", "heat"])
    ]


def test_test_rows_are_never_read(dataset):
    dataset("mixed", "incorrect", ROWS).samples.filter(candidate="yes").update(split="test")
    assert [item.question for item in read_items(["mixed"], "incorrect")] == ["why"]


@pytest.mark.parametrize(
    ("recipe", "split", "given", "message"),
    [
        ("paraphraser", "", {}, "race has no correct samples. This recipe needs a dataset like PAWS"),
        ("bdg", "test", {}, "race is a test split"),
        ("bdg", "", {"min_words": 4}, "no incorrect samples to answers of 4 or more words"),
    ],
)
def test_unusable_data_is_refused_before_any_job(dataset, recipe, split, given, message):
    dataset("race", "incorrect", ROWS, split)
    with pytest.raises(InputError, match=message):
        start_training(recipe, ["race"], "model", settings=given)


def test_the_sources_validation_split_is_used_when_there_is_one():
    items = [Item("", "", "one", "train"), Item("", "", "two", "validation")]
    assert hold_out(items) == (items[:1], items[1:])


@pytest.mark.parametrize("split", ["", "train", "validation"])
def test_otherwise_whole_passages_are_held_out(split):
    items = [Item(f"passage {n // 3}", f"question {n}", "answer", split) for n in range(300)]
    training, validation = hold_out(items)
    assert (len(training), len(validation)) == (285, 15)
    assert not {item.context for item in training} & {item.context for item in validation}


def test_paws_spacing_is_undone():
    spaced = "He read Mehra 's `` Rang '' ( 2006 ) , did n't he ? It is .5 m , or 50 % ."
    assert untokenise(spaced) == "He read Mehra's \"Rang\" (2006), didn't he? It is .5 m, or 50%."
