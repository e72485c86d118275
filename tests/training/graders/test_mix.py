from collections import Counter

from training.graders.answers import Answer, Labelled
from training.recipes.mix import mixed, passes_in

ROWS = [Labelled(Answer(["r"], str(n)), True, name) for name in ("a", "b", "c") for n in range(10)]


def test_a_dataset_is_thinned_or_repeated_evenly():
    epoch = mixed(ROWS, {"mix": "a=0.3, b=2.5"})

    assert Counter(row.dataset for row in epoch) == {"a": 3, "b": 25, "c": 10}
    assert set(Counter(row.answer.candidate for row in epoch if row.dataset == "b").values()) == {2, 3}


def test_the_cap_on_rows_comes_last_and_no_dataset_vanishes():
    epoch = mixed(ROWS, {"mix": "a=0.001, b=2", "rows_per_dataset": 8})
    assert Counter(row.dataset for row in epoch) == {"a": 1, "b": 8, "c": 8}


def test_names_may_have_spaces_and_commas():
    assert passes_in("term 1, essays = .5,generated=2,") == {"term 1, essays": 0.5, "generated": 2}
