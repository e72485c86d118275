"""A teacher accepts "sunlight" and "rays" for "light", and refuses "water" and "soil"."""

import numpy as np

from training.graders.answers import Answer, Labelled
from training.graders.calibration import weighed
from training.graders.precedents import Precedents

VERDICTS = {"sunlight": True, "rays": True, "water": False, "soil": False}


def answer(candidate, reference="light"):
    return Answer([reference], candidate, "What do plants need?")


def judged(count, **source):
    return [Labelled(answer(f"{word} {n}"), right, **source) for n in range(count) for word, right in VERDICTS.items()]


def test_precedents_overrule_a_grader_that_cannot_tell(tmp_path):
    weighed(Precedents.learn(judged(5)), judged(15), np.zeros(60)).write(tmp_path)
    precedents = Precedents.of(tmp_path)

    assert precedents.adjusted(answer("the rays"), 0.0) > 1
    assert precedents.adjusted(answer("some soil"), 0.0) < -1
    assert precedents.adjusted(answer("some soil", reference="earth"), 0.3) == 0.3
    assert b"sunlight" not in (tmp_path / "precedents.npz").read_bytes()


def test_precedents_that_were_never_checked_are_not_used():
    assert not weighed(Precedents.learn(judged(5)), judged(12), np.zeros(48)).knows(answer("rays"))


def test_generated_claims_and_a_few_verdicts_set_no_precedent():
    assert not Precedents.learn(judged(5, human=False)).knows(answer("rays"))
    assert not Precedents.learn(judged(2)).knows(answer("rays"))
