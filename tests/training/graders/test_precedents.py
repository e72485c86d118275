"""A teacher accepts "sunlight" and "rays" for "light", and refuses "water" and "soil"."""

import numpy as np
import pytest

from training.graders.answers import Answer, Labelled
from training.graders.calibration import trusted_precedents
from training.graders.precedents import Precedents, question_key

VERDICTS = {"sunlight": True, "rays": True, "water": False, "soil": False}
TOPICS = ("sunlight rays daylight", "water soil mud")


def answer(candidate, reference="light"):
    return Answer([reference], candidate, "What do plants need?")


def judged(count, **source):
    return [Labelled(answer(f"{word} {n}"), right, **source) for n in range(count) for word, right in VERDICTS.items()]


def embed(texts):
    return np.array([[float(any(word in text for word in topic.split())) for topic in TOPICS] for text in texts])


def learned(train, validation):
    return trusted_precedents(train, validation, np.zeros(len(validation)), embed)


@pytest.fixture
def stored(tmp_path):
    learned(judged(5), judged(15)).write(tmp_path)
    return Precedents.of(tmp_path)


def test_precedents_overrule_a_grader_that_cannot_tell(stored, tmp_path):
    answers = [answer("the rays"), answer("some soil", reference="earth"), answer("some soil")]

    right, other_question, wrong = stored.adjusted(answers, [0.0, 0.3, 0.0], embed)

    assert right > 1
    assert wrong < -1
    assert other_question == 0.3
    assert b"sunlight" not in (tmp_path / "precedents.npz").read_bytes()


def test_a_new_word_is_judged_like_those_that_mean_the_same(stored):
    right, wrong = stored.adjusted([answer("daylight"), answer("mud")], [0.0, 0.0], embed)

    assert right > 1
    assert wrong < -1


def test_precedents_that_mislead_on_one_dataset_still_count_on_another():
    def fickle(count, flipped):
        rows = [(answer(row.answer.candidate, "earth"), row.correct != flipped) for row in judged(count)]
        return [Labelled(*row, dataset="fickle") for row in rows]

    precedents = learned(judged(5) + fickle(5, flipped=False), judged(15) + fickle(15, flipped=True))

    steady, misleading = precedents.adjusted([answer("rays"), answer("rays", "earth")], [0.0, 0.0], embed)
    assert steady > 1
    assert misleading < 0


def test_a_file_with_terms_alone_needs_no_vectors(tmp_path):
    np.savez(tmp_path / "precedents.npz", keys=[question_key(answer(""))], weights=[4.0], trust=[0.5, 1.0, 0.25])

    assert Precedents.of(tmp_path).adjusted([answer("rays")], [2.0], embed=None) == [0.5 * 2 + 0.5 * 4 + 0.25]


def test_precedents_that_were_never_checked_are_not_used():
    assert not learned(judged(5), judged(12)).knows(answer("rays"))


def test_generated_claims_a_few_verdicts_and_one_label_set_no_precedent():
    for train in (judged(5, human=False), judged(2), [row for row in judged(9) if row.correct]):
        assert not learned(train, judged(15)).knows(answer("rays"))
