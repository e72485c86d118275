import random

import pytest

from annotation.statistics.lengths import by_length, length_threshold


def lengths(rng, count=500):
    return [10 + int(rng.expovariate(1 / 7)) for _ in range(count)]


@pytest.mark.parametrize(("errors", "above"), [(7, 27), (18, 25), (22, 22)])
def test_errors_as_few_as_the_thesis_had_show_where_they_start(errors, above):
    rng = random.Random(above)
    outcomes = [(words, False, at) for at, words in enumerate(lengths(rng, 500 - errors))]
    outcomes += [(above + 1 + at % 9, True, -at - 1) for at in range(errors)]
    found = length_threshold(outcomes)
    assert (found["words"], found["above"]["errors"], found["below"]["errors"]) == (above, errors, 0)


@pytest.mark.parametrize("answers", [1, 5])
def test_errors_that_ignore_length_rarely_show_a_threshold(answers):
    rng = random.Random(0)
    alarms = 0
    for _ in range(40):
        questions = [(words, rng.random() < 0.08, at) for at, words in enumerate(lengths(rng, 500 // answers))]
        alarms += length_threshold(questions * answers) is not None
    assert alarms <= 5


def test_errors_in_short_answers_are_not_a_threshold():
    assert length_threshold([(words, words < 15, words) for words in range(10, 60)]) is None
    assert length_threshold([]) is None


@pytest.mark.parametrize(("long", "last"), [(10, [("5–9", 2, 1), ("60+", 10, 0)]), (9, [("5+", 11, 1)])])
def test_each_sample_is_in_one_band_and_a_thin_tail_is_merged(long, last):
    bands = by_length([(4, True, 1), (5, False, 2), (9, True, 3), *((200, False, 4 + n) for n in range(long))])
    assert [(band["words"], band["samples"], band["errors"]) for band in bands] == [("1–4", 1, 1), *last]
